//! Claims and the board. [`log::record`] is the only way to change either.

pub mod cards;
pub mod claims;
pub mod log;
mod steps;
pub mod tasks;
pub mod waits;
