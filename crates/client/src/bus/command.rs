//! What an agent's handles ask of its driver.

use super::pending::Pending;
use crate::Error;
use bytes::Bytes;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, SetOnce};

/// Set when a stream can go no further. Its frames are then no longer written.
pub(super) type StreamFailure = Arc<SetOnce<Error>>;

pub(super) enum Command {
    Ask(Pending),
    /// Nothing may come between the two.
    Change {
        request: Pending,
        barrier: Pending,
    },
    Ack(u64),
    OpenStream(String, StreamFailure),
    StreamFrame(Unwritten, StreamFailure),
}

/// A frame, and its place in the window that slows a fast stream.
pub(super) type Unwritten = (Bytes, Option<OwnedSemaphorePermit>);
