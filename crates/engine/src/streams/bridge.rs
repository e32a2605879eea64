//! Carries a stream to its readers on another node, where a relay of that node's passes it on.
//!
//! NATS may drop anything, so the far end checks that no byte is missing, and that it keeps hearing of the stream.

use super::relay::Relay;
use crate::bus::Peer;
use crate::cluster::{Cluster, Packet};
use crate::space::Space;
use bytes::Bytes;
use foldhash::HashMap;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use synapse_core::stream::FrameType;
use synapse_core::{NodeId, ThreadId, WorkspaceId, name};
use tokio::sync::Notify;

/// Well under what a NATS server takes by default.
const PART_BYTES: usize = 512 << 10;
/// How far a producer may be ahead of the far readers, and how often within that they say how far they are.
const WINDOW_BYTES: usize = 2 << 20;
const CONFIRMS_PER_WINDOW: u64 = 8;
const SILENCE: Duration = Duration::from_secs(3);
pub(super) const CUT_OFF: &str = "the link between the hub's nodes was lost";

#[derive(Serialize, Deserialize)]
pub(crate) enum Step {
    Open(Opening),
    /// The bytes from `offset` on. With `next_seq` they end in a whole frame.
    Frames {
        offset: u64,
        next_seq: Option<u64>,
    },
    StillOpen,
    /// After `offset` bytes, the last of which are its `done` or `abort`.
    Ended {
        offset: u64,
    },
    /// From the far end.
    Read {
        offset: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Opening {
    pub workspace: WorkspaceId,
    /// What the far node must have applied first, so that the stream does not overtake an earlier chat.
    pub followed: i64,
    window: u64,
    stamp: String,
    thread: ThreadId,
    sender: String,
    readers: Vec<(u64, String)>,
}

/// The near end.
pub(super) struct Bridge {
    id: u64,
    node: NodeId,
    cluster: Arc<Cluster>,
    /// Which connection to NATS it began on.
    spell: Option<u64>,
    /// Some of its readers are addressed, and do not only watch.
    pub is_addressed: bool,
    window: u64,
    sent: AtomicU64,
    read: AtomicU64,
    pub progress: Notify,
}

struct FarEnd {
    space: Arc<Space>,
    relay: Arc<Relay>,
    near_node: NodeId,
    window: u64,
    received: u64,
    confirmed: u64,
    partial: Vec<u8>,
    heard_at: Instant,
}

/// Both kinds of end on one node.
#[derive(Default)]
pub(crate) struct Bridges {
    near: Mutex<HashMap<u64, Weak<Bridge>>>,
    far: Mutex<HashMap<u64, FarEnd>>,
}

impl Bridge {
    /// To `readers`, who are all on `node`.
    pub fn open(
        space: &Space,
        cluster: &Arc<Cluster>,
        relay: &Relay,
        node: NodeId,
        readers: &[Arc<Peer>],
    ) -> Arc<Self> {
        let bridge = Arc::new(Self {
            id: rand::random(),
            node,
            cluster: cluster.clone(),
            spell: cluster.link.spell(),
            is_addressed: readers.iter().any(|peer| !peer.watches && !peer.party.actor.is_person()),
            // All of it may land in one reader's outbox.
            window: WINDOW_BYTES.min(space.limits.unsent_bytes_per_connection / 2) as u64,
            sent: AtomicU64::new(0),
            read: AtomicU64::new(0),
            progress: Notify::new(),
        });
        let opening = Opening {
            workspace: space.id,
            followed: space.followed.load(Relaxed),
            window: bridge.window,
            stamp: relay.stamp.clone(),
            thread: relay.thread,
            sender: relay.sender.clone(),
            readers: readers.iter().map(|peer| (peer.id, peer.name.clone())).collect(),
        };
        bridge.send(Step::Open(opening), &[]);
        cluster.bridges.near.lock().insert(bridge.id, Arc::downgrade(&bridge));
        bridge
    }

    pub fn pass_on(&self, frames: &[u8], next_seq: u64) {
        let mut parts = frames.chunks(PART_BYTES).peekable();
        while let Some(part) = parts.next() {
            let offset = self.sent.fetch_add(part.len() as u64, Relaxed);
            self.send(Step::Frames { offset, next_seq: parts.peek().is_none().then_some(next_seq) }, part);
        }
    }

    /// Its node is gone, or NATS has been.
    pub fn is_dead(&self) -> bool {
        self.is_cut_off() || self.read.load(Relaxed) == u64::MAX
    }

    pub fn is_cut_off(&self) -> bool {
        self.spell.is_none() || self.spell != self.cluster.link.spell()
    }

    pub fn is_behind(&self) -> bool {
        self.sent.load(Relaxed).saturating_sub(self.read.load(Relaxed)) > self.window
    }

    /// Stops sending. The far end then aborts for its readers.
    pub fn give_up(&self) {
        self.read.store(u64::MAX, Relaxed);
    }

    fn send(&self, step: Step, bytes: &[u8]) {
        if !self.is_dead() {
            self.cluster.send_to(
                self.node,
                &Packet::Stream { bridge: self.id, from: self.cluster.node(), step },
                bytes,
            );
        }
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.send(Step::Ended { offset: self.sent.load(Relaxed) }, &[]);
    }
}

impl Bridges {
    pub fn open_far_end(&self, id: u64, near_node: NodeId, space: Arc<Space>, opening: Opening) {
        let Opening { window, stamp, thread, sender, readers, .. } = opening;
        let peer =
            |(id, name): &(u64, String)| space.room.peers_of(name::owner(name)).into_iter().find(|peer| peer.id == *id);
        if let Ok(relay) = Relay::open_far(&space, id, stamp, thread, sender, readers.iter().filter_map(peer).collect())
        {
            self.far.lock().insert(
                id,
                FarEnd {
                    space,
                    relay,
                    near_node,
                    window,
                    received: 0,
                    confirmed: 0,
                    partial: Vec::new(),
                    heard_at: Instant::now(),
                },
            );
        }
    }

    pub fn receive(&self, cluster: &Arc<Cluster>, id: u64, from: NodeId, step: Step, bytes: Bytes) {
        if let Step::Read { offset } = step {
            let bridge = self.near.lock().get(&id).and_then(Weak::upgrade);
            return bridge.into_iter().for_each(|bridge| {
                bridge.read.fetch_max(offset, Relaxed);
                bridge.progress.notify_waiters();
            });
        }
        let mut ends = self.far.lock();
        let Some(end) = ends.get_mut(&id) else { return };
        end.heard_at = Instant::now();
        match step {
            Step::Frames { offset, next_seq } if offset == end.received => {
                end.take(bytes, next_seq);
                if end.received - end.confirmed >= end.window / CONFIRMS_PER_WINDOW {
                    end.confirmed = end.received;
                    tokio::spawn(confirm(cluster.clone(), end.relay.clone(), id, from, end.received));
                }
            }
            Step::StillOpen => {}
            Step::Ended { offset } if offset == end.received => {
                ends.remove(&id).into_iter().for_each(|end| end.close(None))
            }
            _ => ends.remove(&id).into_iter().for_each(|end| end.close(Some(CUT_OFF))),
        }
    }

    /// To be called every second or so.
    pub fn keep_up(&self, cluster: &Cluster) {
        let mut near = Vec::new();
        self.near.lock().retain(|_, bridge| bridge.upgrade().map(|bridge| near.push(bridge)).is_some());
        near.iter().for_each(|bridge| bridge.send(Step::StillOpen, &[]));
        // A slow reader may take long over one window, and its producer must not take the node for gone.
        for (&bridge, end) in self.far.lock().iter().filter(|(_, end)| end.relay.is_congested()) {
            let packet = Packet::Stream { bridge, from: cluster.node(), step: Step::Read { offset: 0 } };
            cluster.send_to(end.near_node, &packet, &[]);
        }
        let silent: Vec<_> = self.far.lock().extract_if(|_, end| end.heard_at.elapsed() > SILENCE).collect();
        silent.into_iter().for_each(|(_, end)| end.close(Some("the producer's node has gone, or the link to it")));
    }
}

/// Tells the near end how far the quickest reader is, once it has caught up.
async fn confirm(cluster: Arc<Cluster>, relay: Arc<Relay>, bridge: u64, to: NodeId, offset: u64) {
    relay.pace().await;
    cluster.send_to(to, &Packet::Stream { bridge, from: cluster.node(), step: Step::Read { offset } }, &[]);
}

impl FarEnd {
    fn take(&mut self, bytes: Bytes, next_seq: Option<u64>) {
        self.received += bytes.len() as u64;
        match next_seq {
            Some(next_seq) if self.partial.is_empty() => self.relay.pass_on(&bytes, next_seq),
            Some(next_seq) => {
                self.relay.pass_on(&[&*std::mem::take(&mut self.partial), &bytes].concat().into(), next_seq)
            }
            None => self.partial.extend_from_slice(&bytes),
        }
    }

    fn close(self, abort: Option<&str>) {
        self.space.room.relays.close(&self.relay);
        abort.into_iter().for_each(|reason| self.relay.end(FrameType::Abort, reason));
    }
}
