use super::{FrameType, StreamBounds};
use std::time::Instant;

/// Why a frame was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StreamError {
    #[error("not a valid stream frame: {0}")]
    Malformed(String),
    #[error("the bound {bound} must be above 0 and at most {ceiling}")]
    BadBounds { bound: &'static str, ceiling: String },
    #[error("the stream is not open; begin it with an open frame whose seq is 0")]
    NotOpen,
    #[error("a stream with this id is already open")]
    AlreadyOpen,
    #[error("the stream has ended")]
    Closed,
    #[error("the frame belongs to another stream")]
    WrongStream,
    #[error("out of order: expected seq {expected}, got {got}")]
    OutOfOrder { expected: u64, got: u64 },
    #[error("more than max_chunks ({0}) chunks")]
    TooManyChunks(u32),
    #[error("a chunk is over max_chunk_bytes ({0})")]
    ChunkTooLarge(usize),
    #[error("the chunks together are over max_total_bytes ({0})")]
    TotalTooLarge(usize),
    #[error("the stream outlived ttl_seconds ({0})")]
    Expired(f64),
    #[error("this connection already has {0} open streams (the hub's setting limits.streams_per_connection)")]
    TooManyStreams(usize),
}

impl StreamError {
    /// The `error_code` that a producer is sent.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "stream_malformed",
            Self::BadBounds { .. } => "stream_bad_bounds",
            Self::NotOpen => "stream_not_open",
            Self::AlreadyOpen => "stream_already_open",
            Self::Closed => "stream_closed",
            Self::WrongStream => "stream_wrong_id",
            Self::OutOfOrder { .. } => "stream_out_of_order",
            Self::TooManyChunks(_) => "stream_max_chunks",
            Self::ChunkTooLarge(_) => "stream_max_chunk_bytes",
            Self::TotalTooLarge(_) => "stream_max_total_bytes",
            Self::Expired(_) => "stream_ttl",
            Self::TooManyStreams(_) => "stream_too_many",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    New,
    Open { deadline: Instant },
    Done,
    Aborted,
}

/// The order and the four bounds of one stream.
#[derive(Clone, Debug, PartialEq)]
pub struct StreamState {
    bounds: StreamBounds,
    phase: Phase,
    next_seq: u64,
    total_bytes: usize,
}

impl StreamState {
    pub fn new(bounds: StreamBounds) -> Self {
        Self { bounds, phase: Phase::New, next_seq: 0, total_bytes: 0 }
    }

    /// Takes the next frame, whose text has `bytes` bytes. A refused frame leaves the stream as it was.
    pub fn accept(&mut self, frame: FrameType, seq: u64, bytes: usize, now: Instant) -> Result<(), StreamError> {
        match (self.phase, frame) {
            (Phase::Done | Phase::Aborted, _) => return Err(StreamError::Closed),
            (Phase::New, FrameType::Open) => {}
            (Phase::New, _) => return Err(StreamError::NotOpen),
            (Phase::Open { .. }, FrameType::Open) => return Err(StreamError::AlreadyOpen),
            // A stream that ran out of time must still be able to say so.
            (Phase::Open { .. }, FrameType::Abort) => {}
            (Phase::Open { .. }, _) => self.check_time(now)?,
        }
        if seq != self.next_seq {
            return Err(StreamError::OutOfOrder { expected: self.next_seq, got: seq });
        }
        match frame {
            FrameType::Open => self.phase = Phase::Open { deadline: now + self.bounds.ttl() },
            FrameType::Chunk => self.total_bytes = self.total_with(bytes)?,
            FrameType::Done => self.phase = Phase::Done,
            FrameType::Abort => self.phase = Phase::Aborted,
        }
        self.next_seq += 1;
        Ok(())
    }

    fn total_with(&self, chunk_bytes: usize) -> Result<usize, StreamError> {
        let StreamBounds { max_chunks, max_chunk_bytes, max_total_bytes, .. } = self.bounds;
        let total = self.total_bytes + chunk_bytes;
        // `open` took seq 0, so a chunk's seq is also its count.
        if self.next_seq > u64::from(max_chunks) {
            Err(StreamError::TooManyChunks(max_chunks))
        } else if chunk_bytes > max_chunk_bytes {
            Err(StreamError::ChunkTooLarge(max_chunk_bytes))
        } else if total > max_total_bytes {
            Err(StreamError::TotalTooLarge(max_total_bytes))
        } else {
            Ok(total)
        }
    }

    /// Fails if the stream is open past its [`deadline`](Self::deadline).
    pub fn check_time(&self, now: Instant) -> Result<(), StreamError> {
        match self.deadline() {
            Some(deadline) if now >= deadline => Err(StreamError::Expired(self.bounds.ttl_seconds)),
            _ => Ok(()),
        }
    }

    /// When an open stream runs out of time. Its driver must wake then, since silence brings no frame.
    pub fn deadline(&self) -> Option<Instant> {
        match self.phase {
            Phase::Open { deadline } => Some(deadline),
            _ => None,
        }
    }

    pub fn bounds(&self) -> StreamBounds {
        self.bounds
    }

    pub fn next_seq(&self) -> u64 {
        self.next_seq
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.phase, Phase::Done | Phase::Aborted)
    }

    pub fn is_aborted(&self) -> bool {
        self.phase == Phase::Aborted
    }
}
