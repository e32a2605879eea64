//! One open stream, and those who read it.

use super::bridge::Bridge;
use crate::bus::{Frames, Peer};
use crate::chat::Party;
use crate::space::Space;
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::{FutureExt, future::select_all};
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::{BTreeMap, hash_map::Entry};
use std::{sync::Arc, time::Duration};
use synapse_core::bus::{Close, FrameWriter};
use synapse_core::chat::{Role, Route, ThreadKind};
use synapse_core::stream::{FrameType, StreamError};
use synapse_core::{MessageId, ThreadId, Timestamp, json, name};

/// A reader that holds up its producer is closed after this long without reading anything.
const STALL: Duration = Duration::from_secs(5);

/// A workspace's open streams. Consumers tell streams apart by id alone, so no two may share one.
#[derive(Default)]
pub(crate) struct Relays(Mutex<HashMap<String, Arc<Relay>>>);

pub(crate) struct Relay {
    pub id: String,
    /// The fields that the hub decides, as a JSON object. Every frame gets them.
    pub stamp: String,
    pub(super) thread: ThreadId,
    pub(super) sender: String,
    readers: Mutex<Readers>,
}

#[derive(Default)]
struct Readers {
    addressed: Vec<Arc<Peer>>,
    watching: Vec<Arc<Peer>>,
    /// To the readers on other nodes.
    bridges: Vec<Arc<Bridge>>,
    next_seq: u64,
    /// For a run's stream: its frames so far, for a person who comes late.
    told: Option<Vec<Bytes>>,
}

impl Readers {
    /// Those who may slow the producer. A watcher does so only if no one else reads.
    fn pacers(&self) -> impl Iterator<Item = &Arc<Peer>> {
        let peers = if self.addressed.is_empty() { &self.watching } else { &self.addressed };
        peers.iter().filter(|peer| !peer.outbox.is_closed() && !peer.is_visitor())
    }

    fn far_pacers(&self) -> impl Iterator<Item = &Arc<Bridge>> {
        self.bridges.iter().filter(|bridge| bridge.is_addressed && !bridge.is_dead())
    }

    fn send(&mut self, frames: &Bytes, next_seq: u64) {
        self.next_seq = next_seq;
        self.addressed.iter().chain(&self.watching).for_each(|peer| peer.outbox.push(frames.clone()));
        self.bridges.iter().for_each(|bridge| bridge.pass_on(frames, next_seq));
    }
}

#[derive(Serialize)]
struct Stamp<'a> {
    sender: &'a str,
    target: &'a str,
    kind: &'static str,
    stream_id: &'a str,
    hub_id: &'a str,
    role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thread_id: Option<ThreadId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply_to_id: Option<MessageId>,
}

impl Relay {
    /// Its readers are those whom the route reaches now, but for the `producer`'s own connection.
    pub fn open(
        space: &Space,
        id: &str,
        sender: &Party,
        producer: Option<&Peer>,
        route: &Route,
        reply_to_id: Option<MessageId>,
    ) -> Result<Arc<Self>, StreamError> {
        let stamp = Stamp {
            sender: sender.name(),
            target: route.target.as_deref().unwrap_or(name::ALL),
            kind: "stream",
            stream_id: id,
            hub_id: &space.hub_id,
            role: sender.actor.role(),
            channel: route.channel.as_deref(),
            thread_id: (route.kind != ThreadKind::Main).then_some(route.thread),
            reply_to_id,
        };
        let is_reader = |peer: &Arc<Peer>| producer.is_none_or(|producer| producer.id != peer.id);
        let (mut addressed, mut watching) = (space.room.reached_by(&space.workspace(), route), space.room.watchers());
        let workspace = space.workspace();
        addressed.retain(|peer| is_reader(peer) && !peer.watches && !workspace.is_paused(&peer.party.actor));
        watching.retain(is_reader);
        let mut by_node = BTreeMap::<_, Vec<_>>::new();
        for peer in addressed.iter().chain(&watching) {
            peer.elsewhere.into_iter().for_each(|node| by_node.entry(node).or_default().push(peer.clone()));
        }
        let relay =
            Self::of(&stamp, route.thread, Readers { addressed, watching, ..Readers::default() }).register(space)?;
        if let Some(cluster) = &space.cluster {
            let bridges = by_node.into_iter().map(|(node, peers)| Bridge::open(space, cluster, &relay, node, &peers));
            relay.readers.lock().bridges = bridges.collect();
        }
        Ok(relay)
    }

    /// The far end of another node's stream.
    pub(super) fn open_far(
        space: &Space,
        bridge: u64,
        stamp: String,
        thread: ThreadId,
        sender: String,
        peers: Vec<Arc<Peer>>,
    ) -> Result<Arc<Self>, StreamError> {
        let (watching, addressed) = peers.into_iter().partition(|peer| peer.watches);
        // No stream's own id has a NUL in it.
        Self {
            id: format!("\0{bridge}"),
            stamp,
            thread,
            sender,
            readers: Mutex::new(Readers { addressed, watching, ..Readers::default() }),
        }
        .register(space)
    }

    /// A stream of the hub's own in a session. Every person reads it from the start, whenever they come.
    pub(super) fn open_for_people(
        space: &Space,
        id: &str,
        profile: &str,
        session: ThreadId,
        request: MessageId,
    ) -> Result<Arc<Self>, StreamError> {
        let stamp = Stamp {
            sender: profile,
            target: name::ALL,
            kind: "stream",
            stream_id: id,
            hub_id: &space.hub_id,
            role: Role::Agent,
            channel: None,
            thread_id: Some(session),
            reply_to_id: Some(request),
        };
        let relay =
            Self::of(&stamp, session, Readers { told: Some(Vec::new()), ..Readers::default() }).register(space)?;
        space.room.people().iter().for_each(|peer| relay.admit(space, peer));
        Ok(relay)
    }

    fn of(stamp: &Stamp, thread: ThreadId, readers: Readers) -> Self {
        Self {
            id: stamp.stream_id.into(),
            stamp: json::write(stamp),
            thread,
            sender: stamp.sender.into(),
            readers: Mutex::new(readers),
        }
    }

    fn register(self, space: &Space) -> Result<Arc<Self>, StreamError> {
        match space.room.relays.0.lock().entry(self.id.clone()) {
            Entry::Occupied(_) => Err(StreamError::AlreadyOpen),
            Entry::Vacant(place) => Ok(place.insert(Arc::new(self)).clone()),
        }
    }

    fn admit(&self, space: &Space, peer: &Arc<Peer>) {
        let Readers { watching, bridges, told: Some(told), .. } = &mut *self.readers.lock() else { return };
        if watching.iter().any(|reader| reader.id == peer.id) {
            return;
        }
        watching.push(peer.clone());
        told.iter().for_each(|frame| peer.outbox.push(frame.clone()));
        if let Some((node, cluster)) = peer.elsewhere.zip(space.cluster.as_ref()) {
            let bridge = Bridge::open(space, cluster, self, node, std::slice::from_ref(peer));
            bridge.pass_on(&told.concat(), told.len() as u64);
            bridges.push(bridge);
        }
    }

    /// The next frame of a stream of the hub's own.
    pub(super) fn add(&self, frame_type: FrameType, text: &str) {
        let readers = &mut *self.readers.lock();
        let frame = self.frame(frame_type, readers.next_seq, text);
        readers.send(&frame, readers.next_seq + 1);
        readers.told.iter_mut().for_each(|told| told.push(frame.clone()));
    }

    /// Shares whole frames with every reader. `next_seq` follows the last of them.
    pub fn pass_on(&self, frames: &Bytes, next_seq: u64) {
        self.readers.lock().send(frames, next_seq);
    }

    /// Whether an agent that it is for can no longer be reached.
    pub(super) fn is_cut_off(&self) -> bool {
        self.readers.lock().bridges.iter().any(|bridge| bridge.is_addressed && bridge.is_cut_off())
    }

    /// Whether even the quickest reader is behind.
    pub fn is_congested(&self) -> bool {
        let readers = self.readers.lock();
        let mut behind = readers
            .pacers()
            .map(|peer| peer.outbox.is_behind())
            .chain(readers.far_pacers().map(|bridge| bridge.is_behind()))
            .peekable();
        behind.peek().is_some() && behind.all(|is_behind| is_behind)
    }

    /// Waits until the quickest reader has caught up. Readers that all stand still are closed.
    pub async fn pace(&self) {
        loop {
            let (near, far): (Vec<_>, Vec<_>) = {
                let readers = self.readers.lock();
                (readers.pacers().cloned().collect(), readers.far_pacers().cloned().collect())
            };
            let mut progress: Vec<_> = far.iter().map(|bridge| bridge.progress.notified().boxed()).collect();
            progress.extend(near.iter().map(|peer| peer.outbox.progress().boxed()));
            if progress.is_empty() || !self.is_congested() {
                return;
            }
            // A far node closes its own readers first.
            let patience = if far.is_empty() { STALL } else { 2 * STALL };
            if tokio::time::timeout(patience, select_all(progress)).await.is_err() {
                near.iter().for_each(|peer| peer.outbox.close(Close::TOO_SLOW));
                far.iter().for_each(|bridge| bridge.give_up());
            }
        }
    }

    /// Ends the stream for its readers, in the producer's name, unless it has ended.
    pub fn end(&self, frame_type: FrameType, reason: &str) {
        let mut readers = std::mem::take(&mut *self.readers.lock());
        // Another node's stream that broke off before its first frame has not begun for anyone.
        if readers.next_seq > 0 {
            readers.send(&self.frame(frame_type, readers.next_seq, reason), readers.next_seq + 1);
        }
    }

    fn frame(&self, frame_type: FrameType, seq: u64, text: &str) -> Bytes {
        Frames::text(|out| {
            let mut frame = FrameWriter::chat(out);
            frame.splice(&self.stamp).field("timestamp", &Timestamp::now().seconds()).field("payload", text);
            frame.field("seq", &seq).field("frame_type", &frame_type).field("text", text).end();
        })
    }
}

impl Relays {
    /// Lets a person who has just come read the runs that are under way.
    pub fn admit(&self, space: &Space, person: &Arc<Peer>) {
        self.0.lock().values().for_each(|relay| relay.admit(space, person));
    }

    /// Someone has left a channel. Their streams in it end, and the others' end for them.
    pub fn leave(&self, thread: ThreadId, name: &str) {
        for relay in self.0.lock().values().filter(|relay| relay.thread == thread) {
            if relay.sender == name {
                relay.end(FrameType::Abort, "the producer left the channel");
            }
            let readers = &mut *relay.readers.lock();
            for peer in readers.addressed.extract_if(.., |peer| peer.party.name() == name) {
                peer.outbox.push(relay.frame(FrameType::Abort, readers.next_seq, "you left the channel"));
            }
        }
    }

    /// Frees the id.
    pub(super) fn close(&self, relay: &Relay) {
        self.0.lock().remove(&relay.id);
    }
}
