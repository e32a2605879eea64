use proptest::{collection::btree_map, prelude::*};
use serde_json::json;
use synapse_core::{bus::request_digest, text};

#[test]
fn a_digest_is_over_the_json_that_python_would_write() {
    let sent = r#"{"type": "release", "timestamp": 1.5, "auth": {}, "signature": "s", "client_timestamp": 1,
        "ages": [5.0, 1e-05, null], "nested": {"z": "é🙂\u007f\n\/", "timestamp": true}}"#;
    let written =
        r#"{"ages":[5.0,1e-05,null],"nested":{"timestamp":true,"z":"\u00e9\ud83d\ude42\u007f\n/"},"type":"release"}"#;
    assert_eq!(request_digest(sent).unwrap(), text::digest(written));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn only_the_content_of_a_request_decides_its_digest(fields in btree_map("[a-cé]{1,3}", any::<String>(), 1..6)) {
        let digest = request_digest(&json!(fields).to_string()).unwrap();
        let escaped = |text: &str| text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>();
        let respelled = fields.iter().rev().map(|(key, value)| format!("\"{}\" : \"{}\",\n", escaped(key), escaped(value)));
        let respelled = format!("{{ {} \"timestamp\": 9 }}", respelled.collect::<String>());
        prop_assert_eq!(&request_digest(&respelled).unwrap(), &digest);

        let mut changed = fields.clone();
        changed.first_entry().unwrap().get_mut().push(' ');
        prop_assert_ne!(request_digest(&json!(changed).to_string()).unwrap(), digest);
    }
}
