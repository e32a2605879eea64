use proptest::{collection::btree_map, prelude::*};
use serde_json::{Value, json};
use synapse_core::MessageId;
use synapse_core::bus::{Envelope, Field, message_at, seq_of};

fn extra(frame: &Value) -> Value {
    serde_json::from_str(&Envelope::parse(&frame.to_string()).unwrap().extra().unwrap()).unwrap()
}

fn relayed(frame: &Value) -> Value {
    let mut out = Vec::new();
    let written = frame.to_string();
    let envelope = Envelope::parse(&written).unwrap();
    envelope.relay(r#"{"sender":"writer"}"#, "9.5", envelope.metadata().unwrap(), &mut out);
    serde_json::from_slice(&out).unwrap()
}

#[test]
fn secrets_and_the_hubs_own_fields_are_neither_stored_nor_relayed() {
    let frame = json!({
        "sender": "owner", "payload": "hi", "timestamp": 1.5, "priority": true, "seq": 3,
        "token": "t", "owner_lease": "l", "auth": {}, "signature": "s",
        "role": "human", "reaction": {}, "replayed": true, "msg_id": 1, "hub_id": "h",
        "metadata": {"source": "synapse_event", "run": 7},
    });
    assert_eq!(extra(&frame), json!({"client_timestamp": 1.5, "priority": true}));
    let expected = json!({
        "type": "chat", "sender": "writer", "payload": "hi", "timestamp": 9.5, "client_timestamp": 1.5,
        "text": "hi", "priority": true, "seq": 3, "metadata": {"run": 7},
    });
    assert_eq!(relayed(&frame), expected);
}

#[test]
fn an_escaped_key_is_the_same_key() {
    let envelope = Envelope::parse(r#"{"\u0074oken": "secret", "s\u0065nder": "a"}"#).unwrap();
    assert_eq!(envelope.text(Field::Sender).unwrap().as_deref(), Some("a"));
    assert_eq!(envelope.extra().unwrap(), "");
}

#[test]
fn a_frame_that_cannot_be_used_is_refused() {
    assert!(["", "[]", "7", r#"{"a":"#, "{} {}"].iter().all(|frame| Envelope::parse(frame).is_err()));
    assert!(Envelope::parse(r#"{"target": 5}"#).unwrap().text(Field::Target).unwrap_err().detail.contains("target"));
    for unstorable in [r#"{"x": "\ud800"}"#, r#"{"x": 1e999}"#] {
        assert!(Envelope::parse(unstorable).and_then(|envelope| envelope.extra()).is_err());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_senders_text_and_own_fields_pass_unchanged(
        payload: String, own in btree_map("x[\"\\\\é\n]{0,3}", ".*", 1..4),
    ) {
        let mut frame = json!(own);
        frame["payload"] = json!(payload);
        let written = frame.to_string();
        prop_assert_eq!(Envelope::parse(&written)?.text(Field::Payload)?.unwrap(), &*payload);
        prop_assert_eq!(extra(&frame), json!(own));
        let relayed = relayed(&frame);
        prop_assert!(frame.as_object().unwrap().iter().all(|(key, value)| relayed[key] == *value));
    }

    #[test]
    fn a_streams_seq_is_never_taken_for_a_stored_chat(stream_seq: u32, id in 1..i64::MAX) {
        prop_assert_eq!(message_at(stream_seq.into()), MessageId(0));
        prop_assert_eq!(message_at(seq_of(MessageId(id))), MessageId(id));
    }
}
