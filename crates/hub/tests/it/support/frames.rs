//! Looking into JSON.

use serde_json::Value;

/// Fails unless `frame` has each field of `expected`. It may have more, at any depth.
#[track_caller]
pub fn assert_has(frame: &Value, expected: Value) {
    assert!(has(frame, &expected), "expected {expected}\n      in {frame}");
}

fn has(got: &Value, expected: &Value) -> bool {
    match (got, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(key, value)| has(&got[key], value)),
        (Value::Array(got), Value::Array(items)) => {
            got.len() == items.len() && got.iter().zip(items).all(|(got, item)| has(got, item))
        }
        _ => got == expected,
    }
}

#[track_caller]
pub fn list(array: &Value) -> Vec<Value> {
    array.as_array().unwrap_or_else(|| panic!("not a list: {array}")).clone()
}
