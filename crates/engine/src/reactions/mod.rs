//! Reactions: store the event, answer its sender, route it, and record its request in a session.

mod decide;
mod dispatch;
mod events;
mod instructions;
mod profiles;
mod record;
mod sessions;
mod sources;

pub(crate) use dispatch::Dispatchers;
pub use events::Webhook;
pub(crate) use record::beside;
