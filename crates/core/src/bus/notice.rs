//! The frames that the hub makes.

use super::{Board, Denial, InSeconds, ReleaseConfirmation, ReleaseIds, State};
use crate::chat::Message;
use crate::work::{Card, Claim, ClaimStatus, HandedOff, Note, ReleaseReceipt, Task};
use crate::{MessageId, ThreadId, Timestamp, name};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    Welcome {
        protocol_version: u32,
        connected_clients: usize,
        online_agents: Vec<String>,
    },
    LeaseGranted {
        owner_lease: String,
        lease_name: String,
    },
    AuthDenied,
    NameConflict,
    Error(Fault),
    PresenceUpdate {
        event: PresenceEvent,
        agent: String,
        online_agents: Vec<String>,
    },
    /// The answer to a chat that was sent before.
    System {
        duplicate: bool,
        client_msg_id: String,
        msg_id: MessageId,
        seq: u64,
    },
    DeliveryReceipt(Receipt),
    WhoSnapshot(Who),
    HistorySnapshot {
        /// `chat` frames, oldest first.
        history: Vec<Value>,
        /// A number, or `"all"`.
        requested_limit: Value,
        /// Older chats were left out to keep the frame small enough.
        truncated: bool,
    },
    ResumeSnapshot {
        since: u64,
        messages: Vec<Value>,
        /// Newer chats were left out: ask again from the last one.
        truncated: bool,
    },
    /// The answer to any request that changes a channel, and to a refused one for its history.
    ChannelResult {
        channel: String,
        ok: bool,
        /// Sorted. Empty after a refusal, or after leaving.
        members: Vec<String>,
    },
    ChannelList {
        channels: Vec<String>,
        /// By channel.
        #[serde(default)]
        labels: std::collections::BTreeMap<String, String>,
    },
    ChannelHistory {
        channel: String,
        /// `chat` frames, oldest first.
        messages: Vec<Value>,
        retention: Retention,
        truncated: bool,
    },
    ClaimGranted(Box<InSeconds<Claim>>),
    ClaimDenied(Denial),
    TaskUpdated {
        task_id: String,
        owner: String,
        status: ClaimStatus,
        data_ref: String,
        version: i64,
    },
    CheckpointSaved {
        task_id: String,
        version: i64,
    },
    CheckpointDenied(Denial),
    HandoffGranted(Box<InSeconds<HandedOff>>),
    HandoffDenied(Denial),
    ReleaseGranted {
        task_id: String,
        owner: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        receipt: Option<Box<ReleaseReceipt>>,
        /// In place of a receipt: who freed it, because its holder had been offline for an hour.
        #[serde(skip_serializing_if = "Option::is_none")]
        released_by: Option<String>,
        #[serde(flatten)]
        release: ReleaseIds,
    },
    ReleaseDenied(Denial),
    WaitGranted {
        task_id: String,
        holder: String,
    },
    WaitDenied(Denial),
    StateSnapshot {
        #[serde(skip_serializing_if = "Option::is_none")]
        request_id: Option<Value>,
        /// Absent in the answer to a question about a release.
        #[serde(skip_serializing_if = "Option::is_none")]
        snapshot: Option<State>,
        #[serde(skip_serializing_if = "Option::is_none")]
        release_confirmation: Option<Box<ReleaseConfirmation>>,
    },
    LedgerTaskPosted {
        task: Box<InSeconds<Task>>,
    },
    LedgerTaskUpdated {
        task: Box<InSeconds<Task>>,
    },
    LedgerProgressPosted {
        note: InSeconds<Note>,
    },
    BoardSnapshot {
        board: Board,
    },
    CapabilityAdvertised {
        agent: String,
        card: Box<InSeconds<Card>>,
    },
    ManifestSnapshot {
        manifest: Vec<InSeconds<Card>>,
    },
    /// For a watcher: a message is new, or has changed.
    MessageUpdate {
        message: Box<Message>,
    },
    /// For a watcher: a question has been answered or withdrawn.
    QuestionClosed {
        message_id: MessageId,
    },
    /// For a watcher: a seat has opened, closed or changed, or an agent has been paused or resumed.
    StatusUpdate,
    /// For a watcher: a run of this session has been queued, started or ended, or has called tools.
    SessionUpdate {
        session_id: ThreadId,
    },
    /// For a watcher.
    MessageDeleted {
        message_id: MessageId,
    },
}

impl Notice {
    /// The whole frame. `payload` is a sentence for people.
    pub fn write(&self, target: &str, payload: &str, hub_id: &str, now: Timestamp, out: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct Frame<'a> {
            #[serde(flatten)]
            notice: &'a Notice,
            sender: &'a str,
            target: &'a str,
            payload: &'a str,
            timestamp: f64,
            hub_id: &'a str,
        }
        let frame = Frame { notice: self, sender: name::HUB, target, payload, timestamp: now.seconds(), hub_id };
        serde_json::to_writer(out, &frame).expect("wire types are JSON, and a Vec takes any write");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PresenceEvent {
    Joined,
    Left,
}

/// An `error` frame. Its `payload` has the cause; these fields tell which request it answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fault {
    pub error_code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_msg_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_operation_id: Option<String>,
}

impl Fault {
    /// As much as can be told of a request that was refused before it was understood.
    pub fn about(frame: &str) -> Self {
        let request: Value = serde_json::from_str(frame).unwrap_or_default();
        let text = |field: &str| request[field].as_str().map(Into::into);
        Self {
            client_msg_id: text("client_msg_id"),
            channel: text("channel"),
            task_id: text("task_id"),
            release_operation_id: text("idem_key").filter(|_| request["type"] == "release"),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Retention {
    /// The most that one request returns. The channel itself keeps all its messages.
    pub max_messages: usize,
}

/// Says that a chat is on disk, and who got it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub message_target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_msg_id: Option<String>,
    pub message_id: MessageId,
    pub message_seq: u64,
    pub delivered: bool,
    /// A second receipt: mail that had reached no one has now been acknowledged.
    pub deferred: bool,
    pub dead_lettered: bool,
    /// Why it was not delivered, or empty.
    pub reason: String,
    pub recipients: Vec<String>,
    pub matched_recipients: Vec<String>,
    pub stale_recipients: Vec<String>,
    pub recipient_wake_capabilities: BTreeMap<String, String>,
    pub receipt_notification_id: String,
}

impl Receipt {
    pub fn new(
        id: MessageId,
        target: &str,
        client_msg_id: Option<&str>,
        recipients: Vec<String>,
        deferred: bool,
    ) -> Self {
        Self {
            message_target: target.into(),
            client_msg_id: client_msg_id.map(Into::into),
            message_id: id,
            message_seq: super::seq_of(id),
            delivered: !recipients.is_empty(),
            deferred,
            reason: if recipients.is_empty() { "no_online_recipient" } else { "" }.into(),
            matched_recipients: recipients.clone(),
            recipients,
            receipt_notification_id: format!("{id}:{}", if deferred { "deferred" } else { "immediate" }),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Who {
    /// Sorted.
    pub online_agents: Vec<String>,
    pub connected_clients: usize,
    pub agent_roles: BTreeMap<String, Vec<String>>,
    /// How much mail each address has not acknowledged.
    pub mailbox_pending: BTreeMap<String, u64>,
    pub wake_capabilities: BTreeMap<String, String>,
    pub hub_version: String,
}
