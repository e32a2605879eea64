//! Claims. Each request has an `idem_key`, so a repeat after a reconnect changes nothing.

use super::{Agent, outgoing::on_task};
use crate::{Notice, Request, Result, State};
use std::time::Duration;
use synapse_core::work::*;
use synapse_core::{Code, name};

/// A lease that runs out is not announced, so a waiter also asks this often.
const ASK_AGAIN: Duration = Duration::from_secs(2);

impl Agent {
    /// Takes a task, or renews this name's claim on it. The agent puts the claim's epoch on later requests that
    /// have none, so they fail if the claim has been lost since, even to another connection of this name.
    pub async fn claim(&self, task_id: &str, request: ClaimRequest) -> Result<Claim> {
        let is_ours = self.ours(task_id);
        let claim = self
            .change(Request::Claim(on_task(task_id, request)), move |notice| match notice {
                Notice::ClaimGranted(claim) if is_ours(&claim.task_id, &claim.owner) => Some(claim.0.clone()),
                _ => None,
            })
            .await?;
        self.0.memory.epochs.lock().insert(claim.task_id.clone(), claim.epoch);
        Ok(claim)
    }

    /// Like [`claim`](Self::claim), but waits while others hold the task or its paths. It fails if the task's holder
    /// waits in turn for this name.
    pub async fn claim_when_free(&self, task_id: &str, request: ClaimRequest) -> Result<Claim> {
        loop {
            let mut letting_go = self.0.memory.letting_go.subscribe();
            let refusal = match self.claim(task_id, request.clone()).await {
                Err(refusal) if refusal.is_held() => refusal,
                answer => return answer,
            };
            // Any other refusal of the wait means that the task has just been freed.
            if refusal.code() == Some(Code::LeaseLive.as_str())
                && let Err(deadlock) = self.wait_for(task_id).await
                && deadlock.holder().is_some()
            {
                return Err(deadlock);
            }
            let freed = async { while letting_go.recv().await.is_ok_and(|name| Some(&*name) != refusal.holder()) {} };
            _ = tokio::time::timeout(ASK_AGAIN, freed).await;
        }
    }

    /// Tells the hub that this connection waits for a task, and returns its holder. It reserves nothing, and is
    /// refused if it would close a circle of waits.
    pub async fn wait_for(&self, task_id: &str) -> Result<String> {
        self.ask(Request::WaitRequest { task_id: task_id.into() }, |notice| match notice {
            Notice::WaitGranted { holder, .. } => Some(holder.clone()),
            _ => None,
        })
        .await
    }

    /// Changes a claim's status, note or `data_ref`, and returns its new version.
    pub async fn update_claim(&self, task_id: &str, mut update: ClaimUpdate) -> Result<i64> {
        update.epoch = update.epoch.or(self.epoch(task_id));
        let is_ours = self.ours(task_id);
        self.change(Request::TaskUpdate(on_task(task_id, update)), move |notice| match notice {
            Notice::TaskUpdated { task_id, owner, version, .. } if is_ours(task_id, owner) => Some(*version),
            _ => None,
        })
        .await
    }

    /// Saves where the work stands, for whoever takes it over, and returns the claim's new version.
    pub async fn checkpoint(&self, task_id: &str, checkpoint: impl Into<String>) -> Result<i64> {
        let request = Checkpoint { checkpoint: checkpoint.into(), epoch: self.epoch(task_id) };
        self.ask(Request::Checkpoint(on_task(task_id, request)), |notice| match notice {
            Notice::CheckpointSaved { version, .. } => Some(*version),
            _ => None,
        })
        .await
    }

    /// Gives a claim to someone who is online.
    pub async fn hand_off(&self, task_id: &str, mut handoff: Handoff) -> Result<HandedOff> {
        handoff.epoch = handoff.epoch.or(self.epoch(task_id));
        let was_ours = self.ours(task_id);
        let handed = self
            .change(Request::Handoff(on_task(task_id, handoff)), move |notice| match notice {
                Notice::HandoffGranted(handed) if was_ours(&handed.claim.task_id, &handed.previous_owner) => {
                    Some(handed.0.clone())
                }
                _ => None,
            })
            .await?;
        self.0.memory.epochs.lock().remove(&handed.claim.task_id);
        Ok(handed)
    }

    /// Ends a claim. The receipt is the lasting record of the work.
    pub async fn release(&self, task_id: &str, mut release: Release) -> Result<ReleaseReceipt> {
        release.epoch = release.epoch.or(self.epoch(task_id));
        let was_ours = self.ours(task_id);
        let receipt = self
            .change(Request::Release(on_task(task_id, release)), move |notice| match notice {
                Notice::ReleaseGranted { task_id, owner, receipt, .. } if was_ours(task_id, owner) => receipt.clone(),
                _ => None,
            })
            .await?;
        self.0.memory.epochs.lock().remove(&receipt.task_id);
        Ok(*receipt)
    }

    /// The epoch under which this agent got a task, by a claim or a handoff, unless it has let go of it.
    pub fn epoch(&self, task_id: &str) -> Option<i64> {
        self.0.memory.epochs.lock().get(task_id.trim()).copied()
    }

    /// The live claims, the names that have been seen, and the dead letters.
    pub async fn state(&self) -> Result<State> {
        self.ask(Request::StateRequest { request_id: None, release_confirmation: None }, |notice| match notice {
            Notice::StateSnapshot { snapshot, .. } => snapshot.clone(),
            _ => None,
        })
        .await
    }

    /// Tells whether an announced task and name are `task_id` and this agent.
    pub(super) fn ours(&self, task_id: &str) -> impl Fn(&str, &str) -> bool + use<> {
        let (own_task, own_name) = (task_id.trim().to_owned(), name::owner(self.name()).to_owned());
        move |task_id, name| task_id == own_task && name::owner(name) == own_name
    }
}
