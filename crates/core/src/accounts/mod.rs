//! People, minds and guests, and the credentials that they hold.

mod roster;
mod seat;
mod wire;

pub use roster::{Actor, BusToken, Member, MemberKind, Roster, Window};
pub use seat::*;
pub use wire::*;
