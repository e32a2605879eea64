//! A webhook as it came, and the events that it holds.

use crate::{Error, Result, Timestamp, json, text};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;
use std::time::Duration;

const KIND_CHARS: usize = 128;
/// How far a signed time may be from ours.
const TOLERANCE_SECONDS: u64 = 300;

#[derive(Default)]
pub struct Delivery {
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    pub query: String,
    pub body: Vec<u8>,
}

pub enum Unpacked {
    /// The service only wants this answer, and nothing is stored.
    Handshake(Value),
    One(Parcel),
    Batch(Vec<Parcel>),
}

/// One event, ready to be stored.
pub struct Parcel {
    pub kind: String,
    /// The same in every repeat of the event.
    pub key: Option<String>,
    /// If set, an event whose key is older than this is no repeat.
    pub key_lasts: Option<Duration>,
    pub payload: Value,
}

impl Parcel {
    pub fn new(kind: impl Into<String>, payload: Value) -> Self {
        Self { kind: text::first_chars(&kind.into(), KIND_CHARS).into(), key: None, key_lasts: None, payload }
    }

    pub fn keyed(self, key: Option<impl AsRef<[u8]>>) -> Self {
        Self { key: key.map(text::digest), ..self }
    }
}

impl From<Parcel> for Unpacked {
    fn from(parcel: Parcel) -> Self {
        Self::One(parcel)
    }
}

impl Delivery {
    /// An empty header counts as none.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(it, _)| it == name);
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn has_type(&self, prefix: &str) -> bool {
        let beginning = self.header("content-type").and_then(|it| it.get(..prefix.len()));
        beginning.is_some_and(|it| it.eq_ignore_ascii_case(prefix))
    }

    /// JSON, a form or text. JSON is recognised whatever it is called, because `curl -d` calls everything a form.
    pub(super) fn payload(&self, max_depth: usize) -> Result<Value> {
        let body = String::from_utf8_lossy(&self.body);
        let body = body.trim_start_matches('\u{FEFF}');
        if let Some(payload) = parsed(body, max_depth)? {
            return Ok(payload);
        }
        let first_key = body.split('&').next().and_then(|first| first.split_once('='));
        let is_form =
            self.has_type("application/x-www-form-urlencoded") && first_key.is_some_and(|(key, _)| !key.contains(' '));
        let clean = |text: &str| text::without_nul(text).into_owned();
        Ok(match serde_urlencoded::from_str::<Vec<(String, String)>>(body.trim_end()) {
            Ok(fields) if is_form => fields.iter().map(|(key, value)| (clean(key), clean(value))).collect(),
            _ => clean(body).into(),
        })
    }

    /// Like [`payload`](Self::payload), for a service that may send its JSON in the form field `payload`.
    pub(super) fn unwrapped_payload(&self, max_depth: usize) -> Result<Value> {
        let outer = self.payload(max_depth)?;
        let wrapped = outer["payload"].as_str().filter(|_| outer.as_object().is_some_and(|form| form.len() == 1));
        Ok(wrapped.map_or(Ok(None), |json| parsed(json, max_depth))?.unwrap_or(outer))
    }

    /// The password of Basic authentication will do as well.
    pub(super) fn expect_bearer(&self, secret: &str) -> Result<()> {
        let offered = self.header("authorization").and_then(|it| it.split_once(' ')).and_then(|(scheme, rest)| {
            match &*scheme.to_ascii_lowercase() {
                "bearer" => Some(rest.trim().to_owned()),
                "basic" => {
                    let pair = String::from_utf8(BASE64_STANDARD.decode(rest.trim()).ok()?).ok()?;
                    Some(pair.split_once(':')?.1.to_owned())
                }
                _ => None,
            }
        });
        require(is_secret(offered.as_deref(), secret), "send the source's secret as a Bearer token")
    }

    /// The header that tells when the delivery was signed. An old one could be a replay.
    pub(super) fn recent_time(&self, header: &str, now: Timestamp) -> Result<&str> {
        let is_recent = |sent: &&str| sent.parse().is_ok_and(|sent| (now.0 / 1000).abs_diff(sent) <= TOLERANCE_SECONDS);
        let stale =
            || Error::unauthenticated(format!("the header {header} must be within 5 minutes of the hub's clock"));
        self.header(header).filter(is_recent).ok_or_else(stale)
    }

    /// Whether the header is `label` and then the HMAC of `prefix` and the body, in hex.
    pub(super) fn is_signed(&self, header: &str, label: &str, secret: &str, prefix: &str) -> bool {
        let offered = self.header(header).and_then(|it| hex::decode(it.strip_prefix(label)?).ok());
        offered.is_some_and(|offered| mac(secret.as_bytes(), prefix, &self.body).verify_slice(&offered).is_ok())
    }
}

pub(super) fn mac(key: &[u8], prefix: &str, body: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length").chain_update(prefix).chain_update(body)
}

pub(super) fn is_secret(offered: Option<&str>, secret: &str) -> bool {
    offered.is_some_and(|offered| text::is_same_secret(offered, secret))
}

pub(super) fn require(is_proven: bool, remedy: &str) -> Result<()> {
    if is_proven { Ok(()) } else { Err(Error::unauthenticated(remedy)) }
}

/// None if it is no JSON.
fn parsed(text: &str, max_depth: usize) -> Result<Option<Value>> {
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() {
        return Ok(None);
    }
    let json = json::admit(text, max_depth)?;
    Ok(serde_json::from_str(&json).or_else(|_| serde_json::from_str(&without_lone_surrogates(&json))).ok())
}

/// Services that cut text by UTF-16 units leave half a character behind. It becomes U+FFFD.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(found) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => mended.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}
