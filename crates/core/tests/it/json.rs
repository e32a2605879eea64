use proptest::{collection, prelude::*};
use serde_json::{Value, json};
use synapse_core::{chat::Draft, json};

/// Values whose strings look like JSON themselves, to mislead a scanner.
fn values() -> impl Strategy<Value = Value> {
    const TEXT: &str = r#"([\[\]{}"\\\x00é]|u0000){0,6}"#;
    prop_oneof![Just(Value::Null), TEXT.prop_map(Value::from)].prop_recursive(5, 24, 3, |inner| {
        prop_oneof![
            collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            collection::vec((TEXT, inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn without_nul(value: &Value) -> Value {
    let clean = |text: &str| text.replace('\0', "\u{FFFD}");
    match value {
        Value::String(text) => clean(text).into(),
        Value::Array(items) => items.iter().map(without_nul).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (clean(key), without_nul(value))).collect(),
        other => other.clone(),
    }
}

#[test]
fn a_refusal_names_the_field_or_the_limit() {
    assert!(json::object::<Draft>(r#"{"target": 5}"#).unwrap_err().detail.contains("target"));
    assert!(json::object::<Draft>(r#"["hello"]"#).unwrap_err().detail.contains("object"));
    assert!(json::admit(&json!([[[1]]]).to_string(), 2).unwrap_err().detail.contains("limits.json_depth"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn json_is_admitted_up_to_its_depth(value in values(), most in 1..5_usize) {
        prop_assert_eq!(json::admit(&value.to_string(), most).is_ok(), depth(&value) <= most);
    }

    #[test]
    fn nul_is_replaced_and_nothing_else_changes(value in values()) {
        let admitted: Value = serde_json::from_str(&json::admit(&value.to_string(), 64)?)?;
        prop_assert_eq!(admitted, without_nul(&value));
    }

    #[test]
    fn broken_json_is_left_for_the_parser_to_refuse(text in r#"([\[\]{}"\\é]|u00){0,12}"#) {
        prop_assert_eq!(json::admit(&text, 64)?.len(), text.len());
    }
}
