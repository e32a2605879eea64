//! Messages: their shape, who gets them, who may read them, and how they are asked for.

mod chains;
mod delivery;
mod entry;
mod mention;
mod message;
mod query;
mod question;
mod route;
mod status;

pub use chains::{Chains, Hop, LONG_CHAIN};
pub use delivery::{Deliveries, Delivery, DeliveryState, Progress, RecipientState};
pub use entry::{AMONG_AGENTS, Entry, Label, Reader};
pub use mention::mentions;
pub use message::*;
pub use query::*;
pub use question::*;
pub use route::{Audience, Route, Thread, ThreadKind};
pub use status::*;
