//! What the hub does by the clock. A chore that fails is logged, and comes round again.

use crate::{Hub, accounts, chat, retention, work};
use std::{sync::Arc, time::Duration};
use synapse_core::{Result, Timestamp};
use synapse_store::{Tx, accounts::members, bus::receipts, cluster, outbox::items, retries, work::cards};
use tokio::time::{self, Instant, MissedTickBehavior};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);

pub(crate) fn start(hub: &Arc<Hub>) {
    every(SECOND, "reloading workspaces", hub, |hub| async move { hub.refresh().await });
    every(SECOND, "settling a lost commit", hub, |hub| async move { hub.services.store.settle_doubt().await });
    every(SECOND, "indexing for search", hub, |hub| async move { hub.services.store.keep_index_up().await });
    every(SECOND, "removing files", hub, |hub| async move { chat::remove_loose_objects(&hub.services).await });
    every(SECOND, "ending leases", hub, |hub| async move { work::end_expired_leases(&hub).await });
    every(SECOND, "looking for loops", hub, |hub| async move { hub.loops.lock().await.catch_up(&hub).await });
    every(SECOND, "removing old data", hub, |hub| async move { retention::sweep(&hub).await });
    every(MINUTE, "closing silent seats", hub, |hub| async move { accounts::close_silent_seats(&hub).await });
    every(MINUTE, "tidying", hub, |hub| async move {
        hub.services.guard.forget_old_attempts();
        hub.loops.lock().await.forget_old();
        hub.spaces().iter().for_each(|space| space.room.forget_old_takeovers());
        save_last_seen(&hub, Timestamp::now() - 2 * MINUTE).await?;
        let forget = [
            retries::forget_old,
            receipts::forget_old_dead_letters,
            cards::forget_old,
            items::forget_old,
            cluster::forget_old_signals,
        ];
        hub.services.store.write_hub(move |db, now| forget.iter().try_for_each(|forget| forget(db, now))).await
    });
}

fn every<F>(period: Duration, name: &'static str, hub: &Arc<Hub>, chore: fn(Arc<Hub>) -> F)
where
    F: Future<Output = Result<()>> + Send + 'static,
{
    let (services, hub) = (&hub.services, hub.clone());
    services.spawn(async move {
        let mut ticks = time::interval_at(Instant::now() + period, period);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            if let Err(error) = chore(hub.clone()).await {
                tracing::warn!(cause = %error.cause_or_detail(), "{name} failed");
            }
        }
    });
}

/// A request only notes in memory that its mind was seen. This stores the notes made after `since`.
pub(crate) async fn save_last_seen(hub: &Hub, since: Timestamp) -> Result<()> {
    for space in hub.spaces() {
        let seen = space.bells.sightings(since, Timestamp::now());
        if !seen.is_empty() {
            let save =
                move |tx: &mut Tx| seen.iter().try_for_each(|seen| members::note_seen(tx, seen.mind, seen.seen_at));
            space.store.write(space.id, save).await?;
        }
    }
    Ok(())
}
