//! One signed-in socket. Its frames take effect, and are answered, in the order sent.

use super::chat::BusChat;
use super::pipeline::Pipeline;
use super::{Peer, verbs, visitors};
use crate::space::Space;
use crate::streams::Producer;
use std::{sync::Arc, time::Instant};
use synapse_core::bus::{Close, Envelope, Fault, Field, Notice};
use synapse_core::{Error, Result, json};

pub struct Connection {
    line: Pipeline,
    producer: Producer,
}

impl Connection {
    pub(super) fn new(space: Arc<Space>, peer: Arc<Peer>) -> Self {
        Self { producer: Producer::new(space.clone(), peer.clone()), line: Pipeline::new(space, peer) }
    }

    /// Acts on one frame. It waits when the sender must be slowed. A frame that is refused gets an `error`.
    pub async fn receive(&mut self, frame: &str) {
        if let Err(error) = self.act(frame).await {
            self.settle().await;
            self.line.peer.refuse(&error, Fault::about(frame));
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

    /// Waits until all earlier frames have taken effect.
    pub async fn settle(&mut self) {
        self.flush();
        self.line.settle().await;
    }

    async fn act(&mut self, frame: &str) -> Result<()> {
        let frame = json::admit(frame, self.line.space.limits.json_depth)?;
        let envelope = Envelope::parse(&frame)?;
        if envelope.text(Field::Sender)?.is_some_and(|sender| sender != self.line.peer.name) {
            self.settle().await;
            self.line.peer.tell(&Notice::NameConflict, "a connection keeps the name that it signed in with");
            self.line.peer.outbox.close(Close::NAME_SWITCH);
            return Ok(());
        }
        let verb = envelope.text(Field::Type)?.ok_or_else(|| Error::bad_request("the frame has no type"))?;
        // The rare paths are boxed, or their state would be part of every idle connection.
        if verb == "chat" && envelope.is_stream() {
            if !self.line.is_settled() {
                Box::pin(self.settle()).await;
            }
            return self.producer.receive(&envelope).await;
        }
        self.flush();
        match &*verb {
            "chat" => Box::pin(chat(&self.line, &envelope, frame.len())).await,
            _ => Box::pin(verbs::act(&self.line, &verb, &frame)).await,
        }
    }
}

async fn chat(line: &Pipeline, envelope: &Envelope<'_>, bytes: usize) -> Result<()> {
    let about = Fault {
        client_msg_id: envelope.text(Field::ClientMsgId)?.map(Into::into),
        channel: envelope.text(Field::Channel)?.map(Into::into),
        ..Fault::default()
    };
    let chat = BusChat::parse(envelope, &line.space.limits)?;
    line.change(bytes, move |tx, space, peer| chat.store(tx, space, peer), |peer, error| peer.refuse(&error, about))
        .await
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.producer.abort_all("the producer disconnected");
        let Pipeline { space, peer, .. } = &self.line;
        space.room.leave(peer, |was_last| visitors::record_departure(space, peer, was_last));
    }
}
