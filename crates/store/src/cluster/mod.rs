//! What lets several nodes share one PostgreSQL.

pub mod connections;
pub(crate) mod feed;
mod nodes;

pub use feed::{Follower, forget_old_signals};
pub use nodes::{Beat, Post, Pulse, forget_nodes, has_nodes, has_pulse, set_steward};
