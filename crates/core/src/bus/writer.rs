use serde::Serialize;

/// Writes one JSON object, field by field, so that parts of another frame can be spliced in unparsed.
pub struct FrameWriter<'a>(&'a mut Vec<u8>);

impl<'a> FrameWriter<'a> {
    pub fn chat(out: &'a mut Vec<u8>) -> Self {
        out.extend_from_slice(br#"{"type":"chat""#);
        Self(out)
    }

    /// `key` is one of ours, and needs no escaping. `json` is a whole JSON value.
    #[inline]
    pub fn raw(&mut self, key: &str, json: &str) -> &mut Self {
        self.0.extend_from_slice(b",\"");
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    pub fn field(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> &mut Self {
        self.raw(key, "");
        serde_json::to_writer(&mut *self.0, value).expect("wire types are JSON, and a Vec takes any write");
        self
    }

    pub fn optional(&mut self, key: &str, value: Option<impl Serialize>) -> &mut Self {
        match value {
            Some(value) => self.field(key, &value),
            None => self,
        }
    }

    /// Adds every field of `object`, which is a JSON object or empty.
    pub fn splice(&mut self, object: &str) -> &mut Self {
        if let Some(fields) = object.get(1..object.len().saturating_sub(1)).filter(|fields| !fields.is_empty()) {
            self.0.push(b',');
            self.0.extend_from_slice(fields.as_bytes());
        }
        self
    }

    pub fn end(&mut self) {
        self.0.push(b'}');
    }
}
