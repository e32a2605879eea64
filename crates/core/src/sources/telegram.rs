//! Telegram's updates, by webhook or from `getUpdates`.

use super::delivery::{is_secret, require};
use super::fields::{Fields, joined};
use super::{Audience, Delivery, Meaning, Media, Parcel, ReplyTo, Service, Unpacked, generic, strangers};
use crate::reaction::Source;
use crate::{Error, Result, Timestamp, text};
use serde_json::Value;

const QUOTED_CHARS: usize = 300;

/// Someone who posts as a chat has a `from` too, but it is the same for all who do.
const SENDER: [&str; 5] = ["/sender_chat/id", "/from/id", "/user/id", "/actor_chat/id", "/voter_chat/id"];
const FIRST_AUTHOR: [&str; 3] = ["/sender_user/id", "/sender_chat/id", "/chat/id"];

const SERVICE_UPDATES: &str =
    "my_chat_member chat_member chat_boost removed_chat_boost business_connection message_reaction_count poll";
/// Parts of the names of the fields that make a message without words a service message.
const SERVICE_FIELDS: &str = "new_chat_ left_chat_ delete_chat_ _created _changed migrate_ pinned_message forum_topic_ \
    video_chat_ voice_chat_ proximity_alert write_access boost_added chat_background chat_owner_ connected_website \
    giveaway_completed suggested_post_ checklist_tasks_ poll_option_ gift community_chat_";

/// Each field that holds a file, with the name and the type that it has unless Telegram tells. An animation is a
/// document too.
const FILES: [(&str, &str, &str); 6] = [
    ("photo", "photo.jpg", "image/jpeg"),
    ("document", "document", "application/octet-stream"),
    ("voice", "voice.ogg", "audio/ogg"),
    ("audio", "audio.mp3", "audio/mpeg"),
    ("video", "video.mp4", "video/mp4"),
    ("video_note", "video.mp4", "video/mp4"),
];

pub struct Telegram;

impl Service for Telegram {
    fn verify(&self, delivery: &Delivery, secret: &str, _: Timestamp) -> Result<()> {
        let offered = delivery.header("x-telegram-bot-api-secret-token");
        require(is_secret(offered, secret), "give setWebhook the source's secret as its secret_token")
    }

    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        Ok(self.parcel(delivery.payload(max_depth)?).into())
    }

    /// Beside its id an update has one field, whose name is its type.
    fn parcel(&self, update: Value) -> Parcel {
        let field = update.as_object().into_iter().flatten().find(|(_, value)| value.is_object());
        let (kind, key) = (field.map_or("event", |(name, _)| name).to_owned(), update["update_id"].id());
        Parcel::new(kind, update).keyed(key)
    }

    fn read(&self, source: &Source, kind: &str, update: &Value) -> Meaning {
        let body = &update[kind];
        let sender = body.first_id(&SENDER).or_else(|| body["chat"]["id"].id());
        let meaning = match kind {
            "callback_query" => read_press(kind, body),
            "message_reaction" => read_reaction(kind, body),
            _ if body.has("message_id") && body.has("chat") => read_message(source, kind, body),
            _ => generic::read(kind, update),
        };
        let ignored = match kind {
            _ if body.has("sender_business_bot") || is_own(source, sender.as_deref()) => Some(Meaning::ECHO),
            "deleted_business_messages" => Some(Meaning::DELETION),
            _ if SERVICE_UPDATES.split(' ').any(|it| it == kind) => Some(Meaning::SERVICE),
            _ => meaning.ignored,
        };
        Meaning { sender, ignored, ..meaning }
    }

    fn screen(&self, source: &Source, update: &mut Value) -> bool {
        // Only our own messages carry our buttons.
        let button_owner = update["callback_query"]["message"].first_id(&SENDER);
        let is_trusted = |author: Option<String>| {
            source.allows(author.as_deref().unwrap_or_default())
                || is_own(source, author.as_deref())
                || (author.is_some() && author == button_owner)
        };
        let is_strangers = |message: &Value| {
            let is_forwarded = message.has("forward_origin") || message.has("forward_date");
            let first_author = message["forward_origin"].first_id(&FIRST_AUTHOR);
            let first_author =
                first_author.or_else(|| message.first_id(&["/forward_from/id", "/forward_from_chat/id"]));
            let sender = message.first_id(&SENDER).or_else(|| message["chat"]["id"].id());
            let is_stub = message["date"] == 0;
            message.has("message_id")
                && !is_stub
                && (!is_trusted(sender) || (is_forwarded && !is_trusted(first_author)))
        };
        strangers::walk(update, &mut |message| {
            if message.has("chat") && is_strangers(message) {
                let is_sender_trusted = is_trusted(message.first_id(&SENDER));
                let kept: &[_] = if is_sender_trusted { &["chat", "from"] } else { &["chat"] };
                strangers::reduce(message, kept, &["text"]);
                return true;
            }
            let elsewhere = &message["external_reply"];
            let quotes_a_stranger = is_strangers(&message["reply_to_message"])
                || (elsewhere.is_object() && !is_trusted(elsewhere["origin"].first_id(&FIRST_AUTHOR)));
            quotes_a_stranger && strangers::remove(message, &["quote", "external_reply"])
        })
    }

    fn check_secret(&self, secret: &str) -> Result<()> {
        if secret.len() <= 256 && secret.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-".contains(sign)) {
            return Ok(());
        }
        Err(Error::bad_request(
            "Telegram takes a secret of up to 256 letters, digits, _ and -; a bot's token is the reply_token",
        ))
    }
}

/// A bot's token begins with its id.
fn is_own(source: &Source, user: Option<&str>) -> bool {
    source.reply_token.as_deref().and_then(|token| token.split_once(':')).is_some_and(|(id, _)| Some(id) == user)
}

fn read_message(source: &Source, kind: &str, message: &Value) -> Meaning {
    let (is_edit, content) = (kind.starts_with("edited_"), content(message));
    let is_service = |field: &String| SERVICE_FIELDS.split_whitespace().any(|part| field.contains(part));
    let is_service = content.is_none() && message.as_object().is_some_and(|fields| fields.keys().any(is_service));
    // A live location is edited every few seconds.
    let is_movement = is_edit && message["location"].has("live_period");
    let edited = if is_edit { " (edited)" } else { "" };
    let said = format!("{}{edited}: {}", name(message), content.unwrap_or_else(|| message.written_out()));
    Meaning {
        ignored: (is_service || is_movement).then_some(Meaning::SERVICE),
        audience: if is_for_us(source, message) { Audience::Us } else { Audience::Others },
        reply_to: reply_to(message, None),
        media: media(message).filter(|_| !is_edit),
        moves_to: message["migrate_to_chat_id"].id(),
        ..Meaning::new(kind, key(message), joined([Some(said), quotation(message)], "\n\n"))
    }
}

/// The message with the button may be a stub, or missing.
fn read_press(kind: &str, press: &Value) -> Meaning {
    let (message, data) = (&press["message"], &press["data"]);
    let mut buttons = message["reply_markup"]["inline_keyboard"].items().iter().flat_map(Fields::items);
    let label = buttons.find(|button| button["callback_data"] == *data).and_then(|button| button["text"].id());
    let button = joined([label, press.first_id(&["/data", "/game_short_name"]).map(|data| format!("({data})"))], " ");
    let under = message["text"].words().map(|text| format!("Under: {}", text::shortened(text, QUOTED_CHARS)));
    let request = joined([Some(format!("{} pressed the button {button}", name(press))), under], "\n\n");
    Meaning { reply_to: reply_to(message, press["id"].id()), ..Meaning::new(kind, key(message), request) }
}

/// A reaction does not tell its topic, and calls for no answer in the chat.
fn read_reaction(kind: &str, reaction: &Value) -> Meaning {
    let signs = joined(reaction["new_reaction"].items().iter().map(|it| it.first_id(&["/emoji", "/type"])), " ");
    let request = format!("{} reacted to message {} with {signs}", name(reaction), reaction["message_id"]);
    let key = key(reaction).filter(|_| reaction["chat"]["is_forum"] != true);
    Meaning { ignored: signs.is_empty().then_some(Meaning::DELETION), ..Meaning::new(kind, key, request) }
}

/// A plain reply in a supergroup has a `message_thread_id` too.
fn topic(message: &Value) -> Option<i64> {
    message["message_thread_id"].as_i64().filter(|_| message["is_topic_message"] == true)
}

fn direct_topic(message: &Value) -> Option<i64> {
    message["direct_messages_topic"]["topic_id"].as_i64()
}

/// A business's or a guest's chat may have the id of one of the bot's own.
fn key(message: &Value) -> Option<String> {
    let topic = topic(message).or(direct_topic(message));
    let parts = [
        message["business_connection_id"].words().map(|connection| format!("business:{connection}")),
        message.has("guest_query_id").then(|| format!("guest:{}", message["from"]["id"])),
        Some(message["chat"]["id"].id()?),
        topic.map(|topic| topic.to_string()),
    ];
    Some(joined(parts, ":"))
}

/// A guest is no member of the chat, so it cannot post there. And the answer to an ephemeral message, which the
/// chat has not seen, is not for all of the chat to read.
fn reply_to(message: &Value, callback: Option<String>) -> Option<ReplyTo> {
    let may_post = !message.has("guest_query_id") && !message.has("ephemeral_message_id");
    Some(ReplyTo::Telegram {
        chat: message["chat"]["id"].as_i64().filter(|_| may_post)?,
        topic: topic(message),
        direct_topic: direct_topic(message),
        message: message["message_id"].as_i64(),
        business_connection: message["business_connection_id"].id(),
        callback,
    })
}

fn name(message: &Value) -> String {
    let who = ["sender_chat", "from", "user", "actor_chat"].into_iter().find(|field| message.has(field));
    let who = &message[who.unwrap_or("chat")];
    let handle = who["username"].words().map(|handle| format!("(@{handle})"));
    joined([who.first_id(&["/first_name", "/title", "/id"]), who["last_name"].id(), handle], " ")
}

/// The words, the links hidden behind them, and a note of anything else.
fn content(message: &Value) -> Option<String> {
    let file = FILES.iter().find(|(field, ..)| message.has(field));
    let file =
        file.map(|(field, ..)| format!("[{}]", joined([Some((*field).into()), message[field]["file_name"].id()], " ")));
    let sticker =
        message.has("sticker").then(|| format!("[sticker {}]", message["sticker"]["emoji"].words().unwrap_or("")));
    let other = ["venue", "location", "contact", "poll", "dice", "checklist", "web_app_data"];
    let other = other.into_iter().find(|field| message.has(field));
    let other = other.map(|field| format!("[{field}] {}", message[field].written_out()));
    let links = joined(entities(message).map(|entity| entity["url"].id()), " ");
    Some(joined([file, sticker, other, message.first_id(&["/text", "/caption"]), Some(links)], " "))
        .filter(|content| !content.is_empty())
}

fn entities(message: &Value) -> impl Iterator<Item = &Value> {
    message["entities"].items().iter().chain(message["caption_entities"].items())
}

/// Every message in a topic counts as a reply to the topic's first.
fn replied(message: &Value) -> Option<&Value> {
    let replied = message.get("reply_to_message")?;
    Some(replied).filter(|it| topic(message).is_none_or(|topic| it["message_id"] != topic))
}

fn quotation(message: &Value) -> Option<String> {
    let quoted = message["quote"]["text"].id().or_else(|| content(replied(message)?))?;
    Some(format!("In reply to: {}", text::shortened(&quoted, QUOTED_CHARS)))
}

fn is_for_us(source: &Source, message: &Value) -> bool {
    let said = message.first_id(&["/text", "/caption"]).unwrap_or_default().to_lowercase();
    let names_us = |bot: &String| {
        let mention = format!("@{}", bot.to_lowercase());
        let goes_on = |rest: &str| rest.starts_with(|sign: char| sign.is_ascii_alphanumeric() || sign == '_');
        said.split(&mention).skip(1).any(|rest| !goes_on(rest))
    };
    let is_us = |user: &Value| is_own(source, user["id"].id().as_deref());
    message["chat"]["type"] == "private"
        || direct_topic(message).is_some()
        || source.bot_name.as_ref().is_some_and(names_us)
        || entities(message).any(|entity| is_us(&entity["user"]))
        || replied(message).is_some_and(|replied| is_us(&replied["from"]))
}

/// A photo comes in several sizes.
fn media(message: &Value) -> Option<Media> {
    let (field, name, content_type) = FILES.iter().find(|(field, ..)| message.has(field))?;
    let file = message[field].items().iter().max_by_key(|size| size["width"].as_u64()).unwrap_or(&message[field]);
    Some(Media {
        id: file["file_id"].id()?,
        name: file["file_name"].words().unwrap_or(name).into(),
        content_type: file["mime_type"].words().unwrap_or(content_type).into(),
    })
}
