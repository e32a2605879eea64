//! What the dispatcher's model may pick, and what code makes of its picks.

use crate::{contexts::outside_text, routes::workspace};
use proptest::{collection::btree_map, prelude::*};
use serde_json::{Value, json};
use synapse_core::reaction::{Choice, DecidedBy, Decision, Turn};

fn choice(payload: &Value) -> Choice {
    Choice::new("Outages go to web/a, or else to web/gone or owner.", &workspace(), payload)
}

fn decide(payload: &Value, key_fields: &[&str], profile: &str) -> Result<Decision, String> {
    let built_in = Decision {
        decided_by: DecidedBy::BuiltIn,
        reason: String::new(),
        ignore: false,
        session_key: Some("built in".into()),
        profile: None,
        request: "as it came".into(),
        on_busy: None,
    };
    let reply = json!({"key_fields": key_fields, "profile": profile, "request_field": "none"});
    choice(payload).decide(&format!("Sure: {reply} Anything else?"), &built_in, false)
}

fn key(payload: &Value, key_fields: &[&str]) -> String {
    decide(payload, key_fields, "usual").unwrap().session_key.unwrap()
}

fn payloads() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![outside_text().prop_map(Value::from), any::<i64>().prop_map(Value::from), Just(Value::Null)];
    leaf.prop_recursive(3, 40, 8, |inner| btree_map("[a-c<\n.]{1,3}", inner, 0..8).prop_map(Value::from_iter))
}

#[test]
fn only_a_present_mind_that_the_prose_names_can_be_picked() {
    assert_eq!(choice(&json!({})).schema()["properties"]["profile"]["enum"], json!(["web/a", "usual"]));
    assert_eq!(decide(&json!({}), &[], "WEB/A").unwrap().profile.as_deref(), Some("web/a"));
    for unlisted in ["web/b", "web/gone", "owner"] {
        let decision = decide(&json!({"host": "db"}), &["host"], unlisted).unwrap();
        assert_eq!((decision.profile, decision.session_key.as_deref()), (None, Some("host:db")));
        assert!(decision.reason.contains("not on the list"));
    }
}

#[test]
fn one_thing_has_one_key_in_payloads_of_any_shape() {
    for (payload, field) in [
        (json!({"order": {"id": 7}}), "order.id"),
        (json!({"order_id": " 7"}), "order_id"),
        (json!({"data": [{"orderId": 7}]}), "data.0.orderId"),
    ] {
        assert_eq!(key(&payload, &[field]), "orderid:7");
    }
    assert_eq!(key(&json!({"order": 7}), &["none"]), "built in");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn each_offered_field_gives_a_key_and_no_other_does(payload in payloads()) {
        for field in choice(&payload).schema()["properties"]["request_field"]["enum"].as_array().unwrap() {
            let field = field.as_str().unwrap();
            prop_assert_eq!(key(&payload, &[field]) == "built in", field == "none");
            let unlisted = format!("{field}z");
            prop_assert!(decide(&payload, &[&unlisted], "usual").is_err());
        }
    }

    #[test]
    fn a_key_depends_on_the_values_and_not_on_the_order_of_picks(values in prop::array::uniform4("(1|,b:|%2C){1,3}")) {
        let [one, other] = [0, 2].map(|at| json!({"a": values[at], "b": values[at + 1]}));
        prop_assert_eq!(key(&one, &["a", "b"]) == key(&other, &["b", "a", "b"]), one == other);
    }

    #[test]
    fn a_payload_stays_inside_its_quoting_and_the_window(payload in payloads(), kind in outside_text()) {
        let choice = choice(&payload).within(1500);
        prop_assert!(choice.context("shop", "event").tokens() <= 1600);
        let Some(Turn::User { text, .. }) = choice.context("shop", &kind).turns.pop() else { panic!("no question") };
        prop_assert!(text.matches('<').count() == 2 && text.ends_with("\n</event>"));
    }
}
