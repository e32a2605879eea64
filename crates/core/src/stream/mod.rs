//! Bounded streams: one `open`, ordered `chunk`s, then `done` or `abort`.
//!
//! Producer, hub and consumer each run the same [`StreamState`], so all three enforce the same bounds and order.

mod bounds;
mod consumer;
mod frame;
mod producer;
mod state;

pub use bounds::{DeclaredBounds, StreamBounds};
pub use consumer::StreamConsumer;
pub use frame::{FrameType, StreamFrame, parse_stream_frame};
pub use producer::StreamProducer;
pub use state::{StreamError, StreamState};
