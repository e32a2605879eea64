//! An inbound frame, parsed once and not copied.

use super::FrameWriter;
use crate::{Error, Result, chat, json, keywords};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

keywords! {
    /// The fields that the hub reads on a chat.
    Field {
        Type = "type",
        Sender = "sender",
        Target = "target",
        Payload = "payload",
        Timestamp = "timestamp",
        Channel = "channel",
        Kind = "kind",
        StreamId = "stream_id",
        Seq = "seq",
        FrameType = "frame_type",
        Text = "text",
        Bounds = "bounds",
        Keep = "keep",
        Metadata = "metadata",
        ThreadId = "thread_id",
        ReplyToId = "reply_to_id",
        ReceiptRequested = "receipt_requested",
        ClientMsgId = "client_msg_id",
    }
}

/// Credentials, and what only the hub may say.
fn is_dropped(key: &str) -> bool {
    matches!(key, "token" | "owner_lease" | "auth" | "signature")
        || matches!(key, "role" | "reaction" | "replayed" | "msg_id" | "hub_id" | "client_timestamp")
}

#[derive(Debug, Default)]
pub struct Envelope<'a> {
    known: [Option<&'a str>; Field::ALL.len()],
    /// The sender's own fields, which are passed on as they came.
    others: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a> Envelope<'a> {
    pub fn parse(frame: &'a str) -> Result<Self> {
        serde_json::from_str(frame).map_err(|error| Error::bad_request(format!("a frame is one JSON object: {error}")))
    }

    /// The field's JSON, unless it is absent or null.
    #[inline]
    pub fn raw(&self, field: Field) -> Option<&'a str> {
        self.known[field as usize].filter(|json| *json != "null")
    }

    #[inline]
    pub fn text(&self, field: Field) -> Result<Option<Cow<'a, str>>> {
        let Some(json) = self.raw(field) else { return Ok(None) };
        match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if memchr::memchr(b'\\', plain.as_bytes()).is_none() => Ok(Some(plain.into())),
            _ => Ok(self.value::<String>(field)?.map(Cow::Owned)),
        }
    }

    pub fn value<T: Deserialize<'a>>(&self, field: Field) -> Result<Option<T>> {
        let value = self.raw(field).map(serde_json::from_str).transpose();
        value.map_err(|error| Error::bad_request(format!("the field {field} is not as expected: {error}")))
    }

    pub fn is_set(&self, flag: Field) -> bool {
        self.raw(flag) == Some("true")
    }

    /// An id, if the field is a whole number. Any other value is the sender's own business.
    pub fn id<T: Deserialize<'a>>(&self, field: Field) -> Option<T> {
        self.raw(field).filter(|json| !json.starts_with('"')).and_then(|json| serde_json::from_str(json).ok())
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.text(Field::Kind), Ok(Some(kind)) if kind == "stream")
    }

    /// `metadata`, if it is an object, without the mark that only the hub may set.
    pub fn metadata(&self) -> Result<Option<json::Object>> {
        if !self.raw(Field::Metadata).is_some_and(|json| json.starts_with('{')) {
            return Ok(None);
        }
        let mut metadata = self.value(Field::Metadata)?;
        metadata.iter_mut().for_each(chat::strip_hub_source);
        Ok(metadata)
    }

    /// The fields of a stored chat that have no place in a message, as a JSON object; or empty.
    pub fn extra(&self) -> Result<String> {
        use Field::*;
        let is_extra = |field: Field, json: &str| match field {
            Kind | StreamId | FrameType | Text | Bounds | Keep | ClientMsgId => true,
            Metadata => !json.starts_with('{'),
            ThreadId | ReplyToId => self.id::<u64>(field).is_none(),
            _ => false,
        };
        let known = Field::ALL.iter().filter_map(|&field| Some((field, self.raw(field)?)));
        let fields = known
            .filter(|&(field, json)| is_extra(field, json))
            .map(|(field, json)| (field.as_str(), json))
            .chain(self.raw(Timestamp).map(|json| ("client_timestamp", json)))
            .chain(self.others.iter().map(|(key, json)| (&**key, *json)));
        let mut extra = String::new();
        for (key, json) in fields {
            // Half a surrogate pair or a number like 1e999 would break every snapshot that holds it.
            serde_json::from_str::<serde_json::Value>(json)
                .map_err(|error| Error::bad_request(format!("the field {key} is not valid JSON: {error}")))?;
            extra.extend([if extra.is_empty() { "{" } else { "," }, &json::write(&key), ":", json]);
        }
        Ok(if extra.is_empty() { extra } else { extra + "}" })
    }

    /// A stream frame's `text` and `payload`, which stock clients make equal. Either stands in for the other.
    pub fn stream_texts(&self) -> Result<(Cow<'a, str>, Cow<'a, str>)> {
        let text = self.text(Field::Text)?;
        let payload = if self.raw(Field::Payload) == self.raw(Field::Text) { None } else { self.text(Field::Payload)? };
        Ok(match text {
            Some(text) => (text, payload.unwrap_or_default()),
            None => (payload.unwrap_or_default(), "".into()),
        })
    }

    /// Writes a stream frame as its readers get it. `stamped` holds the fields that the hub decides.
    pub fn relay(&self, stamped: &str, now: &str, metadata: Option<json::Object>, out: &mut Vec<u8>) {
        use Field::*;
        let mut frame = FrameWriter::chat(out);
        let either = |one, other| self.raw(one).or(self.raw(other)).unwrap_or("\"\"");
        frame.splice(stamped).raw("timestamp", now);
        frame.raw("payload", either(Payload, Text)).raw("text", either(Text, Payload));
        for field in [Seq, FrameType, Bounds, Keep] {
            if let Some(json) = self.raw(field) {
                frame.raw(field.as_str(), json);
            }
        }
        if let Some(json) = self.raw(Timestamp) {
            frame.raw("client_timestamp", json);
        }
        for (key, json) in &self.others {
            let key = json::write(key);
            frame.raw(&key[1..key.len() - 1], json);
        }
        frame.optional("metadata", metadata).end();
    }
}

impl<'de> Deserialize<'de> for Envelope<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EnvelopeVisitor)
    }
}

struct EnvelopeVisitor;

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for EnvelopeVisitor {
    type Value = Envelope<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut envelope = Envelope::default();
        while let Some((Key(key), value)) = fields.next_entry::<Key, &RawValue>()? {
            match Field::from_word(&key) {
                Some(field) => envelope.known[field as usize] = Some(value.get()),
                None if is_dropped(&key) => {}
                None => envelope.others.push((key, value.get())),
            }
        }
        Ok(envelope)
    }
}
