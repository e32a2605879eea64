//! Any JSON, form or text.

use super::Meaning;
use super::fields::Fields;
use crate::reaction::Reading;
use serde_json::Value;

pub(super) fn kind(payload: &Value) -> &str {
    payload["type"].words().unwrap_or("event")
}

/// The payload itself if it is text, or else its field of words.
pub(super) fn words(payload: &Value) -> Option<&str> {
    ["text", "message", "content"].into_iter().find_map(|field| payload[field].words()).or(payload.words())
}

pub(super) fn read(kind: &str, payload: &Value) -> Meaning {
    let words = words(payload);
    let request = words.map_or_else(|| payload.written_out(), Into::into);
    Reading { kind: kind.into(), session_key: payload["session_key"].id(), request, has_words: words.is_some() }.into()
}
