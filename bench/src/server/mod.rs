//! The servers under test. Each gets a scratch folder, a free port and an empty environment.

mod cluster;
mod hub;
mod peer;
mod postgres;
mod process;

pub use cluster::Cluster;
pub use hub::{Hook, Hub};
pub use peer::Peer;
pub use process::Process;
