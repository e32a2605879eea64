//! A notification in a person's Telegram chat, and what they do about it there.

use super::{Notification, NotificationKind};
use crate::outbox::text::telegram;
use crate::{MessageId, TelegramUserId, Timestamp};
use serde_json::{Value, json};

/// A button's data is this and `question:asked_at:option`, and may have only 64 bytes. It has the time because a
/// restore gives the question's id out again.
const BUTTON_PREFIX: &str = "synapse:";

pub(super) fn messages(notification: &Notification, user: TelegramUserId) -> Vec<Value> {
    let Notification { kind, title, body, options, message_id, asked_at, .. } = notification;
    let hint = if *kind == NotificationKind::Question && options.is_empty() { " (reply to answer)" } else { "" };
    let mut parts = telegram::messages(&format!("**{title}**{hint}\n\n{body}"));
    parts.iter_mut().for_each(|part| part["chat_id"] = json!(user));
    if let (Some(last), Some(question), [_, ..]) = (parts.last_mut(), message_id, &options[..]) {
        let data = format!("{BUTTON_PREFIX}{question}:{}", asked_at.0);
        let row = |(at, option)| json!([{"text": option, "callback_data": format!("{data}:{at}")}]);
        last["reply_markup"] = json!({"inline_keyboard": options.iter().enumerate().map(row).collect::<Value>()});
    }
    parts
}

/// An update that may be a response to a notification.
pub struct Response<'a> {
    pub user: TelegramUserId,
    pub act: Act<'a>,
}

pub enum Act<'a> {
    Press {
        question: MessageId,
        asked_at: Timestamp,
        option: usize,
    },
    /// `to` is a message in Telegram.
    Reply {
        to: i64,
        text: &'a str,
        is_edit: bool,
    },
}

impl<'a> Response<'a> {
    /// Only what a user does in their own chat with the bot can be one.
    pub fn read(kind: &str, update: &'a Value) -> Option<Self> {
        let body = &update[kind];
        let (message, act) = match kind {
            "callback_query" => {
                let mut data = body["data"].as_str()?.strip_prefix(BUTTON_PREFIX)?.split(':');
                let (question, asked_at) = (data.next()?.parse().ok()?, Timestamp(data.next()?.parse().ok()?));
                (&body["message"], Act::Press { question, asked_at, option: data.next()?.parse().ok()? })
            }
            "message" | "edited_message" => {
                let (to, text) = (body["reply_to_message"]["message_id"].as_i64()?, body["text"].as_str());
                (body, Act::Reply { to, text: text.unwrap_or_default(), is_edit: kind != "message" })
            }
            _ => return None,
        };
        let user = body["from"]["id"].as_i64().filter(|&user| message["chat"]["id"] == user)?;
        Some(Self { user: TelegramUserId(user), act })
    }
}
