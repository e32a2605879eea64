//! Ids, each a type of its own.

use crate::Error;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use std::{fmt, str::FromStr};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, utoipa::ToSchema)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let id = IdVisitor($prefix).visit_str::<de::value::Error>(text);
                id.map(Self).map_err(|error| Error::bad_request(error.to_string()))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(IdVisitor($prefix)).map(Self)
            }
        }
    )+};
}

ids! {
    /// A tenant.
    WorkspaceId "",
    /// A person or a mind.
    MemberId "",
    /// A message. Ids rise in commit order. As input, `"12"` and `msg_012` mean 12 as well.
    MessageId "msg_",
    /// The main chat, a channel or a session.
    ThreadId "",
    /// A file. As input, `"12"` and `file_012` mean 12 as well.
    FileId "file_",
    /// An invitation or a bus token.
    TokenId "",
    SourceId "",
    EventId "",
    RunId "",
    /// An item of the outbox.
    OutboxId "",
    /// An outgoing webhook.
    WebhookId "",
    /// One spell of one hub process in a cluster.
    NodeId "",
    /// One way to notify one person.
    NotifierId "",
    /// A person's number in Telegram.
    TelegramUserId "",
}

impl MessageId {
    pub const MAX: Self = Self(i64::MAX);
}

/// Takes a number, or its digits as text after an optional prefix.
struct IdVisitor(&'static str);

impl Visitor<'_> for IdVisitor {
    type Value = i64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an id, such as 12")
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<i64, E> {
        id.try_into().map_err(|_| E::invalid_value(de::Unexpected::Unsigned(id), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<i64, E> {
        let plain = text.trim().to_ascii_lowercase();
        match plain.strip_prefix(self.0).unwrap_or(&plain).parse() {
            Ok(id) => self.visit_u64(id),
            Err(_) => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}
