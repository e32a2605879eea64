//! A stored message as a `chat` frame.

use super::FrameWriter;
use crate::chat::{Entry, Role, ThreadKind};
use crate::json::Object;
use crate::reaction::Reaction;
use crate::{MessageId, ThreadId, name};
use serde::{Deserialize, Serialize};

/// A mailbox client takes the `seq` of any chat for its cursor, a stream frame's too. Stored chats count from
/// above every stream's, so that a stream can never make it skip mail.
const FIRST_SEQ: u64 = 1 << 32;

pub fn seq_of(message: MessageId) -> u64 {
    FIRST_SEQ + message.0.unsigned_abs()
}

/// The message at `seq`. A stream's `seq` gives 0, which is before every message.
pub fn message_at(seq: u64) -> MessageId {
    MessageId(seq.saturating_sub(FIRST_SEQ).try_into().unwrap_or(i64::MAX))
}

/// What differs between two frames of one message.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChatView<'a> {
    pub replayed: bool,
    pub receipt_requested: bool,
    pub reaction: Option<&'a Reaction>,
}

pub fn write_chat(entry: &Entry, hub_id: &str, view: ChatView, out: &mut Vec<u8>) {
    let message = &entry.message;
    FrameWriter::chat(out)
        .field("sender", &message.sender)
        .field("target", message.target.as_deref().unwrap_or(name::ALL))
        .field("payload", &message.content)
        .field("timestamp", &message.created_at.seconds())
        .field("hub_id", hub_id)
        .field("msg_id", &message.id)
        .optional("seq", entry.channel.is_none().then(|| seq_of(message.id)))
        .optional("channel", entry.channel.as_ref())
        .field("role", &message.role)
        // The hub's optional fields come later, so they win over a sender's field of the same name.
        .splice(&entry.extra)
        .optional("thread_id", (entry.thread_kind != ThreadKind::Main).then_some(message.thread_id))
        .optional("reply_to_id", message.reply_to_id)
        .optional("metadata", Some(&message.metadata).filter(|metadata| !metadata.is_empty()))
        .optional("files", Some(&message.files).filter(|files| !files.is_empty()))
        .optional("reaction", view.reaction)
        .optional("replayed", view.replayed.then_some(true))
        .optional("receipt_requested", view.receipt_requested.then_some(true))
        .end();
}

/// A stored chat, as a client reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chat {
    pub sender: String,
    pub target: String,
    pub payload: String,
    pub role: Role,
    pub timestamp: f64,
    pub msg_id: MessageId,
    /// The mailbox's cursor. A channel's chats have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reaction: Option<Reaction>,
    #[serde(default)]
    pub replayed: bool,
    /// Every other field, such as `metadata`, `files` and the sender's own.
    #[serde(flatten)]
    pub fields: Object,
}

impl Chat {
    /// Its channel's or session's thread.
    pub fn thread_id(&self) -> Option<ThreadId> {
        self.fields.get("thread_id")?.as_i64().map(ThreadId)
    }

    pub fn reply_to_id(&self) -> Option<MessageId> {
        self.fields.get("reply_to_id")?.as_i64().map(MessageId)
    }
}
