//! Claims and the board. Every door's request is an [`Attempt`], judged by the same rules.

mod attempt;
mod board;
mod claims;
mod delegation;
mod leases;
mod record;
mod snapshots;
mod tasks;

pub(crate) use attempt::Attempt;
pub(crate) use claims::wait;
pub(crate) use delegation::hand_out;
pub(crate) use leases::{end_expired_leases, sweep};
pub(crate) use snapshots::{board, confirm_release, manifest, state};
