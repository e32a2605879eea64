//! Shared work: who holds which task and paths, the board that plans it, and the log of both.

mod board;
mod card;
mod claim;
mod log;
mod operation;
mod receipt;
mod scope;
mod view;

pub use board::*;
pub use card::{Advert, Card};
pub use claim::*;
pub use log::*;
pub use operation::Operation;
pub use receipt::{EpistemicStatus, Evidence, ReleaseReceipt};
pub use scope::Scope;
pub use view::*;
