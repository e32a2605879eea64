//! A bus frame: whatever the hub stores or relays of it is JSON, with no credential in it.

#![no_main]

use serde_json::Value;
use synapse_core::bus::{Envelope, Field, Registration, Request};
use synapse_core::{Limits, Result, json, stream};

libfuzzer_sys::fuzz_target!(|frame: &str| drop(read(frame)));

fn read(frame: &str) -> Result<()> {
    let frame = json::admit(frame, Limits::default().json_depth)?;
    _ = json::object::<Registration>(&frame).and_then(|registration| registration.check());
    _ = json::object::<Request>(&frame);
    _ = json::object::<Value>(&frame).map(|frame| stream::parse_stream_frame(&frame));

    let envelope = Envelope::parse(&frame)?;
    for text in Field::ALL.iter().filter_map(|&field| envelope.text(field).ok().flatten()) {
        assert!(!text.contains('\0'));
    }
    let extra = envelope.extra()?;
    if !extra.is_empty() {
        assert_is_fit_to_pass_on(extra.as_bytes());
    }
    envelope.stream_texts()?;
    let mut relayed = Vec::new();
    envelope.relay(r#"{"sender":"a"}"#, "1.5", envelope.metadata()?, &mut relayed);
    assert_is_fit_to_pass_on(&relayed);
    Ok(())
}

fn assert_is_fit_to_pass_on(written: &[u8]) {
    let fields: json::Object = serde_json::from_slice(written).unwrap();
    assert!(["token", "owner_lease", "auth", "signature"].iter().all(|key| !fields.contains_key(*key)));
}
