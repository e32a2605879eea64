//! Streams in transit. None of this touches the database, unless a stream is kept.

mod narration;
mod producer;
mod relay;

pub(crate) use narration::Narration;
pub(crate) use producer::Producer;
pub(crate) use relay::Relays;
