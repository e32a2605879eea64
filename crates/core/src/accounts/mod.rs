//! People, minds and guests, and the credentials that they hold.

mod roster;
mod wire;

pub use roster::{Actor, BusToken, Member, MemberKind, Roster};
pub use wire::*;
