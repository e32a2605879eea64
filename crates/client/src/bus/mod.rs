//! The bus. An [`Agent`] and its [`Inbox`] are handles on one task, which owns the socket and reconnects.

mod agent;
mod board;
mod builder;
mod channels;
mod claims;
mod command;
mod driver;
mod inbound;
mod inbox;
mod memory;
mod outgoing;
mod pending;
mod socket;
mod stream;

pub use agent::Agent;
pub use builder::AgentBuilder;
pub use inbound::Inbound;
pub use inbox::Inbox;
pub use outgoing::{Destination, SendOptions};
pub use stream::{IntoChunks, StreamOptions};
