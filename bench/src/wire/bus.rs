//! The bus's frames, read without parsing their JSON.

use super::excerpt;
use anyhow::{Result, bail};
use memchr::{memchr, memmem::Finder};
use serde_json::{Value, json};
use std::sync::LazyLock;

pub fn greeting(name: &str, token: &str) -> Value {
    json!({"sender": name, "target": "System", "type": "heartbeat", "payload": "online", "token": token})
}

/// The first `type` in a frame. A refusal is an error.
pub fn kind(frame: &[u8]) -> Result<&[u8]> {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""type":"#));
    let kind = after(frame, &KEY).strip_prefix(b"\"").and_then(|rest| Some(&rest[..memchr(b'"', rest)?]));
    match kind {
        Some(kind) if !matches!(kind, b"error" | b"name_conflict") && !kind.ends_with(b"_denied") => Ok(kind),
        _ => bail!("refused: {}", excerpt(frame)),
    }
}

pub fn says_delivered(receipt: &[u8]) -> bool {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""delivered":"#));
    after(receipt, &KEY).starts_with(b"true")
}

fn after<'a>(frame: &'a [u8], key: &Finder) -> &'a [u8] {
    key.find(frame).map_or(&[], |at| frame[at + key.needle().len()..].trim_ascii_start())
}
