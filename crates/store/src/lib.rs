//! Synapse's storage: its SQL, written once for SQLite and PostgreSQL, and the writer that commits it in groups.
//!
//! Each subject is a module of plain functions. One that reads takes a [`Db`]; one that changes a workspace takes
//! a [`Tx`]. [`Store`] runs them off the async threads.

pub mod accounts;
pub mod audit;
mod backlog;
mod batch;
pub mod bus;
mod catalogue;
pub mod chat;
pub mod cluster;
mod db;
mod doubt;
pub mod errands;
pub mod folder;
mod jobs;
mod migrations;
pub mod outbox;
pub mod reactions;
mod readers;
pub mod retention;
pub mod retries;
pub mod search;
mod store;
mod tallies;
pub mod transfer;
mod tx;
mod unhurried;
pub mod work;
pub mod workspaces;
mod writer;

pub use backlog::Backlog;
pub use db::{Db, Location};
pub use store::{Access, Store};
pub use tx::Tx;
pub use unhurried::unhurried;
pub use writer::WriterTotals;
