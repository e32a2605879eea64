//! The message that every protocol carries.

use crate::text::Language;
use crate::wire::{excerpt, put_number, take_number};
use anyhow::{Context, Result};
use memchr::memchr;

/// Frames in one stream: `open`, 200 chunks and `done`.
pub const STREAM_FRAMES: u64 = 202;
/// The address that every [`Role::Subscriber`] hears.
pub const ALL: &str = "all";

#[derive(Clone, PartialEq)]
pub enum Role {
    /// Sends transient stream frames to an address.
    Producer(String),
    /// Sends stored, acknowledged messages to an address.
    Sender(String),
    /// Receives the transient frames addressed to its name.
    Consumer,
    /// Receives the transient frames addressed to [`ALL`].
    Subscriber,
    /// Receives the stored messages addressed to its name.
    Receiver,
}

/// Which sender, and which of its messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tag {
    pub source: usize,
    pub index: u64,
}

impl Tag {
    /// The tag of the [`Text`] in a frame, which must have arrived whole.
    pub fn find(frame: &[u8]) -> Result<Self> {
        let parse = || {
            let (source, rest) = take_number(&frame[memchr(b'~', frame)? + 1..])?;
            let (index, rest) = take_number(rest.strip_prefix(b":")?)?;
            let (length, rest) = take_number(rest.strip_prefix(b":")?)?;
            // A server may escape other scripts, which makes the text longer.
            (memchr(b'~', rest)? > length as usize).then_some(Self { source: source as usize, index })
        };
        parse().with_context(|| format!("a damaged message: {}", excerpt(frame)))
    }
}

/// Written as `~SOURCE:INDEX:LENGTH words~`. No protocol escapes the marks, so a reader needs no JSON parser.
#[derive(Clone, Default)]
pub struct Text(String);

impl Text {
    const USUAL_TAG_BYTES: usize = 13;

    pub fn new(language: Language, bytes: usize) -> Self {
        Self(language.text(bytes.saturating_sub(Self::USUAL_TAG_BYTES)))
    }

    pub fn tagged(&self, tag: Tag) -> String {
        let mut out = Vec::new();
        self.put(tag, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    fn put(&self, tag: Tag, out: &mut Vec<u8>) {
        for (mark, number) in [(b'~', tag.source as u64), (b':', tag.index), (b':', self.0.len() as u64)] {
            out.push(mark);
            put_number(number, out);
        }
        out.push(b' ');
        out.extend_from_slice(self.0.as_bytes());
        out.push(b'~');
    }
}

/// The bus's chat frame. NATS carries the same bytes as its payload.
pub struct Envelope {
    head: String,
    is_stored: bool,
    text: Text,
    frame: Vec<u8>,
}

impl Envelope {
    pub fn new(name: &str, role: &Role, text: &Text) -> Self {
        let (target, text) = match role {
            Role::Producer(target) | Role::Sender(target) => (target.as_str(), text.clone()),
            _ => ("", Text::default()),
        };
        let head = format!(r#"{{"sender":"{name}","target":"{target}","type":"chat","timestamp":1800000000.5,"#);
        Self { head, is_stored: matches!(role, Role::Sender(_)), text, frame: Vec::new() }
    }

    pub fn frame(&mut self, tag: Tag) -> &[u8] {
        let out = &mut self.frame;
        out.clear();
        out.extend_from_slice(self.head.as_bytes());
        let (fields, text): (&[u8], _) = if self.is_stored {
            (br#""receipt_requested":true,"payload":""#, &self.text)
        } else {
            out.extend_from_slice(br#""kind":"stream","stream_id":"s"#);
            put_number(tag.source as u64, out);
            out.push(b'-');
            put_number(tag.index / STREAM_FRAMES, out);
            out.extend_from_slice(br#"","seq":"#);
            put_number(tag.index % STREAM_FRAMES, out);
            // `open` and `done` have no text, so their tag rides in `payload`.
            match tag.index % STREAM_FRAMES {
                0 => (br#","frame_type":"open","text":"","payload":""#, &Text::default()),
                seq if seq == STREAM_FRAMES - 1 => (br#","frame_type":"done","text":"","payload":""#, &Text::default()),
                _ => (br#","frame_type":"chunk","payload":"","text":""#, &self.text),
            }
        };
        out.extend_from_slice(fields);
        text.put(tag, out);
        out.extend_from_slice(br#""}"#);
        out
    }
}
