//! How events come in: by webhook, by polling Telegram, and by the clock. Each is stored, and routed afterwards.

mod clock;
mod feeds;
mod intake;
mod polling;
mod trial;
mod webhooks;

pub(crate) use feeds::Feeds;
pub use webhooks::Receipt;
