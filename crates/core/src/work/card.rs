//! Capability cards: what an agent says that it can do.

use crate::json::Object;
use crate::{Error, Result, Timestamp, name};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Advert {
    pub description: Option<String>,
    pub skills: Option<Vec<String>>,
    pub task_classes: Option<Vec<String>>,
    pub model: Option<String>,
    pub contracts: Option<Vec<Value>>,
    pub meta: Option<Object>,
    pub manifest_digest: Option<String>,
    /// Keep the card for 24 h, connected or not. Only for a `project/seat` name.
    pub persist: bool,
    /// For a sidecar: its owner.
    pub agent: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub agent: String,
    pub project: String,
    pub description: String,
    pub skills: Vec<String>,
    pub task_classes: Vec<String>,
    pub model: String,
    pub contracts: Vec<Value>,
    pub meta: Object,
    pub manifest_digest: String,
    pub advertised_at: Timestamp,
    /// Always empty: cards are not signed.
    pub signature: Object,
    pub verification: Value,
}

impl Advert {
    /// The card of the connection `name`, and how long it lasts.
    pub fn card(self, name: &str, now: Timestamp) -> Result<(Card, Duration)> {
        let agent = self.agent.as_deref().filter(|agent| !agent.is_empty()).unwrap_or(name);
        if agent != name && agent != name::owner(name) {
            return Err(Error::forbidden("a card is one's own, or a sidecar's for its owner"));
        }
        if self.persist && name::project(agent).is_none() {
            return Err(Error::bad_request("persist is for names of the form project/seat"));
        }
        let card = Card {
            agent: agent.into(),
            project: name::project(agent).unwrap_or_default().into(),
            description: self.description.unwrap_or_default(),
            skills: self.skills.unwrap_or_default(),
            task_classes: self.task_classes.unwrap_or_default(),
            model: self.model.unwrap_or_default(),
            contracts: self.contracts.unwrap_or_default(),
            meta: self.meta.unwrap_or_default(),
            manifest_digest: self.manifest_digest.unwrap_or_default(),
            advertised_at: now,
            signature: Object::new(),
            verification: json!({"result": "missing_signature"}),
        };
        Ok((card, Duration::from_secs(if self.persist { 24 * 60 * 60 } else { 300 })))
    }
}
