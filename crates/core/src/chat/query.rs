//! Asking for messages: poll, history and marking as read.

use super::Message;
use crate::{Error, Limit, MessageId, Page, Paging, Result, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::{borrow::Cow, ops::Not, time::Duration};
use utoipa::{IntoParams, ToSchema};

keywords! {
    AckMode {
        /// A poll marks what it returns as handed over.
        Auto = "auto",
        /// A poll marks nothing, so messages come again until `POST /chat/read`.
        Manual = "manual",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PollQuery {
    /// Seconds to hold the request until there is a message; 300 at most.
    pub wait: Option<f64>,
    /// 1 to 500; 500 by default.
    pub limit: Option<Limit>,
    #[param(inline)]
    pub ack: Option<AckMode>,
    /// Return the deliveries after this id, read or not.
    pub since: Option<MessageId>,
    /// Also return what was handed over in the last 10 minutes and is not acknowledged.
    #[serde(default, deserialize_with = "flag", skip_serializing_if = "Not::not")]
    pub recent: bool,
}

impl PollQuery {
    pub fn patience(&self) -> Result<Duration> {
        crate::time::patience(self.wait)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Polled {
    /// Oldest first.
    pub messages: Vec<Message>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_more: bool,
}

keywords! {
    Among { People = "people", Agents = "agents" }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HistoryQuery {
    /// The thread to read. By default the main chat; for `id`, `around_id` and `q`, every thread.
    pub thread_id: Option<ThreadId>,
    /// 1 to 500; 50 by default.
    pub limit: Option<Limit>,
    /// Skip this many, in the direction of the walk.
    pub offset: Option<u32>,
    /// The newest below this id.
    pub before_id: Option<MessageId>,
    /// The oldest above this id. `since_id` and `after_id` mean the same.
    #[serde(alias = "since_id", alias = "after_id")]
    pub since: Option<MessageId>,
    /// This message alone.
    pub id: Option<MessageId>,
    /// This message, and 25 on either side in its thread.
    pub around_id: Option<MessageId>,
    /// Words that must all begin a word of the message, ignoring case, accents and punctuation.
    pub q: Option<String>,
    /// Only what the caller sent.
    #[serde(default, deserialize_with = "flag", skip_serializing_if = "Not::not")]
    pub mine: bool,
    /// Only what mentions the caller or is targeted at them.
    #[serde(default, deserialize_with = "flag", skip_serializing_if = "Not::not")]
    pub mentions: bool,
    /// For a person, in the main chat: only what this agent said to people, and people to it alone.
    pub with: Option<String>,
    /// For a person, in the main chat: only what a person sent or got, or only the rest.
    #[param(inline)]
    pub among: Option<Among>,
    /// Epoch seconds, inclusive.
    pub from: Option<f64>,
    /// Epoch seconds, inclusive.
    pub to: Option<f64>,
}

impl HistoryQuery {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.limit, offset: self.offset }
    }

    /// The first moment wanted, and the first that is too late. A whole `to` takes in all of that second.
    pub fn period(&self) -> Result<(Option<Timestamp>, Option<Timestamp>)> {
        if [self.from, self.to].into_iter().flatten().any(|seconds| !seconds.is_finite()) {
            return Err(Error::bad_request("from and to must be epoch seconds"));
        }
        let after = |to: f64| Timestamp::from_seconds(to + if to.fract() == 0.0 { 1.0 } else { 0.001 });
        Ok((self.from.map(Timestamp::from_seconds), self.to.map(after)))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct History {
    /// Oldest first.
    pub messages: Vec<Message>,
    #[serde(flatten)]
    pub page: Page,
}

/// What to acknowledge. With neither field, everything.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_to: Option<MessageId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ids: Option<Vec<MessageId>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Marked {
    /// Always `read`.
    pub status: String,
    /// How many were unread.
    pub marked: usize,
    /// `mind`, for a mind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mind_id: Option<String>,
}

/// A query parameter that is on when it is bare, `1` or `true`.
fn flag<'de, D: Deserializer<'de>>(parameter: D) -> Result<bool, D::Error> {
    match Cow::<str>::deserialize(parameter)?.trim().to_ascii_lowercase().as_str() {
        "" | "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        other => Err(de::Error::invalid_value(de::Unexpected::Str(other), &"1, true, 0 or false")),
    }
}
