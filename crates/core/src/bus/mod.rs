//! The bus's wire: one JSON object per WebSocket text frame.

mod chat;
mod close;
mod digest;
mod envelope;
mod notice;
mod request;
mod takeover;
mod work;
mod writer;

pub use chat::{Chat, ChatView, message_at, seq_of, write_chat};
pub use close::Close;
pub use digest::request_digest;
pub use envelope::{Envelope, Field};
pub use notice::*;
pub use request::{OnTask, Registration, Request, is_left_out};
pub use takeover::Takeovers;
pub use work::*;
pub use writer::FrameWriter;

/// What the hub advertises. At 1 stock clients send no `ack`; above 2 they use verbs that we leave out.
pub const PROTOCOL_VERSION: u32 = 2;

/// The stock Python client hangs up on a frame over 8 MiB, so every snapshot stays under this.
pub const SNAPSHOT_BYTES: usize = 7 << 20;
