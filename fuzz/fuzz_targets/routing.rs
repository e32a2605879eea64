//! A routing document: it decides, or its error names a line.

#![no_main]

use serde_json::json;
use synapse_core::reaction::{Reading, Rules};

libfuzzer_sys::fuzz_target!(|document: &str| {
    let payload = json!({"kind": "refund", "order": {"id": 7, "items": ["tea", null, 1.5]}});
    let reading = Reading { kind: "event".into(), session_key: None, request: "Refund".into(), has_words: true };
    match Rules::parse(document) {
        Ok(rules) => {
            let decision = rules.decide("shop", &payload, reading);
            assert!(!decision.request.trim().is_empty());
            assert!(decision.session_key.is_none_or(|key| (1..1000).contains(&key.len())));
        }
        Err(error) => assert!(error.line.is_some_and(|line| line >= 1)),
    }
});
