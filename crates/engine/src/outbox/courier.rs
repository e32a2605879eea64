//! Decides when each of a workspace's items is tried: in its turn, when it is due, and a few at a time per carrier.

use super::attempt;
use crate::space::Space;
use foldhash::HashMap;
use std::{sync::Arc, time::Duration};
use synapse_core::outbox::Destination;
use synapse_core::{OutboxId, Timestamp};
use synapse_store::outbox::lanes::{self, Turn};
use tokio::sync::Notify;
use tokio::task::{self, JoinError, JoinSet};
use tokio::time;
use tokio_util::sync::CancellationToken;

const AT_ONCE_PER_CARRIER: usize = 8;
/// GitHub wants one comment at a time, this far apart, and bans those who go on while they are limited.
const GITHUB_PACE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// Timers stand still while a machine sleeps, so a long wait is taken in steps.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A request that is cut off is made again after the restart, and may arrive twice.
const GRACE_AT_SHUTDOWN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Courier {
    changed: Notify,
}

impl Courier {
    pub fn wake(&self) {
        self.changed.notify_one();
    }

    pub async fn serve(space: Arc<Space>, duty_ended: CancellationToken) {
        let mut round = Round::default();
        duty_ended.run_until_cancelled(round.go_on(&space)).await;
        _ = time::timeout(GRACE_AT_SHUTDOWN, async { while round.tries.join_next().await.is_some() {} }).await;
    }
}

#[derive(Default)]
struct Round {
    /// Each ends with the pause that its server asked for.
    tries: JoinSet<Option<Duration>>,
    under_way: HashMap<task::Id, (OutboxId, Destination)>,
    /// The carriers that are to be left alone, and until when.
    resting: HashMap<String, Timestamp>,
}

impl Round {
    /// A try is forgotten only between two looks at the queue, so no look shows a sent part as still to be sent.
    async fn go_on(&mut self, space: &Arc<Space>) {
        loop {
            let id = space.id;
            let wait = match space.store.read(move |db| lanes::turns(db, id, AT_ONCE_PER_CARRIER + 1)).await {
                Ok(carriers) => {
                    let next = carriers.into_iter().filter_map(|turns| self.start(space, turns)).min();
                    next.map_or(Duration::MAX, |at| at.since(Timestamp::now()).min(LONGEST_WAIT))
                }
                Err(error) => {
                    tracing::warn!(
                        cause = error.cause_or_detail(),
                        "reading the outbox failed, and will be tried again"
                    );
                    PAUSE_AFTER_FAILURE
                }
            };
            tokio::select! {
                _ = time::timeout(wait, space.courier.changed.notified()) => {}
                Some(ended) = self.tries.join_next_with_id() => self.forget(ended),
            }
            while let Some(ended) = self.tries.try_join_next_with_id() {
                self.forget(ended);
            }
        }
    }

    /// Starts what is due of one carrier's turns, and tells when more will be.
    fn start(&mut self, space: &Arc<Space>, turns: Vec<Turn>) -> Option<Timestamp> {
        let (destination, now) = (&turns.first()?.destination, Timestamp::now());
        let (carrier, most) = (destination.carrier(), if destination.is_github() { 1 } else { AT_ONCE_PER_CARRIER });
        self.resting.retain(|_, until| *until > now);
        if let Some(&until) = self.resting.get(&carrier) {
            return Some(until);
        }
        let busy: Vec<OutboxId> =
            self.under_way.values().filter(|(_, to)| to.carrier() == carrier).map(|(id, _)| *id).collect();
        for turn in turns.into_iter().filter(|turn| !busy.contains(&turn.id)).take(most.saturating_sub(busy.len())) {
            if turn.due_at > now {
                return Some(turn.due_at);
            }
            let item = (turn.id, turn.destination.clone());
            self.under_way.insert(self.tries.spawn(attempt::try_once(space.clone(), turn)).id(), item);
        }
        None
    }

    fn forget(&mut self, ended: Result<(task::Id, Option<Duration>), JoinError>) {
        let task = ended.as_ref().map_or_else(JoinError::id, |(task, _)| *task);
        let Some((_, destination)) = self.under_way.remove(&task) else { return };
        let rest = match ended {
            Ok((_, asked)) if destination.is_github() => asked.unwrap_or_default().max(GITHUB_PACE),
            Ok(_) => return,
            Err(_) => LONGEST_WAIT,
        };
        self.resting.insert(destination.carrier(), Timestamp::now() + rest);
    }
}
