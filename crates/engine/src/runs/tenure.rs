use super::queue::announce;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::reaction::{Run, RunStatus};
use synapse_core::{Error, Result, RunId, ThreadId};
use synapse_store::{Tx, reactions::runs};

/// The right of one attempt at a run to write. It ends when the run is stopped, ended or started again.
#[derive(Clone)]
pub(crate) struct Tenure {
    pub space: Arc<Space>,
    pub session: ThreadId,
    run: RunId,
    attempt: u32,
}

impl Tenure {
    pub(super) fn of(space: &Arc<Space>, run: &Run) -> Self {
        Self { space: space.clone(), session: run.session_id, run: run.id, attempt: run.attempts }
    }

    pub(super) fn key(&self) -> (RunId, u32) {
        (self.run, self.attempt)
    }

    /// `work` gets the run as it is stored now.
    pub async fn write<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Tx, &Arc<Space>, &Run) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Self { space, run, attempt, .. } = self.clone();
        let fenced = self.space.store.write(space.id, move |tx| {
            let run = runs::find(tx, run)?.filter(|run| run.status == RunStatus::Running && run.attempts == attempt);
            let run = run.ok_or_else(|| Error::conflict("the run was stopped"))?;
            announce(tx, &space, run.session_id);
            work(tx, &space, &run)
        });
        fenced.await
    }
}
