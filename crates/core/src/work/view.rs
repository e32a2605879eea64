//! The bodies of the Tasks API.

use super::{Change, Claim, Declaration, HandedOff, Note, ReleaseReceipt, Task, TaskStatus};
use crate::{Limit, Page, Paging};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// A request, and the key that makes it safe to repeat.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Keyed<T> {
    #[serde(flatten)]
    pub request: T,
    /// A repeat with this key changes nothing, and gets the first answer. Keys last 24 h.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idem_key: Option<String>,
}

impl<T> Keyed<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Keyed<U> {
        Keyed { request: change(self.request), idem_key: self.idem_key }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct NewTask {
    pub task_id: String,
    #[serde(flatten)]
    pub declaration: Declaration,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TaskSummary {
    #[serde(flatten)]
    pub task: Task,
    /// It is open, and all that it depends on is done or cancelled.
    pub ready: bool,
    #[schema(required)]
    pub claim: Option<Claim>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Tasks {
    /// In order of id.
    pub tasks: Vec<TaskSummary>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TaskQuery {
    pub status: Option<TaskStatus>,
    /// 1 to 500; 500 by default.
    pub limit: Option<Limit>,
    pub offset: Option<u32>,
}

impl TaskQuery {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.limit.or(Some(Limit::MOST)), offset: self.offset }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TaskDetail {
    /// Absent for a task that was claimed and never put on the board.
    #[serde(flatten)]
    pub task: Option<Task>,
    pub ready: bool,
    #[schema(required)]
    pub claim: Option<Claim>,
    /// The newest 500, oldest first.
    pub notes: Vec<Note>,
    /// The newest 500, oldest first.
    pub receipts: Vec<ReleaseReceipt>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Claims {
    /// In order of `task_id`.
    pub claims: Vec<Claim>,
    #[serde(flatten)]
    pub page: Page,
}

/// The answer to a release.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Released {
    pub task_id: String,
    pub owner: String,
    pub receipt: ReleaseReceipt,
}

/// The answer to an operation: what it led to.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    Claim(Claim),
    HandedOff(HandedOff),
    Released(Released),
    Task(Task),
    Note(Note),
}

impl From<Change> for Answer {
    fn from(change: Change) -> Self {
        use Change::*;
        match change {
            Claimed(claim) | ClaimUpdated(claim) | Checkpointed(claim) | Expired(claim) | Abandoned(claim) => {
                Self::Claim(claim)
            }
            HandedOff(handed) => Self::HandedOff(handed),
            Released(receipt) => Self::Released(self::Released {
                task_id: receipt.task_id.clone(),
                owner: receipt.owner.clone(),
                receipt,
            }),
            TaskDeclared(task) | TaskUpdated(task) => Self::Task(task),
            Noted(note) => Self::Note(note),
        }
    }
}
