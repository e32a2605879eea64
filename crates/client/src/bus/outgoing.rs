//! The frames that a client writes.

use crate::{MessageId, ThreadId, Timestamp, random_id};
use bytes::Bytes;
use serde::Serialize;
use synapse_core::bus::OnTask;
use synapse_core::json::{self, Object};

/// Where a chat or a stream goes. Any text converts into one, as a target.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Destination {
    /// `all`, `people`, or a comma-separated list of names, projects, roles and patterns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// A channel, by its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// A session or a channel, by its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<ThreadId>,
    /// The message that this one answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to_id: Option<MessageId>,
}

impl<T: Into<String>> From<T> for Destination {
    fn from(target: T) -> Self {
        Self { target: Some(target.into()), ..Self::default() }
    }
}

impl Destination {
    /// The other members of a channel.
    pub fn channel(name: impl Into<String>) -> Self {
        Self { channel: Some(name.into()), ..Self::default() }
    }

    /// Those who take part in a session or a channel.
    pub fn thread(id: ThreadId) -> Self {
        Self { thread_id: Some(id), ..Self::default() }
    }

    /// Wherever `message` came from, quoting it.
    pub fn reply_to(message: MessageId) -> Self {
        Self { reply_to_id: Some(message), ..Self::default() }
    }
}

/// What [`Agent::send_with`](crate::Agent::send_with) can add to a chat.
#[derive(Clone, Debug, Default)]
pub struct SendOptions {
    /// The hub stores one chat for each id. Random by default; choose it to be safe across your own restarts.
    pub client_msg_id: Option<String>,
    /// Passed on to the readers, such as `metadata` or `priority`.
    pub fields: Object,
}

/// A `chat` frame with more `fields`.
#[derive(Serialize)]
#[serde(tag = "type", rename = "chat")]
pub(super) struct ChatBody<'a, T> {
    #[serde(flatten)]
    pub fields: T,
    #[serde(flatten)]
    pub to: &'a Destination,
    pub payload: &'a str,
}

/// The whole frame for `body`.
pub(super) fn frame(sender: &str, body: impl Serialize) -> Bytes {
    #[derive(Serialize)]
    struct Frame<'a, T> {
        #[serde(flatten)]
        body: T,
        sender: &'a str,
        timestamp: f64,
    }
    json::write(&Frame { body, sender, timestamp: Timestamp::now().seconds() }).into()
}

/// A request about a task, under a key that makes it safe to repeat.
pub(super) fn on_task<T>(task_id: &str, request: T) -> OnTask<T> {
    OnTask { task_id: task_id.into(), request, idem_key: Some(random_id()) }
}
