//! Messages: sending, polling, reading and changing them.

mod acknowledge;
mod address;
mod bells;
mod deliver;
mod edit;
mod files;
mod history;
mod loops;
mod parts;
mod party;
mod poll;
mod posted;
mod questions;
mod send;
mod status;

pub(crate) use acknowledge::{acknowledge_mail, acknowledge_seen};
pub(crate) use address::{Address, route_in};
pub(crate) use bells::{Bells, Sighting};
pub(crate) use deliver::{Outgoing, Sent};
pub use files::{Download, Upload};
pub(crate) use files::{read_images, remove_loose_objects};
pub(crate) use history::View;
pub(crate) use loops::Loops;
pub(crate) use parts::read_in_parts;
pub(crate) use party::Party;
pub(crate) use posted::{Posted, load_posted};
pub use send::Submission;
