//! Streams in transit. None of this touches the database, unless a stream is kept.

mod bridge;
mod drafts;
mod narration;
mod producer;
mod relay;

pub(crate) use bridge::{Bridges, Step};
pub(crate) use drafts::{Drafts, Onlooker};
pub(crate) use narration::Narration;
pub(crate) use producer::Producer;
pub(crate) use relay::Relays;
