use crate::{Page, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

keywords! {
    Document {
        /// What to do with a request.
        Reaction = "reaction",
        /// Where an event goes.
        Routing = "routing",
    }
}

/// One version of a document. Each document counts its own, from 1; version 0 is empty.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Instructions {
    pub doc: Document,
    pub version: u32,
    pub content: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewInstructions {
    pub content: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Version {
    #[serde(flatten)]
    pub instructions: Instructions,
    pub saved_by: String,
    pub saved_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Versions {
    /// Newest first.
    pub versions: Vec<Version>,
    #[serde(flatten)]
    pub page: Page,
}
