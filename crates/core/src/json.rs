//! What all JSON from outside goes through, on every door.

use crate::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize};
use std::borrow::Cow;

pub type Object = serde_json::Map<String, serde_json::Value>;

/// Once parsed, a value takes tens of bytes and an object hundreds, however short it is written.
const MOST_VALUES: usize = 1_000_000;
const MOST_CONTAINERS: usize = 200_000;

/// Refuses JSON that is nested deeper than `max_depth` or has too many parts, and turns each escaped NUL into U+FFFD.
pub fn admit(json: &str, max_depth: usize) -> Result<Cow<'_, str>> {
    let bytes = json.as_bytes();
    if bytes.len() < MOST_VALUES && bytes.starts_with(b"{") && memchr::memchr3(b'{', b'[', b'\\', &bytes[1..]).is_none()
    {
        return Ok(json.into());
    }
    let mut admitted = Cow::Borrowed(json);
    let (mut depth, mut at, mut values, mut containers) = (0_usize, 0, 0, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'{' | b'[' if depth == max_depth => {
                let detail =
                    format!("the JSON is nested deeper than {max_depth} (the hub's setting limits.json_depth)");
                return Err(Error::bad_request(detail));
            }
            b'{' | b'[' => (depth, containers) = (depth + 1, containers + 1),
            b',' => values += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'"' => {
                while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
                    at += found + 1;
                    if bytes[at - 1] == b'"' {
                        break;
                    }
                    if bytes[at..].starts_with(b"u0000") {
                        admitted.to_mut().replace_range(at..at + 5, "ufffd");
                    }
                    at += 1;
                }
            }
            _ => {}
        }
    }
    if values >= MOST_VALUES || containers > MOST_CONTAINERS {
        let most = format!("{MOST_VALUES} values or {MOST_CONTAINERS} objects and lists");
        return Err(Error::too_large(format!("the JSON has over {most}; send it in pieces, or as a file")));
    }
    Ok(admitted)
}

/// Reads a JSON object. The error names the field at fault.
pub fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    // Serde would also fill a struct from an array.
    if !json.trim_start().starts_with('{') {
        return Err(Error::bad_request("expected a JSON object, such as {\"content\": \"hello\"}"));
    }
    serde_json::from_str(json).map_err(|error| {
        let located = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(json));
        let cause = located.err().map_or_else(|| error.to_string(), |located| located.to_string());
        Error::bad_request(format!("the JSON is not as expected: {}", crate::text::shortened(&cause, 300)))
    })
}

/// Writes one of our own types, none of which can fail to be JSON.
pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("wire types have text keys and no fallible parts")
}

/// For `deserialize_with` on an `Option<Option<T>>`: tells a null field from an absent one.
pub fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(field).map(Some)
}
