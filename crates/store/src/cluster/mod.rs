//! What lets several nodes share one PostgreSQL.

pub mod connections;
pub(crate) mod feed;
mod nodes;

pub use feed::{Follower, forget_old_signals};
pub use nodes::{Beat, Post, Pulse, has_pulse, set_steward};
