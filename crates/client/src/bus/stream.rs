//! Streaming a reply.

use super::command::{Command, StreamFailure};
use super::outgoing::ChatBody;
use super::{Agent, Destination};
use crate::{Error, Result, StreamBounds, StreamError, StreamFrame, StreamProducer, random_id};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use std::{ops::Not, pin::pin, time::Instant};
use tokio::sync::OwnedSemaphorePermit;

/// How many chunks may wait for the socket before their sources are made to wait.
pub(super) const WINDOW: usize = 64;

/// What [`Agent::stream_reply_with`] can set.
#[derive(Clone, Debug, Default)]
pub struct StreamOptions {
    /// Declared to the hub and the readers, who enforce them too.
    pub bounds: StreamBounds,
    /// Random by default. No two open streams of a workspace may share one.
    pub stream_id: Option<String>,
    /// Has the hub store the finished text as one ordinary message. The answer to an A2A task is stored regardless.
    pub keep: bool,
}

/// An iterator or an async stream of text. `Kind` only keeps the two apart, and is inferred.
pub trait IntoChunks<Kind> {
    /// The chunks, as an async stream.
    type Chunks: Stream<Item: Into<String>>;

    /// Does the conversion.
    fn into_chunks(self) -> Self::Chunks;
}

pub enum Iterated {}
pub enum Streamed {}

impl<I: IntoIterator<Item: Into<String>>> IntoChunks<Iterated> for I {
    type Chunks = stream::Iter<I::IntoIter>;

    fn into_chunks(self) -> Self::Chunks {
        stream::iter(self)
    }
}

impl<S: Stream<Item: Into<String>>> IntoChunks<Streamed> for S {
    type Chunks = Self;

    fn into_chunks(self) -> Self {
        self
    }
}

impl Agent {
    /// Sends `chunks` as one stream under the default bounds, and returns its id once the hub has taken all of it.
    ///
    /// It fails if a bound would be broken, if the time runs out while `chunks` is silent, if the hub refuses, or if
    /// the connection is lost. The readers then get an `abort`, as they do if this future is dropped.
    pub async fn stream_reply<Kind>(
        &self,
        chunks: impl IntoChunks<Kind>,
        target: impl Into<Destination>,
    ) -> Result<String> {
        self.stream_reply_with(chunks, target, StreamOptions::default()).await
    }

    /// Like [`stream_reply`](Self::stream_reply), with your own bounds or id, or stored when it is done.
    pub async fn stream_reply_with<Kind>(
        &self,
        chunks: impl IntoChunks<Kind>,
        target: impl Into<Destination>,
        options: StreamOptions,
    ) -> Result<String> {
        let mut stream = OpenStream::open(self, target.into(), options)?;
        let failure = stream.failure.clone();
        let sent = tokio::select! {
            biased;
            error = failure.wait() => Err(error.clone()),
            error = self.closed() => Err(error),
            sent = stream.send_all(chunks.into_chunks()) => sent,
        };
        if let Err(Error::Stream(breach)) = &sent {
            stream.abort(&breach.to_string());
        }
        failure.get().cloned().map_or(sent, Err)?;
        Ok(stream.producer.stream_id().into())
    }
}

/// Aborts its stream if it is dropped before the end.
struct OpenStream<'a> {
    agent: &'a Agent,
    to: Destination,
    producer: StreamProducer,
    failure: StreamFailure,
}

impl<'a> OpenStream<'a> {
    fn open(agent: &'a Agent, to: Destination, options: StreamOptions) -> Result<Self> {
        let mut producer = StreamProducer::new(options.stream_id.unwrap_or_else(random_id), options.bounds)?;
        let open = producer.open(Instant::now())?;
        let stream = Self { agent, to, producer, failure: StreamFailure::default() };
        agent.command(Command::OpenStream(open.stream_id.clone(), stream.failure.clone()));
        stream.write(&open, options.keep, None);
        Ok(stream)
    }

    async fn send_all(&mut self, chunks: impl Stream<Item: Into<String>>) -> Result<()> {
        let expired = StreamError::Expired(self.producer.state().bounds().ttl_seconds);
        let deadline = self.producer.state().deadline().ok_or(StreamError::NotOpen)?;
        tokio::time::timeout_at(deadline.into(), self.send_chunks(chunks)).await.map_err(|_| expired)??;
        let done = self.producer.done(Instant::now())?;
        self.write(&done, false, None);
        // The hub does not answer a good stream, so only a later answer shows that no refusal is on its way.
        self.agent.flush().await
    }

    async fn send_chunks(&mut self, chunks: impl Stream<Item: Into<String>>) -> Result<()> {
        let mut chunks = pin!(chunks);
        loop {
            let Some(text) = chunks.next().await.map(Into::<String>::into) else { return Ok(()) };
            let window = self.agent.0.stream_window.clone().acquire_owned().await.ok();
            let chunk = self.producer.chunk(text, Instant::now())?;
            self.write(&chunk, false, window);
        }
    }

    fn abort(&mut self, reason: &str) {
        if let Ok(abort) = self.producer.abort(reason, Instant::now()) {
            self.write(&abort, false, None);
        }
    }

    fn write(&self, frame: &StreamFrame, keep: bool, window: Option<OwnedSemaphorePermit>) {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            frame: &'a StreamFrame,
            #[serde(skip_serializing_if = "Not::not")]
            keep: bool,
        }
        let frame = self.agent.frame(ChatBody { fields: Fields { frame, keep }, to: &self.to, payload: &frame.text });
        self.agent.command(Command::StreamFrame((frame, window), self.failure.clone()));
    }
}

impl Drop for OpenStream<'_> {
    fn drop(&mut self) {
        self.abort("the producer gave up");
    }
}
