//! Several nodes. PostgreSQL is the truth; NATS only hurries its news along, and carries streams.

mod follower;
mod link;
mod listener;
mod membership;

pub(crate) use link::Link;

use crate::Hub;
use crate::chat::Sighting;
use crate::streams::{Bridges, Step};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use synapse_core::{NodeId, WorkspaceId, json};
use synapse_store::cluster::Pulse;
use tokio::time::Instant;

/// This node's part in a cluster.
pub(crate) struct Cluster {
    pub link: Link,
    pub bridges: Bridges,
    node: AtomicI64,
    lease_ends: Mutex<Instant>,
    pulse: Arc<Mutex<Pulse>>,
}

/// What nodes say to each other over NATS: one line of JSON, and then any bytes.
#[derive(Serialize, Deserialize)]
pub(crate) enum Packet {
    /// A workspace's feed has reached this `seq`.
    Hint(WorkspaceId, i64),
    Sightings(WorkspaceId, Vec<Sighting>),
    Stream {
        bridge: u64,
        from: NodeId,
        step: Step,
    },
}

impl Cluster {
    pub fn new(link: Link, pulse: Pulse) -> Arc<Self> {
        Arc::new(Self {
            link,
            bridges: Bridges::default(),
            node: AtomicI64::new(0),
            lease_ends: Instant::now().into(),
            pulse: Arc::new(pulse.into()),
        })
    }

    /// Takes a lease, and starts to follow the other nodes.
    pub async fn join(self: &Arc<Self>, hub: &Arc<Hub>) -> anyhow::Result<()> {
        hub.services.store.join_cluster(Arc::new(follower::Node(Arc::downgrade(hub)))).await?;
        hub.services.spawn(listener::listen(hub.clone(), self.clone(), self.link.subscribe("all").await?));
        membership::start(hub, self).await
    }

    pub fn node(&self) -> NodeId {
        NodeId(self.node.load(Relaxed))
    }

    pub fn holds_lease(&self) -> bool {
        Instant::now() < *self.lease_ends.lock()
    }

    pub fn send_to(&self, node: NodeId, packet: &Packet, bytes: &[u8]) {
        self.link.publish(&node.to_string(), [json::write(packet).as_bytes(), b"\n", bytes].concat());
    }

    fn send_to_all(&self, packet: &Packet) {
        self.link.publish("all", (json::write(packet) + "\n").into());
    }
}
