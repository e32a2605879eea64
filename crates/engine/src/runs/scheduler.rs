//! Starts a workspace's runs: each when it is due, a few at a time, and its sources taking turns.

use super::queue::{announce, fail};
use super::{Tenure, budget, recalls, runner};
use crate::space::Space;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use synapse_core::reaction::{Run, RunStatus};
use synapse_core::{Result, RunId, SourceId, Timestamp};
use synapse_store::Tx;
use synapse_store::reactions::{recalls as stored_recalls, runs};
use tokio::sync::Notify;
use tokio::time;
use tokio_util::sync::CancellationToken;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// Timers stand still while a machine sleeps, so a long wait is taken in steps.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A run may be what brings the hub down.
const MOST_ATTEMPTS: u32 = 5;
const INTERRUPTED: &str =
    "the run was cut off after it had called a tool, so it was not started again; check what the tool did, and retry";

#[derive(Default)]
pub(crate) struct Scheduler {
    changed: Notify,
    /// The attempts that are under way in this process.
    under_way: Mutex<HashMap<(RunId, u32), CancellationToken>>,
}

/// What one look at the queue came to.
struct Plan {
    started: Vec<Run>,
    next_source: SourceId,
    look_again_at: Option<Timestamp>,
}

impl Scheduler {
    pub fn wake(&self) {
        self.changed.notify_one();
    }

    pub async fn serve(space: Arc<Space>) {
        let mut next_source = SourceId::default();
        loop {
            let planning = space.clone();
            let wait = match space.write_on_duty(move |tx| plan(tx, &planning, next_source)).await {
                Ok(plan) => {
                    next_source = plan.next_source;
                    plan.started.into_iter().for_each(|run| launch(&space, run));
                    plan.look_again_at.map_or(Duration::MAX, |at| at.since(Timestamp::now()).min(LONGEST_WAIT))
                }
                Err(error) => {
                    tracing::warn!(cause = error.cause_or_detail(), "starting runs failed, and will be tried again");
                    PAUSE_AFTER_FAILURE
                }
            };
            _ = time::timeout(wait, space.scheduler.changed.notified()).await;
        }
    }
}

fn launch(space: &Arc<Space>, run: Run) {
    let (tenure, stop) = (Tenure::of(space, &run), CancellationToken::new());
    let place = Place { space: space.clone(), attempt: tenure.key() };
    space.scheduler.under_way.lock().insert(place.attempt, stop.clone());
    space.spawn_on_duty(async move {
        stop.run_until_cancelled(runner::run(tenure, run)).await;
        drop(place);
    });
}

/// One of the runs that may be under way at once. However the run ends, its place is freed.
struct Place {
    space: Arc<Space>,
    attempt: (RunId, u32),
}

impl Drop for Place {
    fn drop(&mut self) {
        self.space.scheduler.under_way.lock().remove(&self.attempt);
        self.space.scheduler.wake();
    }
}

fn plan(tx: &mut Tx, space: &Arc<Space>, mut next_source: SourceId) -> Result<Plan> {
    cancel_stopped(tx, space)?;
    recalls::wake_due(tx, space)?;
    let mut free = space.limits.runs_at_once.saturating_sub(recover(tx, space)?);
    let (mut started, mut look_again_at) = (Vec::new(), None);
    while free > 0 {
        let due = runs::next_due(tx, next_source)?
            .map_or_else(|| runs::next_due(tx, SourceId::default()), |due| Ok(Some(due)))?;
        let Some((source, id)) = due else {
            look_again_at = runs::next_release(tx)?;
            break;
        };
        if budget::is_spent(tx, &tx.workspace(), tx.now)? {
            budget::report_spent(tx, space)?;
            look_again_at = Some(tx.now.next_midnight());
            break;
        }
        let run = runs::start(tx, id)?;
        announce(tx, space, run.session_id);
        started.push(run);
        (next_source, free) = (SourceId(source.0 + 1), free - 1);
    }
    let look_again_at = look_again_at.into_iter().chain(stored_recalls::next_due(tx)?).min();
    Ok(Plan { started, next_source, look_again_at })
}

/// Here, and not where a run is stopped, because that can be before it has been launched.
fn cancel_stopped(tx: &mut Tx, space: &Space) -> Result<()> {
    let under_way = space.scheduler.under_way.lock().clone();
    for ((id, _), stop) in under_way {
        if runs::find(tx, id)?.is_none_or(|run| run.status == RunStatus::Stopped) {
            tx.on_commit(move || stop.cancel());
        }
    }
    Ok(())
}

/// Deals with the runs that no one is running any more, and counts the others.
fn recover(tx: &mut Tx, space: &Arc<Space>) -> Result<usize> {
    let mut running = 0;
    for run in runs::running(tx)? {
        if space.scheduler.under_way.lock().contains_key(&(run.id, run.attempts)) {
            running += 1;
            continue;
        }
        match runs::has_called_tool(tx, run.id)? {
            true => fail(tx, space, &run, INTERRUPTED)?,
            false if run.attempts >= MOST_ATTEMPTS => {
                let error = format!("the run was cut off {MOST_ATTEMPTS} times, so it was not started again");
                fail(tx, space, &run, &error)?
            }
            false => runs::set_status(tx, &run, RunStatus::Queued, None)?,
        }
        announce(tx, space, run.session_id);
    }
    Ok(running)
}
