//! A request's body must keep coming, or it would hold its connection and its memory for ever.

use axum::BoxError;
use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use std::task::{Context, Poll, ready};
use std::{pin::Pin, time::Duration};
use tokio::time::{self, Instant, Sleep};

/// So a body may take any time, at 4 KB a second or more.
const EARNED_BY_A_BYTE: Duration = Duration::from_micros(250);

pub struct Paced {
    body: Incoming,
    /// How long the sender may still keep us waiting. It never rises above `patience`.
    credit: Duration,
    patience: Duration,
    /// Only while we wait, so the hub's own slowness is not held against the sender.
    alarm: Option<Pin<Box<Sleep>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("it came too slowly (the hub's setting limits.body_pause_seconds)")]
struct TooSlow;

impl Paced {
    pub fn new(body: Incoming, patience: Duration) -> Self {
        Self { body, credit: patience, patience, alarm: None }
    }
}

impl Body for Paced {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Self { body, credit, patience, alarm } = self.get_mut();
        let Poll::Ready(frame) = Pin::new(body).poll_frame(context) else {
            ready!(alarm.get_or_insert_with(|| Box::pin(time::sleep(*credit))).as_mut().poll(context));
            return Poll::Ready(Some(Err(TooSlow.into())));
        };
        let frame = frame.transpose()?;
        let left = alarm.take().map_or(*credit, |alarm| alarm.deadline().saturating_duration_since(Instant::now()));
        let bytes = frame.as_ref().and_then(Frame::data_ref).map_or(0, Bytes::len);
        *credit = left.saturating_add(EARNED_BY_A_BYTE * bytes as u32).min(*patience);
        Poll::Ready(frame.map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
