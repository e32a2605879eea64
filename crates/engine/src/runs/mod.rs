//! Runs: a model profile's turns in a session.
//!
//! A request queues a run, in the transaction that stores it. Each workspace's scheduler starts those that are due.

mod budget;
mod control;
mod material;
mod queue;
mod recalls;
mod runner;
mod scheduler;
mod tenure;

pub(crate) use budget::{Meter, is_spent};
pub(crate) use control::stop;
pub(crate) use queue::{Request, request_answer};
pub(crate) use recalls::schedule_recall;
pub(crate) use scheduler::Scheduler;
pub(crate) use tenure::Tenure;
