use super::{FrameType, StreamBounds, StreamError, StreamFrame, StreamState};
use std::time::Instant;

/// Puts one stream back together, and rejects a frame that is out of order, over a bound or after the end.
#[derive(Clone, Debug)]
pub struct StreamConsumer {
    stream_id: String,
    state: StreamState,
    text: String,
    abort_reason: Option<String>,
}

impl StreamConsumer {
    /// A consumer with the default bounds.
    pub fn new(stream_id: impl Into<String>) -> Self {
        Self::with_bounds(stream_id, StreamBounds::default())
    }

    /// The stream is held to `bounds`, and also to those that it declares.
    pub fn with_bounds(stream_id: impl Into<String>, bounds: StreamBounds) -> Self {
        Self { stream_id: stream_id.into(), state: StreamState::new(bounds), text: String::new(), abort_reason: None }
    }

    /// A rejected frame changes nothing.
    pub fn accept(&mut self, frame: &StreamFrame, now: Instant) -> Result<(), StreamError> {
        if frame.stream_id != self.stream_id {
            return Err(StreamError::WrongStream);
        }
        let mut state = match frame.bounds {
            Some(declared) if self.state.next_seq() == 0 => StreamState::new(self.state.bounds().tightened(declared)),
            _ => self.state.clone(),
        };
        state.accept(frame.frame_type, frame.seq, frame.text.len(), now)?;
        self.state = state;
        match frame.frame_type {
            FrameType::Chunk => self.text.push_str(&frame.text),
            FrameType::Abort => self.abort_reason = Some(frame.text.clone()),
            FrameType::Open | FrameType::Done => {}
        }
        Ok(())
    }

    pub fn stream_id(&self) -> &str {
        &self.stream_id
    }

    /// The chunks so far. It is the whole answer once the stream is [`closed`](Self::closed) and not aborted.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn closed(&self) -> bool {
        self.state.is_closed()
    }

    pub fn aborted(&self) -> bool {
        self.state.is_aborted()
    }

    pub fn abort_reason(&self) -> Option<&str> {
        self.abort_reason.as_deref()
    }

    pub fn state(&self) -> &StreamState {
        &self.state
    }
}
