//! The servers under test. Each gets a scratch folder, a free port and an empty environment.

mod hub;
mod peer;
mod postgres;
mod process;

pub use hub::{Hook, Hub};
pub use peer::Peer;
pub use process::Process;
