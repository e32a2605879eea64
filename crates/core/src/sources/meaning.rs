use super::ReplyTo;
use crate::reaction::Reading;

/// What a service means by one event.
#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub reading: Reading,
    /// Why it is no request at all.
    pub ignored: Option<&'static str>,
    /// Who must be allowed before an agent hears of it. None if no one wrote it, or the service vouches for them.
    pub sender: Option<String>,
    pub audience: Audience,
    pub reply_to: Option<ReplyTo>,
    pub media: Option<Media>,
    /// The conversation goes on under this key.
    pub moves_to: Option<String>,
}

/// Whom a message in a group is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    Us,
    /// Those who take part in its thread, which we may be among.
    Thread,
    Others,
}

/// A file that the service holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Media {
    pub id: String,
    pub name: String,
    pub content_type: String,
}

impl Meaning {
    pub(super) const ECHO: &str = "it is an echo of what the hub sent";
    pub(super) const DELETION: &str = "it is a deletion";
    pub(super) const SERVICE: &str = "it is a service message";

    pub(super) fn new(kind: &str, session_key: Option<String>, request: String) -> Self {
        Reading { kind: kind.into(), session_key, request, has_words: true }.into()
    }
}

impl From<Reading> for Meaning {
    fn from(reading: Reading) -> Self {
        let audience = Audience::Us;
        Self { reading, ignored: None, sender: None, audience, reply_to: None, media: None, moves_to: None }
    }
}
