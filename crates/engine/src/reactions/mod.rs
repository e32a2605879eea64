//! Reactions: route a stored event, and record its request in a session.

mod decide;
mod deletion;
mod dispatch;
mod draft;
mod events;
mod instructions;
mod media;
mod profiles;
mod record;
mod sessions;
mod sources;

pub(crate) use dispatch::Dispatchers;
pub(crate) use record::{beside, beside_each};
