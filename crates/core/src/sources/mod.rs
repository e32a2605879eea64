//! What each outside service means by what it sends.

pub mod github;
mod reply_to;
pub mod standard;

pub use reply_to::{GithubThread, ReplyTo};
