//! CloudEvents over HTTP. Whatever its mode, an event is stored in the structured form.

use super::delivery::is_secret;
use super::fields::{Fields, joined};
use super::{Delivery, Meaning, Service, Unpacked, generic};
use crate::json::Object;
use crate::reaction::Source;
use crate::{Error, Result, Timestamp, text};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// A batch is stored in one transaction, which other writes wait for.
const MOST_IN_A_BATCH: usize = 10_000;

pub(super) struct CloudEvents;

impl Service for CloudEvents {
    fn verify(&self, delivery: &Delivery, secret: &str, _: Timestamp) -> Result<()> {
        let query = serde_urlencoded::from_str::<Vec<(String, String)>>(&delivery.query).unwrap_or_default();
        let token = query.iter().find(|(name, _)| name == "access_token").map(|(_, token)| &**token);
        if is_secret(token, secret) { Ok(()) } else { delivery.expect_bearer(secret) }
    }

    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        let parcel = |event: Value| {
            let key = pair(&event, "id");
            self.parcel(event).keyed(key)
        };
        if !delivery.has_type("application/cloudevents") && delivery.header("ce-specversion").is_some() {
            return Ok(parcel(structured(delivery, max_depth)?).into());
        }
        match delivery.payload(max_depth)? {
            Value::Array(events) if delivery.has_type("application/cloudevents-batch") => {
                if events.len() > MOST_IN_A_BATCH {
                    return Err(Error::too_large(format!("a batch holds at most {MOST_IN_A_BATCH} events")));
                }
                Ok(Unpacked::Batch(events.into_iter().map(parcel).collect()))
            }
            event => Ok(parcel(event).into()),
        }
    }

    fn read(&self, _: &Source, kind: &str, event: &Value) -> Meaning {
        let Some(origin) = event["source"].words() else { return generic::read(kind, event) };
        let (data, words) = (&event["data"], generic::words(&event["data"]));
        let heading = joined([Some(format!("{kind} from {origin}")), event["subject"].id()], ", about ");
        let details = words.map(Into::into).or_else(|| event.has("data").then(|| data.written_out()));
        let mut meaning = Meaning::new(kind, pair(event, "subject"), joined([Some(heading), details], "\n\n"));
        meaning.reading.has_words = words.is_some();
        meaning
    }
}

/// An attribute means something only within its `source`, which is a URI and so has no space.
fn pair(event: &Value, attribute: &str) -> Option<String> {
    Some(format!("{} {}", event["source"].words()?, event[attribute].id()?))
}

/// In binary mode the attributes are headers, and the body is the data.
fn structured(delivery: &Delivery, max_depth: usize) -> Result<Value> {
    let attribute = |(name, value): &(String, String)| Some((name.strip_prefix("ce-")?.into(), decoded(value).into()));
    let mut event: Object = delivery.headers.iter().filter_map(attribute).collect();
    event.extend(delivery.header("content-type").map(|it| ("datacontenttype".into(), it.into())));
    event.extend(match str::from_utf8(&delivery.body) {
        Ok("") => None,
        Ok(body) if !body.contains('\0') => Some(("data".into(), delivery.payload(max_depth)?)),
        _ => Some(("data_base64".into(), BASE64_STANDARD.encode(&delivery.body).into())),
    });
    Ok(event.into())
}

fn decoded(header: &str) -> String {
    let quoted = header.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let unescaped = |inner: &str| inner.split(r"\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join(r"\");
    let unquoted = quoted.map_or_else(|| header.into(), unescaped);
    text::without_nul(&percent_decode_str(&unquoted).decode_utf8_lossy()).into()
}
