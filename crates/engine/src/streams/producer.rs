//! The streams that one connection writes, each held to its order and bounds.

use super::{bridge::CUT_OFF, drafts::Pen, relay::Relay};
use crate::bus::{BusChat, Frames, Peer, address_of};
use crate::errands;
use crate::space::Space;
use std::collections::VecDeque;
use std::{sync::Arc, time::Instant};
use synapse_core::bus::{Envelope, Fault, Field, Notice};
use synapse_core::stream::{FrameType, StreamError, StreamState};
use synapse_core::{Error, Result, Timestamp};

/// Frames that arrive together are passed on together, up to about this size.
const RUN_BYTES: usize = 64 << 10;
const ID_BYTES: usize = 256;

pub(crate) struct Producer {
    space: Arc<Space>,
    peer: Arc<Peer>,
    open: Vec<Open>,
    /// Streams that the hub ended. Their producer has had its one `error`, so what it still sends is dropped.
    failed: VecDeque<String>,
    run: Run,
    /// The stream whose readers must catch up before more is read.
    congested: Option<Arc<Relay>>,
}

struct Open {
    relay: Arc<Relay>,
    state: StreamState,
    /// The message that `done` will store.
    kept: Option<Box<BusChat>>,
    /// If it answers an errand.
    pen: Option<Pen>,
}

/// Frames of one stream that are checked and not yet passed on.
#[derive(Default)]
struct Run {
    relay: Option<Arc<Relay>>,
    frames: Frames,
    next_seq: u64,
    /// As JSON.
    timestamp: String,
}

/// What ends a stream early.
struct Breach {
    code: &'static str,
    reason: String,
}

impl From<StreamError> for Breach {
    fn from(error: StreamError) -> Self {
        Self { code: error.code(), reason: error.to_string() }
    }
}

impl From<Error> for Breach {
    fn from(error: Error) -> Self {
        Self { code: error.code.as_str(), reason: error.detail }
    }
}

fn malformed(error: Error) -> Breach {
    StreamError::Malformed(error.detail).into()
}

impl Producer {
    pub fn new(space: Arc<Space>, peer: Arc<Peer>) -> Self {
        Self { space, peer, open: Vec::new(), failed: VecDeque::new(), run: Run::default(), congested: None }
    }

    pub async fn receive(&mut self, envelope: &Envelope<'_>) -> Result<()> {
        if let Some(relay) = self.congested.take() {
            Box::pin(relay.pace()).await;
        }
        let id = envelope.text(Field::StreamId)?.filter(|id| (1..=ID_BYTES).contains(&id.len()));
        let id = id
            .ok_or_else(|| Error::bad_request(format!("a stream frame needs a stream_id of up to {ID_BYTES} bytes")))?;
        let outcome = match self.open.iter().position(|open| open.relay.id == id) {
            Some(index) => match self.accept(index, envelope) {
                Ok(frame_type) if frame_type.ends_the_stream() => Box::pin(self.finish(index)).await,
                outcome => outcome.map(drop),
            },
            None if envelope.raw(Field::FrameType) == Some("\"open\"") => Box::pin(self.begin(&id, envelope)).await,
            None if self.failed.iter().any(|failed| *failed == id) => Ok(()),
            None => Err(StreamError::NotOpen.into()),
        };
        if let Err(breach) = outcome {
            self.fail(&id, breach);
        }
        Ok(())
    }

    async fn begin(&mut self, id: &str, envelope: &Envelope<'_>) -> Result<(), Breach> {
        let (space, peer) = (self.space.clone(), self.peer.clone());
        let limits = &space.limits;
        if self.open.len() >= limits.streams_per_connection {
            return Err(StreamError::TooManyStreams(limits.streams_per_connection).into());
        }
        let (keeps, mut ceiling) = (envelope.is_set(Field::Keep), limits.stream_ceiling());
        if keeps {
            ceiling.max_total_bytes = ceiling.max_total_bytes.min(limits.content_bytes);
        }
        let mut bounds = ceiling.narrowed(envelope.value(Field::Bounds).map_err(malformed)?.unwrap_or_default())?;
        StreamState::new(bounds).accept(FrameType::Open, seq_of(envelope)?, 0, Instant::now())?;
        let (address, mut metadata) = (address_of(envelope)?, envelope.metadata()?.unwrap_or_default());
        space.catch_up().await?;
        let (route, errand) = match address.plain_route(&space.workspace(), &peer.party) {
            Some(route) => (route?, None),
            None => {
                self.flush();
                let (workspace, sender, address) = (space.workspace(), peer.party.clone(), address.clone());
                let resolved = space.store.read(move |db| match address.resolve(db, &workspace, &sender)? {
                    (route, Some(quoted)) if errands::is_awaited(db, &workspace, &quoted, &sender.actor, &route)? => {
                        Ok((route, Some(quoted.message.id)))
                    }
                    (route, _) => Ok((route, None)),
                });
                resolved.await?
            }
        };
        let relay = Relay::open(&space, id, &peer.party, Some(&peer), &route, address.reply_to_id)?;
        // An errand's answer is always kept: its caller may come for it later.
        let kept = (keeps || errand.is_some()).then(|| {
            bounds.max_total_bytes = bounds.max_total_bytes.min(limits.content_bytes);
            metadata.insert("stream_id".into(), id.into());
            Box::new(BusChat::new(address, String::new(), metadata))
        });
        self.failed.retain(|failed| failed != id);
        let pen = errand.map(|request| space.drafts.begin(request));
        self.open.push(Open { relay, state: StreamState::new(bounds), kept, pen });
        self.accept(self.open.len() - 1, envelope).map(drop)
    }

    /// Checks a frame, and adds it to the run.
    fn accept(&mut self, index: usize, envelope: &Envelope) -> Result<FrameType, Breach> {
        let frame_type =
            envelope.text(Field::FrameType).map_err(malformed)?.and_then(|word| FrameType::from_word(&word));
        let frame_type =
            frame_type.ok_or_else(|| StreamError::Malformed("frame_type is open, chunk, done or abort".into()))?;
        let (text, payload) = envelope.stream_texts().map_err(malformed)?;
        let metadata = envelope.metadata()?;
        let relay = &self.open[index].relay;
        if !self.run.relay.as_ref().is_some_and(|running| Arc::ptr_eq(running, relay)) {
            if relay.is_cut_off() {
                return Err(Breach { code: "stream_cut_off", reason: CUT_OFF.into() });
            }
            let relay = relay.clone();
            self.flush();
            (self.run.relay, self.run.timestamp) = (Some(relay), Timestamp::now().seconds().to_string());
        }
        let (Open { relay, state, kept, pen }, run) = (&mut self.open[index], &mut self.run);
        state.accept(frame_type, seq_of(envelope)?, text.len().max(payload.len()), Instant::now())?;
        match (frame_type, kept) {
            (FrameType::Chunk, Some(kept)) => {
                kept.content.push_str(&text);
                pen.iter().for_each(|pen| pen.write(&text));
            }
            // Its readers learn that it is done only once it is stored.
            (FrameType::Done, Some(_)) => return Ok(frame_type),
            _ => {}
        }
        run.frames.add_text(|out| envelope.relay(&relay.stamp, &run.timestamp, metadata, out));
        run.next_seq = state.next_seq();
        if run.frames.len() >= RUN_BYTES {
            self.flush();
        }
        Ok(frame_type)
    }

    async fn finish(&mut self, index: usize) -> Result<(), Breach> {
        self.flush();
        let open = &mut self.open[index];
        if let Some(chat) = open.kept.take().filter(|_| !open.state.is_aborted()) {
            let (space, peer, relay) = (self.space.clone(), self.peer.clone(), open.relay.clone());
            let stored = self.space.store.write(self.space.id, move |tx| {
                let relay = relay.clone();
                tx.on_commit(move || relay.end(FrameType::Done, ""));
                chat.store(tx, &space, &peer)
            });
            stored.await?;
        }
        self.space.room.relays.close(&self.open.swap_remove(index).relay);
        Ok(())
    }

    /// Readers get one `abort`, and the producer one `error`.
    fn fail(&mut self, id: &str, Breach { code, reason }: Breach) {
        self.abort_where(|open| open.relay.id == id, &reason);
        if self.failed.len() >= 2 * self.space.limits.streams_per_connection {
            self.failed.pop_front();
        }
        self.failed.push_back(id.into());
        let fault = Fault { error_code: code.into(), stream_id: Some(id.into()), ..Fault::default() };
        self.peer.tell(&Notice::Error(fault), &reason);
    }

    pub fn abort_all(&mut self, reason: &str) {
        self.abort_where(|_| true, reason);
    }

    fn abort_where(&mut self, is_ended: impl Fn(&Open) -> bool, reason: &str) {
        self.flush();
        for open in self.open.extract_if(.., |open| is_ended(open)) {
            open.relay.end(FrameType::Abort, reason);
            self.space.room.relays.close(&open.relay);
        }
    }

    pub fn flush(&mut self) {
        if let Some(relay) = self.run.relay.take().filter(|_| self.run.frames.len() > 0) {
            relay.pass_on(&self.run.frames.take(), self.run.next_seq);
            if relay.is_congested() {
                self.congested = Some(relay);
            }
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.open.iter().filter_map(|open| open.state.deadline()).min()
    }

    pub fn expire(&mut self, now: Instant) {
        let overdue = |open: &Open| Some((open.relay.id.clone(), open.state.check_time(now).err()?));
        while let Some((id, error)) = self.open.iter().find_map(overdue) {
            self.fail(&id, error.into());
        }
    }
}

fn seq_of(envelope: &Envelope) -> Result<u64, StreamError> {
    let seq = envelope.raw(Field::Seq).and_then(|seq| seq.parse().ok());
    seq.ok_or_else(|| StreamError::Malformed("seq is a whole number, from 0".into()))
}
