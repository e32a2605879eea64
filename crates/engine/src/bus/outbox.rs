//! One connection's bounded queue of frames.

use super::Frames;
use bytes::Bytes;
use futures_util::task::AtomicWaker;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::Poll;
use std::{future::poll_fn, sync::Arc};
use synapse_core::{Limits, bus::Close};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

/// With more than this unsent, a reader is behind, and whoever can wait for it does.
const BEHIND_BYTES: usize = 1 << 20;
/// About the most that the socket's writer is given at once. What it holds cannot be dropped.
const WRITE_BYTES: usize = 256 << 10;
const WRITE_PARTS: usize = 256;

/// What all connections may take together.
pub(crate) struct Budget {
    connections: Arc<Semaphore>,
    unsent: AtomicUsize,
    most_unsent: usize,
    most_unsent_each: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self {
            connections: Arc::new(Semaphore::new(limits.connections)),
            unsent: AtomicUsize::new(0),
            most_unsent: limits.unsent_bytes,
            most_unsent_each: limits.unsent_bytes_per_connection,
        }
    }

    /// How many more connections it allows, and the bytes that are unsent.
    pub fn usage(&self) -> (usize, usize) {
        (self.connections.available_permits(), self.unsent.load(Relaxed))
    }
}

pub struct Outbox {
    queue: Mutex<Queue>,
    writer: AtomicWaker,
    /// Notified when frames were sent, and on closing.
    drained: Notify,
    closed: Notify,
    budget: Arc<Budget>,
    is_void: bool,
    _place: Option<OwnedSemaphorePermit>,
}

#[derive(Default)]
struct Queue {
    ready: VecDeque<Bytes>,
    /// Live frames wait here until the greeting is complete.
    held: Option<Vec<Bytes>>,
    held_bytes: usize,
    /// All that is queued or being written.
    unsent: usize,
    is_closed: bool,
}

impl Outbox {
    /// When the hub is full, it is closed from the start.
    pub(crate) fn new(budget: &Arc<Budget>) -> Self {
        let outbox = Self::with_place(budget, budget.connections.clone().try_acquire_owned().ok());
        if outbox._place.is_none() {
            outbox.close(Close::FULL);
        }
        outbox
    }

    /// For a connection on another node, which sends it its frames itself. Whatever is pushed here is dropped.
    pub(super) fn void(budget: &Arc<Budget>) -> Self {
        let mut outbox = Self::with_place(budget, None);
        outbox.is_void = true;
        outbox
    }

    fn with_place(budget: &Arc<Budget>, place: Option<OwnedSemaphorePermit>) -> Self {
        Self {
            queue: Mutex::new(Queue { held: Some(Vec::new()), ..Queue::default() }),
            writer: AtomicWaker::new(),
            drained: Notify::new(),
            closed: Notify::new(),
            budget: budget.clone(),
            is_void: false,
            _place: place,
        }
    }

    /// Never waits. A reader that is too far behind is closed, so it never sees a gap.
    pub(crate) fn push(&self, frames: Bytes) {
        self.add(frames, |queue, frames| match &mut queue.held {
            Some(held) => {
                queue.held_bytes += frames.len();
                held.push(frames);
            }
            None => queue.ready.push_back(frames),
        });
    }

    /// Part of the greeting, which comes before whatever was pushed.
    pub(super) fn greet(&self, frames: Bytes) {
        self.add(frames, |queue, frames| queue.ready.push_back(frames));
    }

    /// A ping or a pong, which does not wait behind a backlog.
    pub fn interject(&self, frame: Bytes) {
        self.add(frame, |queue, frame| queue.ready.push_front(frame));
    }

    pub(super) fn end_greeting(&self) {
        let queue = &mut *self.queue.lock();
        queue.ready.extend(queue.held.take().into_iter().flatten());
        queue.held_bytes = 0;
        self.writer.wake();
    }

    fn add(&self, frames: Bytes, put: impl FnOnce(&mut Queue, Bytes)) {
        let (mut queue, budget) = (self.queue.lock(), &self.budget);
        if queue.is_closed || self.is_void {
            return;
        }
        let is_hub_full = queue.unsent > WRITE_BYTES && budget.unsent.load(Relaxed) > budget.most_unsent;
        if queue.unsent > budget.most_unsent_each || is_hub_full {
            drop(queue);
            return self.close(Close::TOO_SLOW);
        }
        budget.unsent.fetch_add(frames.len(), Relaxed);
        queue.unsent += frames.len();
        let was_empty = queue.ready.is_empty();
        put(&mut queue, frames);
        drop(queue);
        if was_empty {
            self.writer.wake();
        }
    }

    /// The close frame follows what is ready. Frames that were waiting for the greeting are dropped, since a part
    /// of the greeting would be missing before them; for a slow reader, all are. The first reason holds.
    pub fn close(&self, close: Close) {
        let queue = &mut *self.queue.lock();
        if std::mem::replace(&mut queue.is_closed, true) {
            return;
        }
        let given_up = if close == Close::TOO_SLOW { std::mem::take(&mut queue.ready) } else { VecDeque::new() };
        let dropped = given_up.iter().map(Bytes::len).sum::<usize>() + std::mem::take(&mut queue.held_bytes);
        (queue.held, queue.unsent) = (None, queue.unsent - dropped);
        self.budget.unsent.fetch_sub(dropped, Relaxed);
        let frame = Frames::close(close);
        self.budget.unsent.fetch_add(frame.len(), Relaxed);
        queue.unsent += frame.len();
        queue.ready.push_back(frame);
        self.writer.wake();
        self.drained.notify_waiters();
        self.closed.notify_waiters();
    }

    pub fn is_closed(&self) -> bool {
        self.queue.lock().is_closed
    }

    pub async fn closed(&self) {
        let closed = self.closed.notified();
        if !self.is_closed() {
            closed.await;
        }
    }

    /// For the socket's writer: the next frames, or none once the close frame has been taken.
    pub async fn next(&self) -> Vec<Bytes> {
        poll_fn(|cx| {
            self.writer.register(cx.waker());
            let mut queue = self.queue.lock();
            if queue.ready.is_empty() && !queue.is_closed {
                queue.ready.shrink_to(4);
                return Poll::Pending;
            }
            let (mut next, mut bytes) = (Vec::with_capacity(queue.ready.len().min(WRITE_PARTS)), 0);
            while bytes < WRITE_BYTES
                && next.len() < WRITE_PARTS
                && let Some(frames) = queue.ready.pop_front()
            {
                bytes += frames.len();
                next.push(frames);
            }
            Poll::Ready(next)
        })
        .await
    }

    /// For the socket's writer: this much of what it took is written.
    pub fn sent(&self, bytes: usize) {
        self.budget.unsent.fetch_sub(bytes, Relaxed);
        self.queue.lock().unsent -= bytes;
        self.drained.notify_waiters();
    }

    pub(crate) fn is_behind(&self) -> bool {
        let queue = self.queue.lock();
        !queue.is_closed && queue.unsent > self.behind_bytes()
    }

    fn behind_bytes(&self) -> usize {
        BEHIND_BYTES.min(self.budget.most_unsent_each / 4)
    }

    /// Returns at once unless the reader is behind, and otherwise as soon as it has read anything.
    pub(crate) async fn progress(&self) {
        let drained = self.drained.notified();
        if self.is_behind() {
            drained.await;
        }
    }

    /// Waits until the socket has taken most of what is ready for it.
    pub(super) async fn room(&self) {
        loop {
            let drained = self.drained.notified();
            let has_room = {
                let queue = self.queue.lock();
                queue.is_closed || queue.unsent - queue.held_bytes <= self.behind_bytes()
            };
            if has_room {
                return;
            }
            drained.await;
        }
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.budget.unsent.fetch_sub(self.queue.get_mut().unsent, Relaxed);
    }
}
