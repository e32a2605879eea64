//! The `generic` source: any JSON, form or text.

use super::Reading;
use crate::{Result, json, text};
use serde_json::Value;

const SHORTENED_CHARS: usize = 2000;

/// A body as a payload. JSON is recognised whatever it is called, because `curl -d` calls everything a form.
pub fn read_generic(body: &[u8], content_type: &str, max_depth: usize) -> Result<Value> {
    let body = String::from_utf8_lossy(body);
    let body = body.trim_start_matches('\u{FEFF}');
    if serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok()
        && let Ok(payload) = serde_json::from_str(&json::admit(body, max_depth)?)
    {
        return Ok(payload);
    }
    let is_form = content_type.trim().to_ascii_lowercase().starts_with("application/x-www-form-urlencoded")
        && body.split('&').next().and_then(|first| first.split_once('=')).is_some_and(|(key, _)| !key.contains(' '));
    let clean = |text: &str| text::without_nul(text).into_owned();
    Ok(match serde_urlencoded::from_str::<Vec<(String, String)>>(body.trim_end()) {
        Ok(fields) if is_form => fields.iter().map(|(key, value)| (clean(key), clean(value))).collect(),
        _ => clean(body).into(),
    })
}

impl Reading {
    pub fn of_generic(payload: &Value) -> Self {
        let filled = |field: &str| payload[field].as_str().filter(|text| !text.trim().is_empty());
        let words = ["text", "message", "content"].into_iter().find_map(filled).or(payload.as_str());
        let words = words.filter(|words| !words.trim().is_empty());
        let session_key = match &payload["session_key"] {
            Value::Number(number) => Some(number.to_string()),
            _ => filled("session_key").map(Into::into),
        };
        Self {
            kind: text::first_chars(filled("type").unwrap_or("event"), 128).into(),
            session_key,
            has_words: words.is_some(),
            request: match words {
                Some(words) => words.into(),
                None => text::shortened(&payload.to_string(), SHORTENED_CHARS).into(),
            },
        }
    }
}
