//! What a client sends, other than chats.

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
    #[serde(other)]
    Unknown,
}
