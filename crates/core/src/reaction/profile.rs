//! Profiles that are models. A mind is a profile too, by its name alone.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The `[models.*]` table that the built-in `assistant` uses.
pub const DEFAULT_MODEL: &str = "default";

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Profile {
    pub name: String,
    /// Names a `[models.*]` table of the hub's settings.
    pub model: String,
    pub prompt: String,
    /// Tells the dispatcher's model what it is for.
    pub description: String,
    pub tools: Vec<String>,
}

impl Profile {
    /// Who answers when no one else is named, until a profile is saved under its name.
    pub fn assistant() -> Self {
        Self {
            name: crate::name::ASSISTANT.into(),
            model: DEFAULT_MODEL.into(),
            prompt: "You are a helpful assistant. Answer briefly, in the language of the request.".into(),
            description: "General questions.".into(),
            tools: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewProfile {
    /// Names a `[models.*]` table of the hub's settings.
    pub model: String,
    pub prompt: String,
    pub description: Option<String>,
    /// `read_events`, `recall`, `delegate` or `delegate.MIND`; a `[tools.*]` table, as `SERVER` or `SERVER.TOOL`.
    pub tools: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Profiles {
    pub profiles: Vec<Profile>,
    /// The models that a profile may name.
    pub models: Vec<String>,
    /// The built-in tools and the tool servers that a profile may list.
    pub tools: Vec<String>,
}
