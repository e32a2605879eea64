//! From an answer in Markdown to the messages that a service takes, as the bodies of its API's requests.

pub mod github;
pub mod slack;
mod split;
mod styled;
pub mod telegram;

use crate::sources::ReplyTo;
use serde_json::Value;

pub fn reply(place: &ReplyTo, markdown: &str) -> Vec<Value> {
    match place {
        ReplyTo::Telegram { chat, message, .. } => {
            let mut parts = telegram::messages(markdown);
            parts.iter_mut().for_each(|part| telegram::address(part, place));
            // Only in a group is it unclear who is being answered.
            if let (Some(first), Some(asked), ..0) = (parts.first_mut(), message, chat) {
                telegram::quote(first, *asked);
            }
            parts
        }
        ReplyTo::Slack { channel, thread } => slack::messages(channel, thread.as_deref(), markdown),
        ReplyTo::Github { .. } => github::comments(markdown),
    }
}
