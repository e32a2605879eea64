//! Claims and the board, as the bus words them.

use super::Notice;
use crate::work::{Change, Claim, Note, ReleaseReceipt, Task};
use crate::{Timestamp, json};
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::Value;
use std::ops::Deref;

/// Writes its fields that end in `_at` as Unix seconds, which is how the bus has times.
#[derive(Clone, Debug, Deserialize)]
pub struct InSeconds<T>(pub T);

impl<T: Serialize> Serialize for InSeconds<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut value = serde_json::to_value(&self.0).map_err(S::Error::custom)?;
        for (_, time) in value.as_object_mut().into_iter().flatten().filter(|(key, _)| key.ends_with("_at")) {
            *time = Timestamp::deserialize(&*time).map_err(S::Error::custom)?.seconds().into();
        }
        value.serialize(serializer)
    }
}

impl<T> Deref for InSeconds<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What ties an answer to a `release` that had an `idem_key`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReleaseIds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_operation_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_digest: Option<String>,
}

/// The refusal of a claim, checkpoint, handoff, release or wait.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Denial {
    pub task_id: String,
    /// The error's code, in capitals.
    pub reason_code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    #[serde(flatten)]
    pub release: ReleaseIds,
}

impl Denial {
    pub fn new(task_id: &str, error: &crate::Error, release: ReleaseIds) -> Self {
        let (reason_code, holder) = (error.code.as_str().to_uppercase(), error.holder.as_deref().map(Into::into));
        Self { task_id: task_id.into(), reason_code, holder, release }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub active_claims: Vec<InSeconds<ActiveClaim>>,
    pub agents: Vec<SeenAgent>,
    /// The 200 most recent targets of the last 7 days.
    pub dead_letters: Vec<DeadLetter>,
    pub generated_at: f64,
    /// Always empty.
    pub resources: Vec<Value>,
    /// Always empty.
    pub pending_relay_approvals: Vec<Value>,
    /// Claims were left out to keep the frame small enough.
    pub truncated: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActiveClaim {
    #[serde(flatten)]
    pub claim: Claim,
    pub holder_online: bool,
    pub holder_offline_seconds: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeenAgent {
    pub agent: String,
    pub last_seen: f64,
}

/// Mail to this target reached no one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeadLetter {
    pub target: String,
    pub count: u64,
    pub last_ts: f64,
    pub last_sender: String,
}

/// Asks whether this sender made a certain release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReleaseQuestion {
    pub task_id: String,
    pub operation_id: String,
    pub request_digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReleaseConfirmation {
    #[serde(flatten)]
    pub question: ReleaseQuestion,
    #[serde(flatten)]
    pub answer: ReleaseAnswer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum ReleaseAnswer {
    Unknown,
    Confirmed { owner: String, release_operation_id: String, receipt: Box<ReleaseReceipt> },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Board {
    /// In order of id.
    pub tasks: Vec<InSeconds<Task>>,
    pub ready: Vec<String>,
    /// Oldest first.
    pub progress: Vec<InSeconds<Note>>,
    /// Tasks or older notes were left out to keep the frame small enough.
    pub truncated: bool,
}

/// The room that is left in a snapshot.
pub struct Allowance {
    bytes: usize,
    pub is_spent: bool,
}

impl Allowance {
    pub fn new(bytes: usize) -> Self {
        Self { bytes, is_spent: false }
    }

    /// As many of `items` as still fit. Once one does not, nothing more will.
    pub fn take<T: Serialize>(&mut self, items: impl Iterator<Item = crate::Result<T>>) -> crate::Result<Vec<T>> {
        let mut taken = Vec::new();
        for item in items {
            let item = item?;
            let rest = self.bytes.checked_sub(json::write(&item).len() + 1).filter(|_| !self.is_spent);
            (self.bytes, self.is_spent) = (rest.unwrap_or(0), rest.is_none());
            if self.is_spent {
                break;
            }
            taken.push(item);
        }
        Ok(taken)
    }
}

impl Change {
    /// The frame that tells of it, with its sentence. `actor` made the change.
    pub fn notice(&self, actor: &str, release: ReleaseIds) -> Option<(Notice, String)> {
        let task_id = self.task_id().to_owned();
        let (notice, did) = match self.clone() {
            Self::Claimed(claim) => (Notice::ClaimGranted(Box::new(InSeconds(claim))), "claimed"),
            Self::ClaimUpdated(Claim { owner, status, data_ref, version, .. }) => {
                (Notice::TaskUpdated { task_id, owner, status, data_ref, version }, "updated")
            }
            Self::Checkpointed(claim) => (Notice::CheckpointSaved { task_id, version: claim.version }, "checkpointed"),
            Self::HandedOff(handed) => (Notice::HandoffGranted(Box::new(InSeconds(handed))), "handed off"),
            Self::Released(receipt) => {
                let (owner, receipt) = (receipt.owner.clone(), Some(Box::new(receipt)));
                (Notice::ReleaseGranted { task_id, owner, receipt, released_by: None, release }, "released")
            }
            Self::Abandoned(Claim { owner, .. }) => (
                Notice::ReleaseGranted { task_id, owner, receipt: None, released_by: Some(actor.into()), release },
                "freed",
            ),
            Self::Expired(_) => return None,
            Self::TaskDeclared(task) => (Notice::LedgerTaskPosted { task: Box::new(InSeconds(task)) }, "declared"),
            Self::TaskUpdated(task) => (Notice::LedgerTaskUpdated { task: Box::new(InSeconds(task)) }, "updated"),
            Self::Noted(note) => (Notice::LedgerProgressPosted { note: InSeconds(note) }, "wrote a note on"),
        };
        Some((notice, format!("{actor} {did} {}", self.task_id())))
    }
}
