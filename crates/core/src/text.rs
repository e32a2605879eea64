//! Small rules about text.

use sha2::{Digest, Sha256};
use std::borrow::Cow;

/// NUL becomes U+FFFD, because PostgreSQL cannot store it.
pub fn without_nul(text: &str) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "\u{FFFD}").into() } else { text.into() }
}

/// At most the first `count` characters.
pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// Like [`first_chars`], with an ellipsis where something was cut.
pub fn shortened(text: &str, count: usize) -> Cow<'_, str> {
    let kept = first_chars(text, count);
    if kept.len() == text.len() { text.into() } else { format!("{kept}…").into() }
}

/// SHA-256, in hex.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Digests are compared, so the time taken tells nothing about the secret.
pub fn is_same_secret(offered: &str, secret: &str) -> bool {
    Sha256::digest(offered) == Sha256::digest(secret)
}
