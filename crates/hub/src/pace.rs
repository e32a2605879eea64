//! A request's body must keep coming, or it would hold its connection and its memory for ever.

use axum::BoxError;
use bytes::Bytes;
use futures_util::StreamExt;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use std::task::{Context, Poll, ready};
use std::{pin::Pin, time::Duration};
use tokio::time::{self, Instant, Sleep};

/// So a body may take any time, at 4 KB a second or more.
const EARNED_BY_A_BYTE: Duration = Duration::from_micros(250);

const DRAINED_BYTES: u64 = 64 << 10;
const DRAINED_WITHIN: Duration = Duration::from_secs(2);

pub struct Paced {
    /// Taken only on drop.
    body: Option<Incoming>,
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
        Self { body: Some(body), credit: patience, patience, alarm: None }
    }
}

impl Body for Paced {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Self { body: Some(body), credit, patience, alarm } = self.get_mut() else { return Poll::Ready(None) };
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
        self.body.as_ref().is_none_or(Body::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.as_ref().map(Body::size_hint).unwrap_or_default()
    }
}

/// A request may be refused before its body has come. Left unread, that would end the connection just as the client
/// uses it again.
impl Drop for Paced {
    fn drop(&mut self) {
        if let Some(rest) = self.body.take_if(|body| matches!(body.size_hint().exact(), Some(1..=DRAINED_BYTES))) {
            let parts =
                axum::body::Body::new(rest).into_data_stream().take_while(|part| std::future::ready(part.is_ok()));
            tokio::spawn(time::timeout(DRAINED_WITHIN, parts.count()));
        }
    }
}
