//! What a client sends, other than chats.

use super::ReleaseQuestion;
use crate::work::*;
use crate::{Error, Result, name};
use serde::{Deserialize, Serialize};

/// The fields of a connection's first frame, whatever its type. Not `Debug`: it holds secrets.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Registration {
    pub sender: String,
    /// A bus token, a Mind Key or a person's JWT.
    pub token: Option<String>,
    /// Evict the present holder of the name.
    pub takeover: bool,
    /// More addresses to answer to. A mind keeps them while it is away, until it declares others.
    pub roles: Option<Vec<String>>,
    /// Replay the stored mail after `since_seq`.
    pub mailbox: bool,
    pub since_seq: Option<u64>,
    /// For a sidecar: the name whose mailbox it reads.
    pub mailbox_for: Option<String>,
    /// Ask for a secret that reserves the name.
    pub lease: bool,
    pub owner_lease: Option<String>,
    pub wake_capability: Option<String>,
    /// Get presence even when over 256 are online.
    pub presence: bool,
    /// For a person: get every change to the workspace's messages, in place of `chat` frames.
    pub watch: bool,
}

impl Registration {
    const MOST_ROLES: usize = 64;

    pub fn check(&self) -> Result<()> {
        let (roles, most) = (self.roles.as_deref().unwrap_or_default(), name::MAX_GUEST_BYTES);
        if !(1..=most).contains(&self.sender.len()) || self.sender.contains(char::is_control) {
            return Err(Error::bad_request(format!("sender must be a name of up to {most} bytes, on one line")));
        }
        if roles.len() > Self::MOST_ROLES || roles.iter().any(|role| role.len() > most) {
            return Err(Error::bad_request(format!("a name has at most {} roles of {most} bytes", Self::MOST_ROLES)));
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Heartbeat,
    Ack {
        seq: u64,
        mailbox_for: Option<String>,
    },
    WhoRequest,
    HistoryRequest {
        limit: Option<usize>,
        history_target: Option<String>,
        history_client_msg_id: Option<String>,
    },
    ResumeRequest {
        /// A `msg_id`.
        #[serde(default)]
        since: u64,
    },
    ChannelCreate {
        channel: String,
        label: Option<String>,
    },
    ChannelInvite {
        channel: String,
        invitee: String,
    },
    ChannelJoin {
        channel: String,
    },
    ChannelLeave {
        channel: String,
    },
    ChannelListRequest,
    ChannelHistoryRequest {
        channel: String,
        limit: Option<usize>,
    },
    Claim(OnTask<ClaimRequest>),
    TaskUpdate(OnTask<ClaimUpdate>),
    Checkpoint(OnTask<Checkpoint>),
    Handoff(OnTask<Handoff>),
    Release(OnTask<Release>),
    WaitRequest {
        #[serde(default)]
        task_id: String,
    },
    StateRequest {
        request_id: Option<serde_json::Value>,
        release_confirmation: Option<ReleaseQuestion>,
    },
    LedgerTask(OnTask<Declaration>),
    LedgerTaskUpdate(OnTask<Amendment>),
    LedgerProgress {
        #[serde(default)]
        task_id: String,
        kind: Option<NoteKind>,
        /// The note's text.
        #[serde(default)]
        payload: String,
        idem_key: Option<String>,
    },
    BoardRequest,
    Advertise(Advert),
    ManifestRequest,
    #[serde(other)]
    Unknown,
}

/// A request about one task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OnTask<T> {
    #[serde(default)]
    pub task_id: String,
    #[serde(flatten)]
    pub request: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idem_key: Option<String>,
}

impl<T> OnTask<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> OnTask<U> {
        OnTask { task_id: self.task_id, request: change(self.request), idem_key: self.idem_key }
    }
}

/// Whether this is a verb of `synapse-channel` that this hub does not have.
pub fn is_left_out(verb: &str) -> bool {
    const FAMILIES: [&str; 5] = ["delivery_", "attachment_", "identity_", "multihub_", "resource"];
    const VERBS: [&str; 10] = [
        "offer_resource",
        "finding",
        "recall_log",
        "native_message_record",
        "guard_denial",
        "entitlement_advert",
        "spend_request",
        "operator_relay_request",
        "federation_offer_request",
        "dead_letter_forwarding",
    ];
    VERBS.contains(&verb) || FAMILIES.iter().any(|family| verb.starts_with(family))
}
