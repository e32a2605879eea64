//! Leaving out what strangers wrote. Fields are kept by list, so that one which a service adds later is left out.

use serde_json::Value;

/// Stands where their text was.
const LEFT_OUT: &str = "[left out: its author is not an allowed sender]";

/// Calls `screen` on every object, the outer before the inner. Returns whether any call returned true.
pub(super) fn walk(value: &mut Value, screen: &mut impl FnMut(&mut Value) -> bool) -> bool {
    let found = value.is_object() && screen(value);
    match value {
        Value::Object(fields) => fields.values_mut().fold(found, |found, inner| walk(inner, screen) | found),
        Value::Array(items) => items.iter_mut().fold(found, |found, inner| walk(inner, screen) | found),
        _ => false,
    }
}

/// Keeps an object's numbers, flags and the fields in `kept`. Those in `marked` say that they were left out.
pub(super) fn reduce(object: &mut Value, kept: &[&str], marked: &[&str]) {
    let Some(fields) = object.as_object_mut() else { return };
    fields.retain(|name, value| value.is_number() || value.is_boolean() || value.is_null() || kept.contains(&&**name));
    fields.extend(marked.iter().map(|&name| (name.into(), LEFT_OUT.into())));
}

/// Returns whether the object had any of these fields.
pub(super) fn remove(object: &mut Value, names: &[&str]) -> bool {
    let Some(fields) = object.as_object_mut() else { return false };
    names.iter().filter_map(|&name| fields.remove(name)).count() > 0
}
