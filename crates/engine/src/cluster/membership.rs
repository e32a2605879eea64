//! Twice a second a node renews its lease, reads how far each feed is, and takes over from nodes that are gone.

use super::listener::{is_behind, listen};
use super::{Cluster, Packet};
use crate::{Hub, bus};
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::time::Duration;
use synapse_core::bus::Close;
use synapse_core::{Error, Result, Timestamp};
use synapse_store::cluster::{self, Beat, Post, Pulse};
use tokio::time::{self, Instant, MissedTickBehavior};
use tokio_util::task::AbortOnDropHandle;

const BEAT: Duration = Duration::from_millis(500);
/// Without a beat for this long a node stops serving, which is before the others give it up.
const LAPSE: Duration = Duration::from_secs(5);

struct Member {
    hub: Arc<Hub>,
    cluster: Arc<Cluster>,
    /// Hears what is sent to this node alone.
    listener: Option<AbortOnDropHandle<()>>,
}

pub(super) async fn start(hub: &Arc<Hub>, cluster: &Arc<Cluster>) -> anyhow::Result<()> {
    let mut member = Member { hub: hub.clone(), cluster: cluster.clone(), listener: None };
    member.beat().await?;
    hub.services.spawn(gossip(hub.clone(), cluster.clone()));
    hub.services.spawn(member.stay());
    Ok(())
}

impl Member {
    async fn stay(mut self) {
        let mut beats = time::interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            beats.tick().await;
            let lapses_at = *self.cluster.lease_ends.lock();
            if !self.cluster.holds_lease() {
                self.stand_down();
            }
            if let Ok(Err(error)) = time::timeout_at(lapses_at.max(Instant::now() + 2 * BEAT), self.beat()).await {
                tracing::warn!(cause = %error, "this node's lease could not be renewed");
            }
        }
    }

    /// Whatever rests on the lease ends, since the node can no longer know of revocations or of its successors.
    fn stand_down(&self) {
        for space in self.hub.spaces() {
            space.room.close_where(|_| Some(Close::UNAVAILABLE));
            space.end_duty();
        }
    }

    async fn beat(&mut self) -> anyhow::Result<()> {
        let (asked_at, known) = (Instant::now(), self.listener.as_ref().map(|_| self.cluster.node()));
        let beat = self
            .cluster
            .with_pulse(move |pulse| pulse.beat(known))
            .await
            .map_err(|error| anyhow::anyhow!("{}", error.cause_or_detail()))?;
        if known != Some(beat.node) {
            self.stand_down();
            self.cluster.node.store(beat.node.0, Relaxed);
            drop(self.hub.services.store.forget_followed());
            let packets = self.cluster.link.subscribe(&beat.node.to_string()).await?;
            self.listener =
                Some(AbortOnDropHandle::new(tokio::spawn(listen(self.hub.clone(), self.cluster.clone(), packets))));
            tracing::info!(node = %beat.node, "joined the cluster");
        }
        *self.cluster.lease_ends.lock() = asked_at + LAPSE;
        self.act_on(&beat);
        Ok(())
    }

    /// It only queues jobs, since the writer may be waiting for a node that has stalled.
    fn act_on(&self, Beat { node, nodes, posts, orphaned }: &Beat) {
        let store = &self.hub.services.store;
        for &Post { workspace, steward, seq } in posts {
            if is_behind(&self.hub, workspace, seq) {
                drop(store.follow(workspace));
            }
            let Some(space) = self.hub.space(workspace) else { continue };
            // Vacant posts are spread over the nodes.
            let heir = nodes.get(workspace.0.unsigned_abs() as usize % nodes.len().max(1));
            if orphaned.contains(&workspace) && heir == Some(node) {
                let space = space.clone();
                drop(store.write(workspace, move |tx| bus::clear_orphans(tx, &space)));
            }
            // A post that was asked for under an earlier lease may have been granted after the node stood down.
            if space.duty_node().is_some_and(|holder| holder != *node) {
                space.end_duty();
            }
            if !space.is_on_duty() && (steward == *node || (!nodes.contains(&steward) && heir == Some(node))) {
                let node = *node;
                store.submit(
                    workspace,
                    move |tx| cluster::set_steward(tx, node),
                    move |taken| {
                        if matches!(taken, Ok(true)) {
                            space.begin_duty(node);
                        }
                    },
                );
            }
        }
    }
}

impl Cluster {
    /// Gives up the lease, so that the others take over at once. If that fails, they do when it runs out.
    pub async fn leave(&self) {
        let node = self.node();
        _ = time::timeout(LAPSE, self.with_pulse(move |pulse| pulse.end(node))).await;
    }

    async fn with_pulse<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Pulse) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pulse = self.pulse.clone();
        let busy = || Error::storage("the database has not answered the last beat");
        tokio::task::spawn_blocking(move || work(&mut *pulse.try_lock_for(BEAT).ok_or_else(busy)?))
            .await
            .map_err(Error::bug)?
    }
}

/// Tells the other nodes which minds are calling here, and that this node's streams are still open.
async fn gossip(hub: Arc<Hub>, cluster: Arc<Cluster>) {
    const SIGHTINGS_AT_ONCE: usize = 2000;
    let (mut beats, mut since) = (time::interval(BEAT), Timestamp::now());
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        beats.tick().await;
        cluster.bridges.keep_up(&cluster);
        let now = Timestamp::now();
        for space in hub.spaces() {
            for part in space.bells.sightings(since - BEAT, now).chunks(SIGHTINGS_AT_ONCE) {
                cluster.send_to_all(&Packet::Sightings(space.id, part.into()));
            }
        }
        since = now;
    }
}
