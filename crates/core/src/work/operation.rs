use super::{Checkpoint, ClaimRequest, ClaimUpdate, Declaration, Handoff, NewNote, Release, TaskPatch};
use serde::Serialize;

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
