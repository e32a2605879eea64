//! The digest of a request. Stock clients compute it too, over JSON as Python writes it.

use crate::{Error, Result, json, text};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

pub fn request_digest(frame: &str) -> Result<String> {
    let mut fields: BTreeMap<String, &RawValue> = json::object(frame)?;
    fields.retain(|key, _| !matches!(&**key, "timestamp" | "client_timestamp" | "auth" | "signature"));
    let canonical =
        object(fields).map_err(|error| Error::bad_request(format!("the request is not valid JSON: {error}")))?;
    let mut ascii = String::with_capacity(canonical.len());
    for unit in canonical.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7F) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    Ok(text::digest(ascii))
}

/// Keys sorted, no spaces, and numbers as they came.
fn canonical(value: &RawValue) -> serde_json::Result<String> {
    let written = value.get();
    Ok(match written.as_bytes()[0] {
        b'{' => object(serde_json::from_str(written)?)?,
        b'[' => {
            let items = serde_json::from_str::<Vec<&RawValue>>(written)?.into_iter().map(canonical);
            format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(","))
        }
        b'"' => json::write(&serde_json::from_str::<String>(written)?),
        _ => written.into(),
    })
}

fn object(fields: BTreeMap<String, &RawValue>) -> serde_json::Result<String> {
    let fields = fields.into_iter().map(|(key, value)| Ok(format!("{}:{}", json::write(&key), canonical(value)?)));
    Ok(format!("{{{}}}", fields.collect::<serde_json::Result<Vec<_>>>()?.join(",")))
}
