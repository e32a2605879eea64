//! The bus: names, presence, live chat, mailboxes, channels, and the verbs for shared work.
//!
//! A door feeds a socket's frames to its [`Connection`], and writes out what appears in its [`Outbox`].

mod channels;
mod chat;
mod connection;
mod frames;
mod greeting;
mod join;
mod outbox;
mod pause;
mod peer;
mod pipeline;
mod queries;
mod receipts;
mod room;
mod verbs;
mod visitors;
mod work;

pub(crate) use chat::{BusChat, address_of};
pub use connection::Connection;
pub use frames::Frames;
pub(crate) use outbox::Budget;
pub use outbox::Outbox;
pub(crate) use pause::catch_up;
pub(crate) use peer::Peer;
pub(crate) use receipts::send_due_receipts;
pub(crate) use room::Room;
pub(crate) use visitors::{Visitor, clear_orphans, meet_visitors, welcome_visitor};
