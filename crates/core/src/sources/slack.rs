//! Slack's Events API, and the presses of buttons.

use super::delivery::require;
use super::fields::{Fields, joined};
use super::{Audience, Delivery, Meaning, Parcel, ReplyTo, Service, Unpacked, generic, strangers};
use crate::reaction::Source;
use crate::{Result, Timestamp};
use serde_json::{Value, json};

const AUTHOR: [&str; 6] = ["/user", "/user/id", "/user_id", "/author_id", "/bot_id", "/channel/creator"];
/// The subtypes of a message that someone wrote. All others are Slack's own notices.
const WRITTEN: [&str; 4] = ["thread_broadcast", "file_share", "me_message", "bot_message"];

pub(super) struct Slack;

impl Service for Slack {
    fn verify(&self, delivery: &Delivery, secret: &str, now: Timestamp) -> Result<()> {
        let prefix = format!("v0:{}:", delivery.recent_time("x-slack-request-timestamp", now)?);
        let is_signed = delivery.is_signed("x-slack-signature", "v0=", secret, &prefix);
        require(is_signed, "X-Slack-Signature does not match; the source's secret must be the app's Signing Secret")
    }

    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        Ok(match delivery.unwrapped_payload(max_depth)? {
            body if body["type"] == "url_verification" => Unpacked::Handshake(json!({"challenge": body["challenge"]})),
            body => self.parcel(body).into(),
        })
    }

    fn parcel(&self, body: Value) -> Parcel {
        let kind = body.first_id(&["/event/type", "/type"]).unwrap_or("event".into());
        let key = writing_key(&body["event"]).or_else(|| body.first_id(&["/event_id", "/trigger_id"]));
        Parcel::new(kind, body).keyed(key)
    }

    fn read(&self, _: &Source, kind: &str, body: &Value) -> Meaning {
        let event = body.get("event").unwrap_or(body);
        let message = if kind == "message" { message_of(event) } else { event };
        let sender = message.first_id(&AUTHOR);
        let who = sender.as_ref().map_or("Someone".into(), |id| format!("<@{id}>"));
        let meaning = match kind {
            "message" | "app_mention" => read_message(kind, body, &who),
            "block_actions" => read_press(kind, body, &who),
            "reaction_added" | "reaction_removed" => read_reaction(kind, body, &who),
            "app_rate_limited" => Meaning { ignored: Some(Meaning::SERVICE), ..generic::read(kind, body) },
            _ => generic::read(kind, event),
        };
        Meaning { ignored: is_own(body, message).then_some(Meaning::ECHO).or(meaning.ignored), sender, ..meaning }
    }

    fn screen(&self, source: &Source, body: &mut Value) -> bool {
        let us = json!({"api_app_id": body["api_app_id"], "authorizations": body["authorizations"]});
        let found = strangers::walk(body, &mut |part| {
            // An attachment that shares a message says who wrote that.
            let is_shared = part["is_share"] == true || part["is_msg_unfurl"] == true;
            let author = part.first_id(&AUTHOR).or_else(|| is_shared.then(String::new));
            let is_writing = is_shared || ["text", "blocks", "title"].iter().any(|field| part.has(field));
            let is_strangers = is_writing && author.is_some_and(|id| !source.allows(&id)) && !is_own(&us, part);
            if is_strangers {
                strangers::reduce(part, &["type", "subtype", "ts", "thread_ts", "channel", "user"], &["text"]);
            }
            is_strangers
        });
        strangers::remove(body, &["token", "response_url", "response_urls"]) | found
    }
}

/// In an edit or a deletion, the outer `ts` is that of the change.
fn message_of(event: &Value) -> &Value {
    match event["subtype"].words() {
        Some("message_changed") => &event["message"],
        Some("message_deleted") => &event["previous_message"],
        _ => event,
    }
}

fn why_ignored(event: &Value) -> Option<&'static str> {
    let (message, before) = (message_of(event), &event["previous_message"]);
    match message["subtype"].words() {
        _ if event["subtype"] == "message_deleted" => Some(Meaning::DELETION),
        Some("tombstone") => Some(Meaning::DELETION),
        Some(subtype) if !WRITTEN.contains(&subtype) => Some(Meaning::SERVICE),
        // Slack changes a message itself, when it adds a link's preview or counts a reply.
        _ if before.is_object() && before["text"] == message["text"] => Some(Meaning::SERVICE),
        _ => None,
    }
}

/// One mention comes as a `message` and as an `app_mention`, under two event ids. This is the same for both.
fn writing_key(event: &Value) -> Option<String> {
    let message = message_of(event);
    if !matches!(event["type"].words(), Some("message" | "app_mention")) || why_ignored(event).is_some() {
        return None;
    }
    let changed_at = message["edited"]["ts"].id().or_else(|| event["ts"].id().filter(|_| event.has("message")));
    Some(joined([Some(event["channel"].id()?), Some(message["ts"].id()?), changed_at], " "))
}

fn bot_users(body: &Value) -> impl Iterator<Item = &str> {
    body["authorizations"].items().iter().filter(|it| it["is_bot"] == true).filter_map(|it| it["user_id"].words())
}

fn is_own(body: &Value, message: &Value) -> bool {
    let app = message.first_id(&["/app_id", "/bot_profile/app_id"]);
    (app.is_some() && app == body["api_app_id"].id())
        || bot_users(body).any(|bot| message["user"] == bot || message["author_id"] == bot)
}

/// Not every event tells its `channel_type`.
fn is_direct(channel: &str, channel_type: &Value) -> bool {
    channel_type.words().map_or(channel.starts_with('D'), |it| it == "im" || it == "app_home")
}

/// A conversation is a thread, or all of a direct chat that is outside threads.
fn in_thread(kind: &str, body: &Value, channel: Option<String>, message: &Value, request: String) -> Meaning {
    let Some(channel) = channel else { return Meaning::new(kind, None, request) };
    let is_direct = is_direct(&channel, &body["event"]["channel_type"]);
    let thread = message.first_id(&["/thread_ts", "/root/ts"]).or_else(|| message["ts"].id().filter(|_| !is_direct));
    let key = joined([body.first_id(&["/team_id", "/team/id"]), Some(channel.clone()), thread.clone()], ":");
    Meaning { reply_to: Some(ReplyTo::Slack { channel, thread }), ..Meaning::new(kind, Some(key), request) }
}

fn read_message(kind: &str, body: &Value, who: &str) -> Meaning {
    let event = &body["event"];
    let (message, channel) = (message_of(event), event["channel"].id());
    let text = message["text"].as_str().unwrap_or_default();
    let edited = if event["subtype"] == "message_changed" { " (edited)" } else { "" };
    let file = |file: &Value| format!("[file {}]", joined([file["name"].id(), file["permalink"].id()], " "));
    let files = message["files"].items().iter().map(|it| Some(file(it)));
    let attachments = message["attachments"].items().iter().map(|it| it.first_id(&["/text", "/fallback"]));
    let said = joined([Some(text.into())].into_iter().chain(files).chain(attachments), "\n");
    let said = said.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");

    let is_for_us = kind == "app_mention"
        || channel.as_ref().is_some_and(|channel| is_direct(channel, &event["channel_type"]))
        || bot_users(body).any(|bot| text.contains(&format!("<@{bot}")) || message["parent_user_id"] == bot);
    let audience = match message.has("thread_ts") {
        _ if is_for_us => Audience::Us,
        true => Audience::Thread,
        false => Audience::Others,
    };
    let request = format!("{who}{edited}: {said}");
    Meaning { ignored: why_ignored(event), audience, ..in_thread(kind, body, channel, message, request) }
}

fn read_press(kind: &str, body: &Value, who: &str) -> Meaning {
    let action = &body["actions"][0];
    let value = action.first_id(&["/value", "/selected_option/value", "/action_id"]).map(|value| format!("({value})"));
    let request = format!("{who} pressed the button {}", joined([action["text"]["text"].id(), value], " "));
    in_thread(kind, body, body["channel"]["id"].id(), &body["message"], request)
}

/// The message may be a reply, whose thread Slack does not tell. So no answer goes back.
fn read_reaction(kind: &str, body: &Value, who: &str) -> Meaning {
    let (item, sign) = (&body["event"]["item"], body["event"]["reaction"].words().unwrap_or_default());
    let request = format!("{who} reacted to message {} with :{sign}:", item["ts"].words().unwrap_or_default());
    let ignored = (kind == "reaction_removed").then_some(Meaning::DELETION);
    Meaning { ignored, reply_to: None, ..in_thread(kind, body, item["channel"].id(), item, request) }
}
