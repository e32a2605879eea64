//! Throw-away servers. Each has a folder and ports of its own, and ends with its test.

mod authority;
mod lossy;
mod mute;
mod nats;
mod postgres;
mod process;
mod seaweed;

pub use authority::Authority;
pub use lossy::Lossy;
pub use mute::Mute;
pub use nats::Nats;
pub use postgres::Postgres;
pub use seaweed::Seaweed;
