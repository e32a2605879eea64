//! What goes to the outside, and who has asked for it.

pub mod items;
pub mod lanes;
pub mod notifiers;
pub mod webhooks;
