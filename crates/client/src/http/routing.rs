//! Who answers events, and how: profiles and the two documents.

use super::{Call, Client, segment};
use crate::Result;
use synapse_core::reaction::*;

impl Client {
    /// The model profiles, and the models and tools that one may name.
    pub async fn profiles(&self) -> Result<Profiles> {
        self.get("/profiles").answer().await
    }

    /// Makes or replaces a model profile.
    pub async fn save_profile(&self, name: &str, profile: &NewProfile) -> Result<Profile> {
        self.put(&format!("/profiles/{}", segment(name))).json(profile).answer().await
    }

    /// Removes a model profile. Its sessions stay.
    pub async fn remove_profile(&self, name: &str) -> Result<()> {
        self.delete(&format!("/profiles/{}", segment(name))).done().await
    }

    /// The present version of a document.
    pub async fn instructions(&self, doc: Document) -> Result<Instructions> {
        self.get(&format!("/instructions/{doc}")).answer().await
    }

    /// Saves a new version of a document. The refusal of a broken rule has its line.
    pub async fn save_instructions(&self, doc: Document, content: impl Into<String>) -> Result<Instructions> {
        self.put(&format!("/instructions/{doc}")).json(&NewInstructions { content: content.into() }).answer().await
    }

    /// Where an event would go. It changes nothing.
    pub async fn preview_routing(&self, request: &PreviewRequest) -> Result<Preview> {
        self.post("/routing/preview").json(request).answer().await
    }
}
