//! Every change to tasks and claims, in order. Replaying it rebuilds their state.

use super::{Claim, Note, ReleaseReceipt, Task};
use crate::{Error, Limit, Result, Timestamp};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};
use utoipa::{IntoParams, ToSchema};

/// Each holds the whole state that it leads to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", content = "data", rename_all = "snake_case")]
pub enum Change {
    Claimed(Claim),
    ClaimUpdated(Claim),
    Checkpointed(Claim),
    HandedOff(HandedOff),
    Released(ReleaseReceipt),
    /// Its lease ran out.
    Expired(Claim),
    /// Its holder had been offline for an hour.
    Abandoned(Claim),
    TaskDeclared(Task),
    TaskUpdated(Task),
    Noted(Note),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HandedOff {
    #[serde(flatten)]
    pub claim: Claim,
    pub previous_owner: String,
}

/// What a change does to the stored state.
pub enum Effect<'a> {
    Hold(&'a Claim),
    /// The claim is no longer held, and the next claimant inherits its checkpoint.
    Lapse(&'a Claim),
    Forget(&'a str),
    Plan(&'a Task),
    None(&'a str),
}

impl Change {
    pub fn effect(&self) -> Effect<'_> {
        match self {
            Self::Claimed(claim) | Self::ClaimUpdated(claim) | Self::Checkpointed(claim) => Effect::Hold(claim),
            Self::HandedOff(handed) => Effect::Hold(&handed.claim),
            Self::Expired(claim) | Self::Abandoned(claim) => Effect::Lapse(claim),
            Self::Released(receipt) => Effect::Forget(&receipt.task_id),
            Self::TaskDeclared(task) | Self::TaskUpdated(task) => Effect::Plan(task),
            Self::Noted(note) => Effect::None(&note.task_id),
        }
    }

    /// Whether the whole bus hears of it.
    pub fn is_announced(&self) -> bool {
        !matches!(self, Self::Checkpointed(_) | Self::Expired(_))
    }

    pub fn task_id(&self) -> &str {
        match self.effect() {
            Effect::Hold(claim) | Effect::Lapse(claim) => &claim.task_id,
            Effect::Plan(task) => &task.task_id,
            Effect::Forget(task_id) | Effect::None(task_id) => task_id,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LogEntry {
    /// From 1, with no gaps.
    pub seq: i64,
    pub at: Timestamp,
    pub actor: String,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Log {
    pub entries: Vec<LogEntry>,
    pub has_more: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LogQuery {
    /// The entries after this `seq`.
    pub since: Option<u64>,
    /// 1 to 500; 500 by default.
    pub limit: Option<Limit>,
    /// Seconds to hold the request until there is an entry; 300 at most.
    pub wait: Option<f64>,
}

impl LogQuery {
    pub fn patience(&self) -> Result<Duration, Error> {
        crate::time::patience(self.wait)
    }
}

/// A workspace's tasks and claims, each by its `task_id`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkState {
    pub tasks: BTreeMap<String, Task>,
    pub claims: BTreeMap<String, Claim>,
    pub lapsed: BTreeMap<String, Claim>,
}

impl WorkState {
    pub fn apply(&mut self, change: &Change) {
        let (id, effect) = (change.task_id(), change.effect());
        if matches!(effect, Effect::Hold(_) | Effect::Lapse(_) | Effect::Forget(_)) {
            self.claims.remove(id);
            self.lapsed.remove(id);
        }
        match effect {
            Effect::Hold(claim) => _ = self.claims.insert(id.into(), claim.clone()),
            Effect::Lapse(claim) => _ = self.lapsed.insert(id.into(), claim.clone()),
            Effect::Plan(task) => _ = self.tasks.insert(id.into(), task.clone()),
            Effect::Forget(_) | Effect::None(_) => {}
        }
    }
}
