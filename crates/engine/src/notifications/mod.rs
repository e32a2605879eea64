//! A person's ways to be notified, and their answers from Telegram. The outbox does the sending.

mod notifiers;
mod responses;

pub(crate) use responses::take_response;
