//! One try at one part of an item, and the record of how it went.

use super::calls::{self, Outcome};
use super::notices;
use crate::outside::Failure;
use crate::space::Space;
use std::{sync::Arc, time::Duration};
use synapse_core::Result;
use synapse_core::notifications::Channel;
use synapse_core::outbox::{Destination, Failed, FailedKind, Setback};
use synapse_store::outbox::lanes::{self, Turn};
use synapse_store::outbox::{notifiers, webhooks};
use synapse_store::{Db, Tx};
use tokio::time;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Returns how long a rate limit lasts, if it met one.
pub(super) async fn try_once(space: Arc<Space>, turn: Turn) -> Option<Duration> {
    let body = insist(|| {
        let (reading, turn) = (space.clone(), turn.clone());
        space.store.read(move |db| body_to_send(db, &reading, &turn))
    });
    let outcome = match body.await {
        Some(body) => Some(calls::call(&space, &turn, body).await),
        None => None,
    };
    // Left unrecorded, the part would be sent again.
    insist(|| {
        let (recording, turn, outcome) = (space.clone(), turn.clone(), outcome.clone());
        space.store.write(space.id, move |tx| record(tx, &recording, &turn, outcome.as_ref()))
    })
    .await;
    if let Setback::RateLimited(asked) = outcome?.err()?.setback() { asked } else { None }
}

async fn insist<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> T {
    loop {
        match work().await {
            Ok(value) => return value,
            Err(error) => tracing::warn!(cause = error.cause_or_detail(), "the outbox's storage failed"),
        }
        time::sleep(PAUSE_AFTER_FAILURE).await;
    }
}

fn body_to_send(db: &Db, space: &Space, turn: &Turn) -> Result<Option<String>> {
    match turn.destination {
        Destination::Notifier(id) if !notices::is_wanted(db, &space.workspace(), id, turn.message)? => Ok(None),
        _ => lanes::body(db, turn),
    }
}

/// With no outcome, there was nothing left to send.
fn record(tx: &mut Tx, space: &Arc<Space>, turn: &Turn, outcome: Option<&Outcome>) -> Result<()> {
    if let Some(&Ok(Some(shown))) = outcome {
        notifiers::note_shown(tx, shown, turn.message)?;
    }
    match outcome {
        _ if !lanes::is_current(tx, turn)? => Ok(()),
        None => lanes::remove(tx, turn.id),
        Some(Ok(_)) => lanes::note_sent(tx, turn),
        Some(Err(failure)) => match turn.tries.after(failure.setback(), space.limits.outbox_tries, tx.now) {
            Some((tries, until)) => lanes::postpone(tx, turn.id, tries, until, &failure.cause),
            None => give_up(tx, space, turn, failure),
        },
    }
}

/// Only a reply's failure is news: telling of each failure to tell would never end.
fn give_up(tx: &mut Tx, space: &Arc<Space>, turn: &Turn, failure: &Failure) -> Result<()> {
    let (error, workspace) = (&failure.cause, tx.workspace());
    lanes::fail(tx, turn.id, error)?;
    let is_push = |id| workspace.notifier(id).is_some_and(|it| matches!(it.channel, Channel::Push { .. }));
    match (&turn.destination, failure.status.map(|status| status.as_u16())) {
        (Destination::Reply { .. }, _) => {
            let failed = Failed { kind: FailedKind::Reply, id: turn.id.0, session_id: turn.thread, error };
            return super::follow_failure(tx, space, failed);
        }
        (&Destination::Webhook(id), Some(410)) => webhooks::disable(tx, id)?,
        (&Destination::Notifier(id), Some(404 | 410)) if is_push(id) => notifiers::remove(tx, id)?,
        _ => return Ok(()),
    }
    space.renew(tx).map(drop)
}
