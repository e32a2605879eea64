//! One open stream, and those who read it.

use crate::bus::{Frames, Seat};
use crate::chat::Party;
use crate::space::Space;
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::future::select_all;
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::hash_map::Entry;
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
    thread: ThreadId,
    sender: String,
    readers: Mutex<Readers>,
}

#[derive(Default)]
struct Readers {
    addressed: Vec<Arc<Seat>>,
    watching: Vec<Arc<Seat>>,
    next_seq: u64,
    /// For a run's stream: its frames so far, for a person who comes late.
    told: Option<Vec<Bytes>>,
}

impl Readers {
    /// Those who may slow the producer. A watcher does so only if no one else reads.
    fn pacers(&self) -> impl Iterator<Item = &Arc<Seat>> {
        let seats = if self.addressed.is_empty() { &self.watching } else { &self.addressed };
        seats.iter().filter(|seat| !seat.outbox.is_closed())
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
        producer: Option<&Seat>,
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
        let is_reader = |seat: &Arc<Seat>| producer.is_none_or(|producer| producer.id != seat.id);
        let (mut addressed, mut watching) = (space.room.reached_by(&space.workspace(), route), space.room.watchers());
        let workspace = space.workspace();
        addressed.retain(|seat| is_reader(seat) && !seat.watches && !workspace.is_paused(&seat.party.actor));
        watching.retain(is_reader);
        Self::register(space, &stamp, route.thread, Readers { addressed, watching, ..Readers::default() })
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
        let relay = Self::register(space, &stamp, session, Readers { told: Some(Vec::new()), ..Readers::default() })?;
        space.room.people().iter().for_each(|seat| relay.admit(seat));
        Ok(relay)
    }

    fn register(space: &Space, stamp: &Stamp, thread: ThreadId, readers: Readers) -> Result<Arc<Self>, StreamError> {
        let (id, sender, readers) = (stamp.stream_id.to_owned(), stamp.sender.into(), Mutex::new(readers));
        match space.room.relays.0.lock().entry(id.clone()) {
            Entry::Occupied(_) => Err(StreamError::AlreadyOpen),
            Entry::Vacant(place) => {
                Ok(place.insert(Arc::new(Self { id, stamp: json::write(stamp), thread, sender, readers })).clone())
            }
        }
    }

    fn admit(&self, seat: &Arc<Seat>) {
        let Readers { watching, told: Some(told), .. } = &mut *self.readers.lock() else { return };
        if watching.iter().all(|reader| reader.id != seat.id) {
            told.iter().for_each(|frame| seat.outbox.push(frame.clone()));
            watching.push(seat.clone());
        }
    }

    /// The next frame of a stream of the hub's own.
    pub(super) fn add(&self, frame_type: FrameType, text: &str) {
        let readers = &mut *self.readers.lock();
        let frame = self.frame(frame_type, readers.next_seq, text);
        readers.watching.iter().for_each(|seat| seat.outbox.push(frame.clone()));
        readers.told.iter_mut().for_each(|told| told.push(frame.clone()));
        readers.next_seq += 1;
    }

    /// Shares whole frames with every reader. `next_seq` follows the last of them.
    pub fn pass_on(&self, frames: &Bytes, next_seq: u64) {
        let readers = &mut *self.readers.lock();
        readers.next_seq = next_seq;
        readers.addressed.iter().chain(&readers.watching).for_each(|seat| seat.outbox.push(frames.clone()));
    }

    /// Whether even the quickest reader is behind.
    pub fn is_congested(&self) -> bool {
        let readers = self.readers.lock();
        readers.pacers().next().is_some() && readers.pacers().all(|seat| seat.outbox.is_behind())
    }

    /// Waits until the quickest reader has caught up. Readers that all stand still are closed.
    pub async fn pace(&self) {
        while self.is_congested() {
            let pacers: Vec<Arc<Seat>> = self.readers.lock().pacers().cloned().collect();
            let progress: Vec<_> = pacers.iter().map(|seat| Box::pin(seat.outbox.progress())).collect();
            if !progress.is_empty() && tokio::time::timeout(STALL, select_all(progress)).await.is_err() {
                pacers.iter().for_each(|seat| seat.outbox.close(Close::TOO_SLOW));
            }
        }
    }

    /// Ends the stream for its readers, in the producer's name, unless it has ended.
    pub fn end(&self, frame_type: FrameType, reason: &str) {
        let Readers { addressed, watching, next_seq, .. } = std::mem::take(&mut *self.readers.lock());
        let frame = self.frame(frame_type, next_seq, reason);
        addressed.iter().chain(&watching).for_each(|seat| seat.outbox.push(frame.clone()));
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
    pub fn admit(&self, person: &Arc<Seat>) {
        self.0.lock().values().for_each(|relay| relay.admit(person));
    }

    /// Someone has left a channel. Their streams in it end, and the others' end for them.
    pub fn leave(&self, thread: ThreadId, name: &str) {
        for relay in self.0.lock().values().filter(|relay| relay.thread == thread) {
            if relay.sender == name {
                relay.end(FrameType::Abort, "the producer left the channel");
            }
            let readers = &mut *relay.readers.lock();
            for seat in readers.addressed.extract_if(.., |seat| seat.party.name() == name) {
                seat.outbox.push(relay.frame(FrameType::Abort, readers.next_seq, "you left the channel"));
            }
        }
    }

    /// Frees the id.
    pub(super) fn close(&self, relay: &Relay) {
        self.0.lock().remove(&relay.id);
    }
}
