//! The names of people, minds, guests and sources.

use crate::{Error, Result};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// The sender of every frame that the hub makes.
pub const HUB: &str = "SynapseHub";
/// The target that means everyone.
pub const ALL: &str = "all";
/// The target that means every person.
pub const PEOPLE: &str = "people";
/// The profile that answers when no other is named.
pub const ASSISTANT: &str = "assistant";

pub const MAX_CHARS: usize = 64;
/// Stock clients build long names from project folders, so a guest has more room.
pub const MAX_GUEST_BYTES: usize = 256;

/// The form in which two names count as the same.
pub fn fold(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    name.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect::<String>().into()
}

pub fn is_reserved(name: &str) -> bool {
    name.contains('@') || ["synapsehub", "synapse", "system", ALL, PEOPLE].contains(&&*fold(name))
}

/// A guest's name is free text, as long as a reply to it cannot be read as going to someone else.
pub fn suits_a_guest(name: &str) -> bool {
    !is_reserved(name) && !name.contains([',', '*', '?', '[']) && name == name.trim() && name == owner(name)
}

/// The name that `X-rx` or `X-pane-rx` listens for; any other name listens for itself.
pub fn owner(name: &str) -> &str {
    let owner = name.strip_suffix("-pane-rx").or_else(|| name.strip_suffix("-rx"));
    owner.filter(|owner| !owner.is_empty()).unwrap_or(name)
}

/// The text before the first `/`.
pub fn project(name: &str) -> Option<&str> {
    name.split_once('/').map(|(project, _)| project).filter(|project| !project.is_empty())
}

/// Whether `text` has the name as a word of its own, in any letter case.
pub fn is_named_in(text: &str, name: &str) -> bool {
    let (text, name) = (fold(text), fold(name));
    let continues = |sign: char| (sign.is_alphanumeric() && !crate::search::is_unspaced(sign)) || "_-/".contains(sign);
    text.match_indices(&*name)
        .any(|(at, _)| !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues))
}

/// A name for a person, a mind or a source, as it will be stored.
pub fn validate(typed: &str) -> Result<String> {
    let name: String = typed.trim().nfc().collect();
    let fault = if name.is_empty() {
        "is empty".into()
    } else if name.chars().count() > MAX_CHARS {
        format!("is longer than {MAX_CHARS} characters")
    } else if let Some(sign) = name.chars().find(|&sign| sign.is_control() || ",*?[]@".contains(sign)) {
        format!("contains {sign:?}, which could not be written in a target")
    } else if matches!(&*name, "." | "..") {
        "could not be written in a URL".into()
    } else if is_reserved(&name) {
        "is reserved".into()
    } else if owner(&fold(&name)) != fold(&name) {
        "ends in -rx, which marks a sidecar".into()
    } else {
        return Ok(name);
    };
    Err(Error::bad_request(format!("the name {fault}; choose another")))
}
