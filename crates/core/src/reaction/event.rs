use super::DecidedBy;
use crate::{EventId, Limit, Page, Paging, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

keywords! {
    EventStatus { Pending = "pending", Held = "held", Routed = "routed", Ignored = "ignored", Failed = "failed" }
}

/// One stored delivery from a source.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Event {
    pub id: EventId,
    pub source: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub status: EventStatus,
    /// Why it went where it did, or why it failed.
    #[schema(required)]
    pub reason: Option<String>,
    #[schema(required)]
    pub decided_by: Option<DecidedBy>,
    #[schema(required)]
    pub session_key: Option<String>,
    #[schema(required)]
    pub session_id: Option<ThreadId>,
    #[schema(required)]
    pub profile: Option<String>,
    /// The service's id of its author, where that is someone who must be allowed.
    #[schema(required)]
    pub sender: Option<String>,
    pub received_at: Timestamp,
    /// In a list, null if it is over 64 KiB.
    pub payload: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Events {
    /// Newest first.
    pub events: Vec<Event>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EventQuery {
    pub source: Option<String>,
    pub status: Option<EventStatus>,
    /// 1 to 500; 50 by default.
    pub limit: Option<Limit>,
    pub offset: Option<u32>,
}

impl EventQuery {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.limit, offset: self.offset }
    }
}

/// The answer to a webhook: it is on disk.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Accepted {
    pub event_id: EventId,
    /// It came before, and `event_id` is that of the first time.
    pub duplicate: bool,
}

/// The answer to a batch of CloudEvents.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AcceptedBatch {
    /// As for its first event, unless it is empty.
    #[serde(flatten)]
    pub first: Option<Accepted>,
    pub events: Vec<Accepted>,
}

/// What a source makes of a payload on its own, before any rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub kind: String,
    pub session_key: Option<String>,
    pub request: String,
    /// The request is someone's words, and not merely the payload written out.
    pub has_words: bool,
}
