//! Reactions: an event from a source becomes a request in a session.

mod event;
mod generic;
mod instructions;
mod routing;
mod session;
mod source;

pub use event::*;
pub use generic::read_generic;
pub use instructions::*;
pub use routing::{DecidedBy, Decision, OnBusy, Preview, PreviewRequest, Rules};
pub use session::*;
pub use source::*;
