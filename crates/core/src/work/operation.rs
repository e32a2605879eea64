use super::{Checkpoint, ClaimRequest, ClaimUpdate, Declaration, Handoff, NewNote, Release, TaskPatch};
use crate::{Error, Result};
use serde::Serialize;

const TASK_ID_BYTES: usize = 512;

/// A request to change one task, from any door.
#[derive(Clone, Debug, Serialize)]
pub enum Operation {
    Claim(ClaimRequest),
    Update(ClaimUpdate),
    Checkpoint(Checkpoint),
    Handoff(Handoff),
    Release(Release),
    Declare(Declaration),
    Amend(TaskPatch),
    Note(NewNote),
}

impl Operation {
    /// Its `type` on the bus, within which a sender's `idem_key`s count.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Claim(_) => "claim",
            Self::Update(_) => "task_update",
            Self::Checkpoint(_) => "checkpoint",
            Self::Handoff(_) => "handoff",
            Self::Release(_) => "release",
            Self::Declare(_) => "ledger_task",
            Self::Amend(_) => "ledger_task_update",
            Self::Note(_) => "ledger_progress",
        }
    }
}

/// A task's id, as it is stored.
pub fn task_id(typed: &str) -> Result<String> {
    match typed.trim() {
        id if (1..=TASK_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control) => Ok(id.into()),
        _ => Err(Error::task_id_required(format!("task_id is required: one line of up to {TASK_ID_BYTES} bytes"))),
    }
}
