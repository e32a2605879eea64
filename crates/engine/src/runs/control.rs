//! What a person can see of runs, and do to them.

use super::queue::announce;
use crate::AsPerson;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::reaction::{RunStatus, Runs, Session, Usage, UsageQuery, quote};
use synapse_core::{DAY, Error, Paging, Result, ThreadId, Timestamp};
use synapse_store::Tx;
use synapse_store::reactions::runs::{self, Order};
use synapse_store::reactions::{recalls, rounds, sessions, usage};

const SHOWN_RESULT_BYTES: usize = 2000;
const USUAL_DAYS: usize = 30;

impl AsPerson {
    pub async fn runs(&self, session: ThreadId, paging: Paging) -> Result<Runs> {
        self.read(move |db, caller| {
            let mut runs = runs::of_session(db, sessions::get(db, caller.space.id, session)?.id, paging)?;
            let page = paging.cut(&mut runs);
            for run in &mut runs {
                run.tool_calls = rounds::of_run(db, run.id)?.into_iter().flat_map(|round| round.calls).collect();
                run.tool_calls.iter_mut().for_each(|call| call.result = quote::cut(&call.result, SHOWN_RESULT_BYTES));
            }
            Ok(Runs { runs, page })
        })
        .await
    }

    pub async fn stop_session(&self, id: ThreadId) -> Result<Session> {
        self.write(move |tx, caller| {
            stop(tx, &caller.space, id)?;
            sessions::get(tx, tx.id(), id)
        })
        .await
    }

    /// Queues a new run for the request of one that failed or was stopped.
    pub async fn retry_session(&self, id: ThreadId) -> Result<Session> {
        self.write(move |tx, caller| {
            let session = sessions::get(tx, tx.id(), id)?;
            let last = runs::shown(tx, id)?.filter(|run| matches!(run.status, RunStatus::Failed | RunStatus::Stopped));
            let last = last
                .ok_or_else(|| Error::conflict("only a session whose last run failed or was stopped can be retried"))?;
            let profile =
                if tx.workspace().model_profile(&session.profile).is_some() { &session.profile } else { &last.profile };
            runs::queue(
                tx,
                id,
                &Order { profile, request: last.request_id, answers_event: last.answers_event, held_until: tx.now },
            )?;
            announce(tx, &caller.space, id);
            sessions::get(tx, tx.id(), id)
        })
        .await
    }

    pub async fn usage(&self, query: UsageQuery) -> Result<Usage> {
        self.read(move |db, caller| {
            let (now, count) = (Timestamp::now(), query.days.map_or(USUAL_DAYS, |days| days.get()) as u32);
            let days = (0..count).rev().map(|back| usage::of_day(db, caller.space.id, (now - DAY * back).day()));
            Ok(Usage { days: days.collect::<Result<_>>()? })
        })
        .await
    }
}

/// Ends the session's run, and drops the runs and recalls that wait behind it.
pub(crate) fn stop(tx: &mut Tx, space: &Arc<Space>, id: ThreadId) -> Result<()> {
    recalls::cancel(tx, sessions::get(tx, tx.id(), id)?.id)?;
    for run in runs::open(tx, id)? {
        runs::set_status(tx, &run, RunStatus::Stopped, None)?;
    }
    announce(tx, space, id);
    Ok(())
}
