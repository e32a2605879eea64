//! People, minds and guests, and the credentials that they hold.

mod login;
mod roster;
mod seat;
mod wire;

pub use login::{check_new_password, normal_email, normal_password};
pub use roster::{Actor, BusToken, Member, MemberKind, Roster, Window};
pub use seat::*;
pub use wire::*;
