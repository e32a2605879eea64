//! The routing document, and what a generic source makes of a body.

use proptest::prelude::*;
use serde_json::{Value, json};
use synapse_core::reaction::{DecidedBy, Decision, OnBusy, Reading, Rules, SourceKind};

const DOCUMENT: &str = r#"Refunds go to billing.

```route
when = "type == 'ping'"
ignore = true
```

```route
source = "Shop"
when = "payload.kind == 'refund'"
session_key = "order:{{ payload.order.id }}"
profile = "billing"
request = "Refund asked: {{ payload.why }}"
on_busy = "queue"
```

```toml
this = "is prose, not a rule"
```

```route
session_key = "any:{{ payload.order.id }}"
```
"#;

fn decide(document: &str, source: &str, payload: Value) -> Decision {
    Rules::parse(document).unwrap().decide(source, &payload, generic(&payload))
}

fn generic(payload: &Value) -> Reading {
    crate::sources::read(SourceKind::Generic, payload).reading
}

fn refund(id: impl Into<Value>, why: &str) -> Value {
    json!({"kind": "refund", "order": {"id": id.into()}, "why": why, "text": "as sent"})
}

#[test]
fn the_first_rule_that_matches_decides() {
    let expected = Decision {
        decided_by: DecidedBy::Rule,
        reason: "the rule at line 8".into(),
        ignore: false,
        session_key: Some("order:7".into()),
        profile: Some("billing".into()),
        request: "Refund asked: broken".into(),
        on_busy: Some(OnBusy::Queue),
    };
    assert_eq!(decide(DOCUMENT, "shop", refund(7, "broken")), expected);
    assert_eq!(decide(&format!("\u{FEFF}{}", DOCUMENT.replace('\n', "\r\n")), "shop", refund(7, "broken")), expected);
    assert!(decide(DOCUMENT, "shop", json!({"type": "ping", "order": {"id": 7}})).ignore);
}

#[test]
fn what_a_rule_leaves_open_comes_from_the_source() {
    let decision = decide(DOCUMENT, "warehouse", refund(7, "broken"));
    assert_eq!((decision.session_key.as_deref(), &*decision.request), (Some("any:7"), "as sent"));
    assert_eq!(decision.profile, None);
}

#[test]
fn a_rule_that_names_a_missing_or_null_field_does_not_match() {
    for payload in [json!({"kind": "refund"}), refund(Value::Null, "broken"), json!("plain text")] {
        let decision = decide(DOCUMENT, "shop", payload);
        assert_eq!((decision.decided_by, decision.session_key), (DecidedBy::BuiltIn, None));
    }
}

#[test]
fn a_rule_that_would_run_for_ever_does_not_match() {
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}.{% endfor %}{% endfor %}";
    assert_eq!(decide(&format!("```route\nrequest = '{endless}'\n```"), "s", json!({})).decided_by, DecidedBy::BuiltIn);
}

#[test]
fn a_broken_rule_is_refused_with_its_line_in_the_document() {
    for broken in ["not toml", "sesion_key = 'a'", "when = 'a =='", "request = '{{ a'", "on_busy = 'later'"] {
        let error = Rules::parse(&format!("Prose\n\n```route\nprofile = 'a'\n{broken}\n```")).err().unwrap();
        assert_eq!((error.problem().status, error.line), (400, Some(5)), "{broken}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn outside_text_reaches_the_request_as_it_is(why in r#"(\{\{ source \}\}|\{%|[<>&"'é]){1,6}"#) {
        prop_assert_eq!(decide(DOCUMENT, "shop", refund(7, &why)).request, format!("Refund asked: {why}"));
    }

    #[test]
    fn keys_are_short_and_stay_distinct(shared in "é{0,400}", one in "[ab]", other in "[ab]") {
        let key = |end: &str| decide(DOCUMENT, "shop", refund(format!("{shared}{end}"), "")).session_key.unwrap();
        prop_assert_eq!(key(&one) == key(&other), one == other);
        prop_assert!(key(&one).chars().count() < 300);
    }
}
