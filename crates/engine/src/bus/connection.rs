//! One signed-in socket. Its frames take effect, and are answered, in the order sent.

use super::chat::BusChat;
use super::{Seat, queries};
use crate::chat::{acknowledge_mail, acknowledge_seen};
use crate::space::Space;
use crate::streams::Producer;
use std::{sync::Arc, time::Instant};
use synapse_core::bus::{self, Close, Envelope, Fault, Field, Notice, Request};
use synapse_core::{Error, Result, json, text};
use synapse_store::chat::messages;
use synapse_store::{Tx, bus::names};
use tokio::sync::Semaphore;

/// How much one connection may have queued for the writer, counted in frames of up to [`FRAME_WEIGHT`] bytes.
const IN_FLIGHT: u32 = 256;
const FRAME_WEIGHT: usize = 16 << 10;

pub struct Connection {
    space: Arc<Space>,
    seat: Arc<Seat>,
    in_flight: Arc<Semaphore>,
    producer: Producer,
}

impl Connection {
    pub(super) fn new(space: Arc<Space>, seat: Arc<Seat>) -> Self {
        let producer = Producer::new(space.clone(), seat.clone());
        Self { space, seat, in_flight: Arc::new(Semaphore::new(IN_FLIGHT as usize)), producer }
    }

    /// Acts on one frame. It waits when the sender must be slowed. A frame that is refused gets an `error`.
    pub async fn receive(&mut self, frame: &str) {
        let mut about = Fault::default();
        if let Err(error) = self.act(frame, &mut about).await {
            self.settle().await;
            self.seat.refuse(&error, about);
        }
    }

    /// Passes on the stream frames received so far. To be called before waiting for the socket.
    pub fn flush(&mut self) {
        self.producer.flush();
    }

    /// When [`expire`](Self::expire) must be called, if no frame comes before.
    pub fn deadline(&self) -> Option<Instant> {
        self.producer.deadline()
    }

    pub fn expire(&mut self, now: Instant) {
        self.producer.expire(now);
    }

    async fn act(&mut self, frame: &str, about: &mut Fault) -> Result<()> {
        let frame = json::admit(frame, self.space.limits.json_depth)?;
        let envelope = Envelope::parse(&frame)?;
        if envelope.text(Field::Sender)?.is_some_and(|sender| sender != self.seat.name) {
            self.settle().await;
            self.seat.tell(&Notice::NameConflict, "a connection keeps the name that it signed in with");
            self.seat.outbox.close(Close::NAME_SWITCH);
            return Ok(());
        }
        let verb = envelope.text(Field::Type)?.ok_or_else(|| Error::bad_request("the frame has no type"))?;
        // The rare paths are boxed, or their state would be part of every idle connection.
        match &*verb {
            "chat" if envelope.is_stream() => {
                if !self.is_settled() {
                    Box::pin(self.settle()).await;
                }
                self.producer.receive(&envelope).await
            }
            "chat" => Box::pin(self.chat(&envelope, frame.len(), about)).await,
            _ => Box::pin(self.request(&verb, &frame)).await,
        }
    }

    async fn chat(&mut self, envelope: &Envelope<'_>, bytes: usize, about: &mut Fault) -> Result<()> {
        about.client_msg_id = envelope.text(Field::ClientMsgId)?.map(Into::into);
        about.channel = envelope.text(Field::Channel)?.map(Into::into);
        let chat = BusChat::parse(envelope, &self.space.limits)?;
        self.queue(bytes, about.clone(), move |tx, space, seat| chat.store(tx, space, seat)).await
    }

    async fn request(&mut self, verb: &str, frame: &str) -> Result<()> {
        let (space, seat) = (self.space.clone(), self.seat.clone());
        match json::object(frame)? {
            Request::Heartbeat => {
                seat.party.actor.member().into_iter().for_each(|member| space.bells.of(member.id).note_seen());
                Ok(())
            }
            Request::Ack { seq, .. } => {
                self.queue(0, Fault::default(), move |tx, space, seat| ack(tx, space, seat, seq)).await
            }
            Request::WhoRequest => self.answer(move |db| queries::who(db, &space)).await,
            Request::HistoryRequest { limit, history_target, history_client_msg_id } => {
                let wanted = queries::Wanted { limit, target: history_target, client_msg_id: history_client_msg_id };
                self.answer(move |db| queries::history(db, &space, &seat, &wanted)).await
            }
            Request::ResumeRequest { since } => self.answer(move |db| queries::resume(db, &space, &seat, since)).await,
            _ => Err(Error::bad_request(format!("this hub has no verb {:?}", text::shortened(verb, 64)))),
        }
    }

    /// Queues a change without waiting for it, so that one connection's frames can share a sync.
    async fn queue(
        &mut self,
        bytes: usize,
        about: Fault,
        mut work: impl FnMut(&mut Tx, &Arc<Space>, &Arc<Seat>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.flush();
        let weight = IN_FLIGHT.min(1 + (bytes / FRAME_WEIGHT) as u32);
        let place = self.in_flight.clone().acquire_many_owned(weight).await.map_err(Error::bug)?;
        let (space, seat, asker) = (self.space.clone(), self.seat.clone(), self.seat.clone());
        let allowed = move |tx: &mut Tx| match seat.check(&tx.workspace()) {
            Ok(()) => work(tx, &space, &seat),
            Err(_) => Err(Error::unauthenticated("this credential has been revoked")),
        };
        self.space.store.submit(self.space.id, allowed, move |outcome| {
            if let Err(error) = outcome {
                asker.refuse(&error, about);
            }
            drop(place);
        });
        Ok(())
    }

    /// Answers a question, after all that the connection sent before.
    async fn answer(&mut self, ask: impl FnOnce(&synapse_store::Db) -> Result<Notice> + Send + 'static) -> Result<()> {
        self.settle().await;
        self.seat.outbox.room().await;
        self.seat.tell(&self.space.store.read(ask).await?, "");
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.in_flight.available_permits() == IN_FLIGHT as usize
    }

    /// Waits until all earlier frames have taken effect.
    pub async fn settle(&mut self) {
        self.flush();
        drop(self.in_flight.acquire_many(IN_FLIGHT).await);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.producer.abort_all("the producer disconnected");
        let (space, name) = (&self.space, self.seat.name.clone());
        space.room.leave(&self.seat, || drop(space.store.write(space.id, move |tx| names::leave(tx, &name))));
    }
}

/// A sidecar only wakes its owner, so its `ack` settles the mailbox and leaves the message unread for poll.
fn ack(tx: &mut Tx, space: &Arc<Space>, seat: &Seat, seq: u64) -> Result<()> {
    let id = bus::message_at(seq);
    match messages::sender(tx, id)? {
        Some(sender) if sender != seat.party.name() && seat.is_sidecar() => {
            acknowledge_mail(tx, space, &seat.party, &[id])
        }
        Some(sender) if sender != seat.party.name() => acknowledge_seen(tx, space, &seat.party, &[id]),
        _ => Ok(()),
    }
}
