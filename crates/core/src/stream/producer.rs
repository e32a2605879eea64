use super::{FrameType, StreamBounds, StreamError, StreamFrame, StreamState};
use std::time::Instant;

/// Makes the frames of one stream, and refuses any that would break its bounds.
#[derive(Clone, Debug)]
pub struct StreamProducer {
    stream_id: String,
    state: StreamState,
}

impl StreamProducer {
    /// Fails if a bound is not above 0.
    pub fn new(stream_id: impl Into<String>, bounds: StreamBounds) -> Result<Self, StreamError> {
        Ok(Self { stream_id: stream_id.into(), state: StreamState::new(bounds.narrowed(bounds.into())?) })
    }

    /// The first frame, which declares the bounds to the hub and the readers.
    pub fn open(&mut self, now: Instant) -> Result<StreamFrame, StreamError> {
        let frame = self.next(FrameType::Open, String::new(), now)?;
        Ok(StreamFrame { bounds: Some(self.state.bounds().into()), ..frame })
    }

    pub fn chunk(&mut self, text: impl Into<String>, now: Instant) -> Result<StreamFrame, StreamError> {
        self.next(FrameType::Chunk, text.into(), now)
    }

    pub fn done(&mut self, now: Instant) -> Result<StreamFrame, StreamError> {
        self.next(FrameType::Done, String::new(), now)
    }

    pub fn abort(&mut self, reason: impl Into<String>, now: Instant) -> Result<StreamFrame, StreamError> {
        self.next(FrameType::Abort, reason.into(), now)
    }

    pub fn stream_id(&self) -> &str {
        &self.stream_id
    }

    pub fn state(&self) -> &StreamState {
        &self.state
    }

    fn next(&mut self, frame_type: FrameType, text: String, now: Instant) -> Result<StreamFrame, StreamError> {
        let seq = self.state.next_seq();
        self.state.accept(frame_type, seq, text.len(), now)?;
        Ok(StreamFrame { stream_id: self.stream_id.clone(), seq, frame_type, text, bounds: None })
    }
}
