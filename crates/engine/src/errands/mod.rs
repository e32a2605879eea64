//! Errands: a person or a mind asks one agent for something, and follows the request until it is answered.
//!
//! To a mind, an errand is a direct message, which its reply answers. To a profile, it is a request in a session,
//! which a run answers. An errand has the id of that message, and its state is worked out from the log at each read.

mod contact;
mod follow;
mod send;
mod state;

pub use contact::Contact;
pub use follow::{ErrandNews, Following};
pub use send::NewErrand;
pub(crate) use state::is_awaited;
pub use state::{Errand, ErrandState};
