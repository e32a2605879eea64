//! Reading payloads in which any field may be missing, or of another type.

use crate::text;
use serde_json::Value;

const WRITTEN_OUT_CHARS: usize = 2000;

pub(super) trait Fields {
    /// Text that is not blank.
    fn words(&self) -> Option<&str>;
    /// Text or a number.
    fn id(&self) -> Option<String>;
    fn has(&self, field: &str) -> bool;
    fn items(&self) -> &[Value];
    /// The first of these JSON pointers that leads to an id.
    fn first_id(&self, pointers: &[&str]) -> Option<String>;
    /// As JSON, shortened.
    fn written_out(&self) -> String;
}

impl Fields for Value {
    fn words(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.trim().is_empty())
    }

    fn id(&self) -> Option<String> {
        self.as_number().map(ToString::to_string).or_else(|| self.words().map(Into::into))
    }

    fn has(&self, field: &str) -> bool {
        !self[field].is_null()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], |items| items)
    }

    fn first_id(&self, pointers: &[&str]) -> Option<String> {
        pointers.iter().find_map(|pointer| self.pointer(pointer)?.id())
    }

    fn written_out(&self) -> String {
        text::shortened(&self.to_string(), WRITTEN_OUT_CHARS).into()
    }
}

/// The parts that are there.
pub(super) fn joined(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
