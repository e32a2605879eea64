//! Firing a schedule. However many firings were missed, one event stands for them.

use super::intake::Incoming;
use crate::space::Space;
use std::{sync::Arc, time::Duration};
use synapse_core::reaction::Schedule;
use synapse_core::sources::schedule::{firing, next_after};
use synapse_core::{Result, SourceId, Timestamp};
use synapse_store::reactions::sources;

/// A timer does not count the time that the machine sleeps, so the clock is read this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(super) async fn run(space: &Arc<Space>, source: SourceId, schedule: &Schedule) {
    loop {
        let pause = fire_if_due(space, source, schedule).await.unwrap_or_else(|error| {
            tracing::warn!(cause = error.cause_or_detail(), "a schedule failed, and will be tried again");
            PAUSE_AFTER_FAILURE
        });
        tokio::time::sleep(pause.min(LONGEST_SLEEP)).await;
    }
}

/// Returns how long it is until the next firing.
async fn fire_if_due(space: &Arc<Space>, source: SourceId, schedule: &Schedule) -> Result<Duration> {
    let Some(fired_until) = space.store.read(move |db| sources::fired_until(db, source)).await? else {
        return Ok(Duration::MAX);
    };
    let due_at = next_after(schedule, fired_until)?;
    let wait = due_at.since(Timestamp::now());
    if wait.is_zero() {
        let (event, storing) = (Incoming::from(firing(schedule, due_at)), space.clone());
        let fired = space.write_on_duty(move |tx| {
            if sources::fired_until(tx, source)? == Some(fired_until) && tx.now >= due_at {
                event.store(tx, &storing, source)?;
                sources::mark_fired(tx, source)?;
            }
            Ok(())
        });
        fired.await?;
    }
    Ok(wait)
}
