//! Reactions: an event from a source becomes a request in a session.

mod choice;
mod context;
mod event;
mod instructions;
mod place;
mod profile;
pub mod quote;
mod routing;
mod run;
mod session;
mod source;
mod source_wire;

pub use choice::Choice;
pub use context::{BYTES_PER_TOKEN, Context, Material, Turn};
pub use event::*;
pub use instructions::*;
pub use place::Place;
pub use profile::*;
use routing::bounded_key;
pub use routing::{DecidedBy, Decision, OnBusy, Preview, PreviewRequest, Rules};
pub use run::*;
pub use session::*;
pub use source::Source;
pub use source_wire::*;
