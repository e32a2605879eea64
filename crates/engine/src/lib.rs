//! What the hub does, whichever door a request came through.
//!
//! A door gets a [`Caller`] or a [`bus::Connection`] from the [`Hub`], and calls one method on it. A method that
//! only some may call is on [`AsPerson`], [`AsOwner`] or [`AsMind`], so a handler's signature says who may.

mod accounts;
mod admin;
pub mod bus;
mod caller;
mod chat;
mod cluster;
mod config;
mod duty;
mod errands;
mod hub;
mod models;
mod notifications;
mod outbox;
mod outside;
mod reactions;
mod readings;
mod retention;
mod runs;
mod secret;
mod signal;
mod sources;
mod space;
mod streams;
mod tools;
mod upkeep;
mod work;

pub use admin::{Admin, Copied, Diagnosis, Findings, Verdict, Watcher, for_the_operator};
use caller::Look;
pub use caller::{AsMind, AsOwner, AsPerson, Caller};
pub use chat::{Download, Submission, Upload};
pub use config::{Config, ServiceUrls};
pub use errands::{Contact, Errand, ErrandNews, ErrandState, Following, NewErrand};
pub use hub::{Health, Hub};
pub use models::ModelSettings;
pub use readings::Readings;
pub use sources::Receipt;
pub use synapse_store::{Backlog, transfer::Stage};
pub use tools::ToolServerSettings;
