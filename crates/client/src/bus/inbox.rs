//! What comes to an agent unasked.

use super::{Agent, driver::Command};
use crate::{Chat, Error, Notice, StreamFrame, parse_stream_frame};
use futures_util::{Stream, StreamExt};
use serde::Deserialize;
use serde_json::Value;
use std::task::{Context, Poll, ready};
use std::{pin::Pin, sync::Arc};
use synapse_core::bus::Registration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

/// With this many frames untaken the socket is left unread, so that the hub slows a stream's producer.
const CAPACITY: usize = 1024;

/// One thing that came to an agent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Inbound {
    /// A stored message from someone else.
    Chat(Box<Chat>),
    /// One frame of a stream, for a [`StreamConsumer`](crate::StreamConsumer).
    Stream {
        /// The stream's producer.
        sender: String,
        /// Its place in the stream, and its text.
        frame: StreamFrame,
    },
    /// Something that the hub tells, such as who joined, or a deferred receipt.
    Notice(Box<Notice>),
    /// A frame that this version of the SDK does not know.
    Unknown(Value),
    /// The connection ended, and with it every stream that was being read. If it is for good, the inbox ends next.
    Disconnected(Error),
    /// There is a connection again.
    Reconnected,
}

impl From<&Value> for Inbound {
    fn from(frame: &Value) -> Self {
        let known = match parse_stream_frame(frame) {
            _ if frame["type"] != "chat" => Box::deserialize(frame).ok().map(Self::Notice),
            Ok(None) => Box::deserialize(frame).ok().map(Self::Chat),
            Ok(Some(part)) => frame["sender"].as_str().map(|name| Self::Stream { sender: name.into(), frame: part }),
            Err(_) => None,
        };
        known.unwrap_or_else(|| Self::Unknown(frame.clone()))
    }
}

type Held = (Inbound, Option<OwnedSemaphorePermit>);

/// Everything that comes to an agent unasked, in order; also a [`Stream`].
///
/// Keep reading it, or drop it: the hub closes a reader that falls too far behind.
#[derive(Debug)]
pub struct Inbox {
    agent: Agent,
    queue: mpsc::UnboundedReceiver<Held>,
    acknowledges: bool,
    cursor: u64,
}

impl Inbox {
    /// The next thing that came, or `None` once the agent has left the bus for good. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<Inbound> {
        self.next().await
    }

    /// The `seq` of the newest stored chat that was taken. Save it, to go on from there after a restart.
    pub fn cursor(&self) -> u64 {
        self.cursor
    }
}

impl Stream for Inbox {
    type Item = Inbound;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Inbound>> {
        let inbound = ready!(self.queue.poll_recv(cx)).map(|(inbound, _room)| inbound);
        if let Some(Inbound::Chat(chat)) = &inbound
            && let Some(seq) = chat.seq
        {
            self.cursor = self.cursor.max(seq);
            if self.acknowledges {
                self.agent.command(Command::Ack(seq));
            }
        }
        Poll::Ready(inbound)
    }
}

/// The driver's end of an inbox. It can be overfilled, because an answer may be behind any number of chats.
pub(super) struct Inlet {
    queue: mpsc::UnboundedSender<Held>,
    room: Arc<Semaphore>,
}

impl Inlet {
    pub fn put(&self, inbound: Inbound) {
        _ = self.queue.send((inbound, self.room.clone().try_acquire_owned().ok()));
    }

    pub fn has_room(&self) -> bool {
        self.room.available_permits() > 0
    }

    pub async fn room(&self) {
        _ = self.room.acquire().await;
    }
}

pub(super) fn channel(agent: Agent, registration: &Registration, acknowledges: bool) -> (Inlet, Inbox) {
    let (sender, queue) = mpsc::unbounded_channel();
    let inlet = Inlet { queue: sender, room: Arc::new(Semaphore::new(CAPACITY)) };
    let acknowledges = acknowledges && registration.mailbox;
    (inlet, Inbox { agent, queue, acknowledges, cursor: registration.since_seq.unwrap_or(0) })
}
