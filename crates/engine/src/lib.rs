//! What the hub does, whichever door a request came through.
//!
//! A door gets a [`Caller`] or a [`bus::Connection`] from the [`Hub`], and calls one method on it. A method that
//! only some may call is on [`AsPerson`], [`AsOwner`] or [`AsMind`], so a handler's signature says who may.

mod accounts;
pub mod bus;
mod caller;
mod chat;
mod hub;
mod reactions;
mod secret;
mod space;
mod streams;
mod upkeep;

pub use accounts::reset_password;
pub use caller::{AsMind, AsOwner, AsPerson, Caller};
pub use chat::{Download, Submission, Upload};
pub use hub::{Config, Hub};
pub use reactions::Webhook;
