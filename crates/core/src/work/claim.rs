//! A claim: one owner's lease on a task and its paths.

use super::{Evidence, Scope};
use crate::json::Object;
use crate::{Error, Limits, Result, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::ToSchema;

const USUAL_LEASE_SECONDS: f64 = 3600.0;
const LONGEST_LEASE_SECONDS: f64 = 30.0 * 24.0 * 3600.0;

keywords! {
    ClaimStatus {
        Claimed = "claimed",
        Working = "working",
        InputRequired = "input_required",
        /// Final, but the claim is held until it is released.
        Done = "done",
        /// Final, likewise.
        Failed = "failed",
    }
}

impl ClaimStatus {
    fn may_become(self, next: Self) -> bool {
        use ClaimStatus::*;
        self == next
            || matches!((self, next), (Claimed | InputRequired, Working) | (Working, InputRequired))
            || matches!((self, next), (Claimed | Working | InputRequired, Done | Failed))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Claim {
    pub task_id: String,
    pub owner: String,
    pub note: String,
    pub status: ClaimStatus,
    pub claimed_at: Timestamp,
    pub lease_expires_at: Timestamp,
    #[serde(flatten)]
    pub scope: Scope,
    /// New with each claim, renewal and handoff, and never used again.
    pub epoch: i64,
    /// 0 with each new epoch, and one more with each update or checkpoint.
    pub version: i64,
    /// Where the work stands, for whoever takes it over.
    pub checkpoint: String,
    pub data_ref: String,
    /// As the claimant sent it.
    #[schema(value_type = Option<std::collections::HashMap<String, serde_json::Value>>, required)]
    pub git: Option<Object>,
    /// As the claimant sent it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::HashMap<String, serde_json::Value>>)]
    pub path_identity: Option<Object>,
}

/// Takes a task, or renews one's own claim on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ClaimRequest {
    pub note: Option<String>,
    /// 3600 by default; from 30 s to 30 days.
    pub ttl_seconds: Option<f64>,
    pub worktree: Option<String>,
    /// With none, the claim covers the whole worktree.
    pub paths: Option<Vec<String>>,
    #[schema(value_type = Option<std::collections::HashMap<String, serde_json::Value>>)]
    pub git: Option<Object>,
    pub path_identity: Option<serde_json::Value>,
    /// With 0 the task must be free, even of one's own claim. With any other, only that epoch is renewed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<i64>,
}

/// In this and the next three, `epoch` is optional, and refuses the request if the claim has another.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ClaimUpdate {
    pub status: Option<ClaimStatus>,
    pub note: Option<String>,
    pub data_ref: Option<String>,
    pub epoch: Option<i64>,
    pub expected_version: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Checkpoint {
    pub checkpoint: String,
    pub epoch: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Handoff {
    /// Someone else, who is online.
    pub to_agent: String,
    pub note: Option<String>,
    pub epoch: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Release {
    #[serde(flatten)]
    pub evidence: Evidence,
    pub epoch: Option<i64>,
}

impl ClaimRequest {
    pub fn scope(&self) -> Scope {
        Scope::new(self.worktree.as_deref().unwrap_or_default(), self.paths.as_deref().unwrap_or_default())
    }

    /// The claim, still without its epoch. `checkpoint` is what the last claim on this task left behind.
    pub fn grant(
        &self,
        task_id: &str,
        owner: &str,
        checkpoint: String,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<Claim> {
        let invalid = || Error::path_identity_invalid("path_identity must be an object");
        let path_identity = self.path_identity.as_ref().map(|sent| sent.as_object().cloned().ok_or_else(invalid));
        let seconds = self.ttl_seconds.unwrap_or(USUAL_LEASE_SECONDS).max(limits.shortest_lease_seconds);
        Ok(Claim {
            task_id: task_id.into(),
            owner: owner.into(),
            note: self.note.clone().unwrap_or_default(),
            status: ClaimStatus::Claimed,
            claimed_at: now,
            lease_expires_at: now + Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_LEASE_SECONDS)),
            scope: self.scope(),
            epoch: 0,
            version: 0,
            checkpoint,
            data_ref: String::new(),
            git: self.git.clone(),
            path_identity: path_identity.transpose()?,
        })
    }
}

impl Claim {
    /// Fails unless `name` holds it, under `epoch` if one is given.
    pub fn check_held_by(&self, name: &str, epoch: Option<i64>) -> Result<()> {
        let Self { task_id, owner, .. } = self;
        match epoch {
            _ if owner != name || epoch == Some(0) => {
                Err(self.refusal(Error::lease_live, format!("{task_id} is held by {owner}")))
            }
            Some(stale) if stale != self.epoch => Err(self.refusal(
                Error::conflict,
                format!("epoch {stale} is stale: {owner} holds {task_id} under epoch {}", self.epoch),
            )),
            _ => Ok(()),
        }
    }

    /// An error that names this claim's holder.
    pub fn refusal(&self, kind: fn(String) -> Error, detail: String) -> Error {
        Error { holder: Some(self.owner.as_str().into()), ..kind(detail) }
    }

    pub fn updated(self, update: &ClaimUpdate) -> Result<Self> {
        super::check_version(&self.task_id, self.version, update.expected_version)?;
        let status = update.status.unwrap_or(self.status);
        if !self.status.may_become(status) {
            return Err(Error::conflict(format!("{} is {}, and cannot become {status}", self.task_id, self.status)));
        }
        Ok(Self {
            status,
            note: update.note.clone().unwrap_or(self.note),
            data_ref: update.data_ref.clone().unwrap_or(self.data_ref),
            version: self.version + 1,
            ..self
        })
    }

    pub fn checkpointed(self, checkpoint: &str) -> Self {
        Self { checkpoint: checkpoint.into(), version: self.version + 1, ..self }
    }

    /// It keeps its status, scope and checkpoint, and starts a lease of the usual length.
    pub fn handed_to(self, owner: &str, note: Option<&str>, now: Timestamp) -> Self {
        Self {
            owner: owner.into(),
            note: note.filter(|note| !note.is_empty()).map_or(self.note, Into::into),
            claimed_at: now,
            lease_expires_at: now + Duration::from_secs_f64(USUAL_LEASE_SECONDS),
            version: 0,
            git: None,
            ..self
        }
    }
}
