//! What each service means by what it sends.

mod github;
mod others;
mod signatures;
mod slack;
mod telegram;

use proptest::prelude::*;
use serde_json::{Value, json};
use synapse_core::reaction::{Source, SourceKind};
use synapse_core::sources::*;

/// It allows the sender 1, or `U1`. As a Telegram bot it is the user 99.
fn source(kind: SourceKind) -> Source {
    Source {
        allow_senders: vec!["1".into(), "u1".into()],
        reply_token: Some("99:token".into()),
        bot_name: Some("Desk_bot".into()),
        ..Source::new("test".into(), kind, "secret".into())
    }
}

pub fn read(kind: SourceKind, payload: &Value) -> Meaning {
    service(kind).read(&source(kind), &service(kind).parcel(payload.clone()).kind, payload)
}

fn key(kind: SourceKind, payload: &Value) -> Option<String> {
    read(kind, payload).reading.session_key
}

/// All that an agent gets: the payload, and the request.
fn seen_by_an_agent(kind: SourceKind, mut payload: Value) -> String {
    service(kind).screen(&source(kind), &mut payload);
    format!("{payload}\n{}", read(kind, &payload).reading.request)
}

fn delivery(headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Delivery {
    let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Delivery { headers, query: String::new(), body: body.into() }
}

fn unpack(kind: SourceKind, delivery: &Delivery) -> Parcel {
    let Ok(Unpacked::One(parcel)) = service(kind).unpack(delivery, 64) else { panic!("not exactly one event") };
    parcel
}

/// `base`, with the fields of `more`.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The names that the services use, with anything at all under them.
fn jumble() -> impl Strategy<Value = Value> {
    const NAMES: &str = "message event chat from id type text message_id callback_query reply_to_message photo issue \
        comment user sender repository number alerts labels source subject data ts subtype channel pull_request";
    let name = prop::sample::select(NAMES.split_whitespace().collect::<Vec<_>>());
    let leaf = prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), name.clone().prop_map(Value::from)];
    leaf.prop_recursive(4, 120, 12, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            4 => prop::collection::vec((name.clone(), inner), 0..12).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_payload_of_any_shape_is_one_event_with_a_request(payload in jumble()) {
        for &kind in SourceKind::ALL {
            let parcel = unpack(kind, &delivery(&[], payload.to_string()));
            prop_assert_eq!(&parcel.payload, &payload);
            prop_assert!(!read(kind, &payload).reading.request.is_empty(), "{kind}");
            seen_by_an_agent(kind, parcel.payload);
        }
    }
}
