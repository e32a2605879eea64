//! What comes to an agent unasked, and the queue in which it waits.

use crate::{Chat, Error, Notice, StreamFrame, parse_stream_frame};
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;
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

pub(super) type Held = (Inbound, Option<OwnedSemaphorePermit>);

/// The driver's end of an inbox. It can be overfilled, because an answer may be behind any number of chats.
pub(super) struct Inlet {
    queue: mpsc::UnboundedSender<Held>,
    room: Arc<Semaphore>,
}

impl Inlet {
    /// With the end that the inbox reads.
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Held>) {
        let (queue, outlet) = mpsc::unbounded_channel();
        (Self { queue, room: Arc::new(Semaphore::new(CAPACITY)) }, outlet)
    }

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
