//! One request to change a task.

use super::record::Recorder;
use super::{board, claims};
use crate::chat::Party;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::Result;
use synapse_core::bus::ReleaseIds;
use synapse_core::work::{self, Change, Operation};
use synapse_store::Tx;
use synapse_store::retries::Retry;

pub(crate) struct Attempt {
    /// As it was typed.
    pub task_id: String,
    pub operation: Operation,
    retry: Option<Retry>,
}

pub(crate) struct Outcome {
    pub change: Change,
    /// It was made earlier, under the same `idem_key`.
    pub is_repeat: bool,
}

impl Attempt {
    /// `digest` tells a repeat from another request with the same key.
    pub fn new(
        task_id: String,
        operation: Operation,
        idem_key: Option<&str>,
        digest: impl FnOnce() -> Result<String>,
    ) -> Result<Self> {
        let retry = idem_key.filter(|key| !key.is_empty()).map(|key| Retry::new(operation.verb(), key, digest()?));
        Ok(Self { task_id, operation, retry: retry.transpose()? })
    }

    pub fn release_ids(&self) -> ReleaseIds {
        let retry = self.retry.clone().filter(|_| matches!(self.operation, Operation::Release(_)));
        let (release_operation_id, request_digest) = retry.map(|retry| (retry.key, retry.digest)).unzip();
        ReleaseIds { release_operation_id, request_digest }
    }

    /// Who may free the claims of absent holders on this occasion, in the [`sweep`](super::sweep) before it.
    pub fn claimant(&self, party: &Party) -> Option<String> {
        matches!(self.operation, Operation::Claim(_)).then(|| party.name().into())
    }

    pub fn perform(&self, tx: &mut Tx, space: &Arc<Space>, party: &Party) -> Result<Outcome> {
        if let Some(retry) = &self.retry
            && let Some(change) = retry.earlier(tx, tx.id(), party.name())?
        {
            return Ok(Outcome { change, is_repeat: true });
        }
        let (id, log) =
            (&work::task_id(&self.task_id)?, &Recorder { space, actor: party.name(), release: self.release_ids() });
        let change = match &self.operation {
            Operation::Claim(request) => claims::claim(tx, log, id, request),
            Operation::Update(update) => claims::update(tx, log, id, update),
            Operation::Checkpoint(checkpoint) => claims::checkpoint(tx, log, id, checkpoint),
            Operation::Handoff(handoff) => claims::hand_off(tx, log, id, handoff),
            Operation::Release(release) => claims::release(tx, log, id, release),
            Operation::Declare(declaration) => board::declare(tx, log, id, declaration, party),
            Operation::Amend(patch) => board::amend(tx, log, id, patch),
            Operation::Note(note) => board::note(tx, log, id, note),
        }?;
        self.retry.iter().try_for_each(|retry| retry.remember(tx, party.name(), &change))?;
        Ok(Outcome { change, is_repeat: false })
    }
}
