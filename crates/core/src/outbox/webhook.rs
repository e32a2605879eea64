//! Outgoing webhooks.

use super::address;
use crate::{Error, EventId, Result, ThreadId, Timestamp, WebhookId, json, keywords};
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

keywords! {
    WebhookTopic { Messages = "messages", Tasks = "tasks", Failures = "failures" }
}

/// A URL that is told what happens in a workspace.
#[derive(Clone)]
pub struct Subscription {
    pub id: WebhookId,
    pub url: Url,
    pub secret: String,
    pub topics: Vec<WebhookTopic>,
    pub disabled: bool,
    pub created_at: Timestamp,
}

impl std::fmt::Debug for Subscription {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.info().fmt(f)
    }
}

impl Subscription {
    pub fn wants(&self, topic: WebhookTopic) -> bool {
        !self.disabled && self.topics.contains(&topic)
    }

    pub fn info(&self) -> WebhookInfo {
        let Self { id, disabled, created_at, .. } = *self;
        WebhookInfo { id, origin: address::shown(&self.url), topics: self.topics.clone(), disabled, created_at }
    }
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    pub url: String,
    /// All of them by default.
    pub topics: Option<Vec<WebhookTopic>>,
}

impl NewWebhook {
    pub fn checked_topics(&self) -> Result<Vec<WebhookTopic>> {
        match self.topics.as_deref().unwrap_or(WebhookTopic::ALL) {
            [] => Err(Error::bad_request("topics is empty; name some, or leave it out to get all")),
            named => Ok(WebhookTopic::ALL.iter().copied().filter(|topic| named.contains(topic)).collect()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct WebhookInfo {
    pub id: WebhookId,
    /// The URL's scheme, host and port. The rest may be a secret.
    pub origin: String,
    pub topics: Vec<WebhookTopic>,
    /// It has answered 410, and is sent nothing more.
    pub disabled: bool,
    pub created_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedWebhook {
    #[serde(flatten)]
    pub webhook: WebhookInfo,
    /// Verifies the signatures. It is shown only now.
    pub secret: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Webhooks {
    pub webhooks: Vec<WebhookInfo>,
}

keywords! {
    FailedKind { Event = "event", Run = "run", Reply = "reply" }
}

/// Something that the hub had accepted, and has given up on.
#[derive(Clone, Debug, Serialize)]
pub struct Failed<'a> {
    #[serde(skip)]
    pub kind: FailedKind,
    /// Of the event, the run or the outbox's item.
    pub id: i64,
    pub session_id: Option<ThreadId>,
    pub error: &'a str,
}

impl<'a> Failed<'a> {
    pub fn event(id: EventId, error: &'a str) -> Self {
        Self { kind: FailedKind::Event, id: id.0, session_id: None, error }
    }
}

/// The shape that Standard Webhooks advises.
pub fn webhook_body(kind: &str, timestamp: Timestamp, data: &impl Serialize) -> String {
    json::write(&serde_json::json!({"type": kind, "timestamp": timestamp, "data": data}))
}
