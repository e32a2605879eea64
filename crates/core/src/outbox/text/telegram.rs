//! Telegram's `sendMessage`. Styles go as entities beside the text, so there is no markup to escape or to get wrong.

use super::split::split;
use super::styled::{Style, Styled, ends_in_a_url};
use crate::sources::ReplyTo;
use serde_json::{Value, json};
use std::ops::Range;

const MOST_UNITS: usize = 4096;
/// Telegram drops any more without a word.
const MOST_ENTITIES: usize = 100;

/// Without their address. A preview would have Telegram fetch any URL that a model was talked into writing.
pub fn messages(markdown: &str) -> Vec<Value> {
    let styled = Styled::of(markdown);
    split(&styled.text, &styled.blocks(), MOST_UNITS, |part| {
        let entities = entities(styled.runs_in(part.clone()))?;
        Some(json!({"text": styled.text[part], "entities": entities, "link_preview_options": {"is_disabled": true}}))
    })
}

/// Adds the fields that say where a message or a chat action goes.
pub fn address(body: &mut Value, place: &ReplyTo) {
    let ReplyTo::Telegram { chat, topic, direct_topic, business_connection, .. } = place else { return };
    body["chat_id"] = json!(chat);
    if let Some(topic) = topic {
        body["message_thread_id"] = json!(topic);
    }
    if let Some(topic) = direct_topic {
        body["direct_messages_topic_id"] = json!(topic);
    }
    if let Some(connection) = business_connection {
        body["business_connection_id"] = json!(connection);
    }
}

/// Only in a group is it unclear who is being answered.
pub(super) fn quote(body: &mut Value, place: &ReplyTo) {
    if let ReplyTo::Telegram { chat: ..0, message: Some(asked), .. } = place {
        body["reply_parameters"] = json!({"message_id": asked, "allow_sending_without_reply": true});
    }
}

/// None if there are too many.
fn entities<'a>(runs: impl Iterator<Item = (&'a str, &'a Style)>) -> Option<Vec<Value>> {
    let (mut entities, mut offset) = (Vec::new(), 0);
    for (text, style) in runs {
        let mut pieces = Vec::new();
        let mut rest = 0;
        // As code, a name is not a mention.
        let can_mention = style.link.is_none() && style.block.is_none() && !style.code;
        for name in names(text).take(if can_mention { MOST_ENTITIES + 1 } else { 0 }) {
            pieces.extend([(rest..name.start, style.clone()), (name.clone(), Style { code: true, ..style.clone() })]);
            rest = name.end;
        }
        pieces.push((rest..text.len(), style.clone()));
        for (piece, style) in pieces.into_iter().filter(|(piece, _)| !piece.is_empty()) {
            let length = text[piece].encode_utf16().count();
            for mut entity in kinds(&style) {
                (entity["offset"], entity["length"]) = (offset.into(), length.into());
                entities.push(entity);
            }
            offset += length;
        }
        if entities.len() > MOST_ENTITIES {
            return None;
        }
    }
    Some(entities)
}

/// Code cannot be combined with anything.
fn kinds(style: &Style) -> Vec<Value> {
    match style {
        Style { block: Some(language), .. } if language.is_empty() => vec![json!({"type": "pre"})],
        Style { block: Some(language), .. } => vec![json!({"type": "pre", "language": language})],
        Style { code: true, link: None, .. } => vec![json!({"type": "code"})],
        Style { bold, italic, struck, link, .. } => {
            let plain = [(bold, "bold"), (italic, "italic"), (struck, "strikethrough")];
            let plain = plain.into_iter().filter(|(is_on, _)| **is_on).map(|(_, kind)| json!({"type": kind}));
            plain.chain(link.iter().map(|url| json!({"type": "text_link", "url": url}))).collect()
        }
    }
}

/// Each `@name`, but not an e-mail address or a part of a URL.
fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_of_a_name = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
    text.match_indices('@').filter_map(move |(at, _)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let length = after.len() - after.trim_start_matches(is_of_a_name).len();
        let is_name = length > 0 && !before.ends_with(is_of_a_name) && !ends_in_a_url(before);
        is_name.then_some(at..at + 1 + length)
    })
}
