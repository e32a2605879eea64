use super::*;
use SourceKind::{Alertmanager, Cloudevents, Generic};
use synapse_core::Timestamp;
use synapse_core::reaction::Schedule;

#[test]
fn a_generic_body_is_json_a_form_or_text_whatever_it_is_called() {
    let headers = [("content-type", "application/x-www-form-urlencoded")];
    let read = |body: &[u8]| unpack(Generic, &delivery(&headers, body)).payload;
    assert_eq!(read(b"\xEF\xBB\xBF{\"text\": \"a=b\\u0000\"}"), json!({"text": "a=b\u{FFFD}"}));
    assert_eq!(read(br#"["\ud83d\ude00 \ud83d \\ud83d"]"#), json!(["😀 \u{FFFD} \\ud83d"]));
    assert_eq!(read(b"text=disk+full&host=db%201"), json!({"text": "disk full", "host": "db 1"}));
    assert_eq!(read(b"load is now = 9\xFF"), json!("load is now = 9\u{FFFD}"));
}

#[test]
fn a_generic_request_is_the_payloads_words_or_else_the_payload() {
    let request = |payload| read(Generic, &payload).reading.request;
    assert_eq!(request(json!({"text": " ", "message": "second", "content": "third"})), "second");
    assert_eq!(request(json!({"load": 9})), r#"{"load":9}"#);
    assert!(request(json!({"dump": "x".repeat(50_000)})).chars().count() <= 2001);
    assert_eq!(key(Generic, &json!({"session_key": 42})).unwrap(), "42");
}

#[test]
fn each_alert_of_a_group_tells_its_own_status() {
    let alerts = json!([
        {"labels": {"alertname": "Disk", "host": "a"}, "annotations": {"summary": "Full", "runbook": "LINK"}},
        {"status": "resolved", "labels": {"alertname": "Disk", "host": "b"}},
    ]);
    let group = json!({"status": "firing", "groupKey": 77, "truncatedAlerts": 3, "alerts": alerts});
    let expected = "[FIRING] Disk: Full\nrunbook: LINK\nhost=a\n\n[RESOLVED] Disk\nhost=b\n\nAlerts not listed here: 3";
    assert_eq!(read(Alertmanager, &group).reading.request, expected);
    assert_eq!(key(Alertmanager, &group).unwrap(), "77");
}

#[test]
fn a_cloud_event_is_the_same_in_either_mode() {
    let headers = [
        ("content-type", "image/png"),
        ("ce-specversion", "1.0"),
        ("ce-id", "1"),
        ("ce-type", "scan"),
        ("ce-source", "/desk"),
        ("ce-subject", r#""caf%C3%A9 \"50%2525\"""#),
    ];
    let event = json!({
        "specversion": "1.0", "id": "1", "type": "scan", "source": "/desk", "subject": "café \"50%25\"",
        "datacontenttype": "image/png", "data_base64": "/wA=",
    });
    let binary = unpack(Cloudevents, &delivery(&headers, [0xFF, 0]));
    let structured = delivery(&[("content-type", "Application/CloudEvents+JSON")], event.to_string());
    assert_eq!((&binary.payload, &binary.key), (&event, &unpack(Cloudevents, &structured).key));
    assert_eq!(key(Cloudevents, &with(event, json!({"subject": null}))), None);
}

#[test]
fn a_schedule_keeps_its_local_time_and_fires_once_when_clocks_change() {
    let firings = |cron: &str, start: &str| {
        let daily = Schedule { cron: cron.into(), time_zone: "europe/oslo".into(), text: String::new() };
        let first = schedule::next_after(&daily, serde_json::from_value::<Timestamp>(json!(start)).unwrap()).unwrap();
        [first, schedule::next_after(&daily, first + std::time::Duration::from_millis(5)).unwrap()]
            .map(|it| it.to_string())
    };
    assert_eq!(firings("0 9 * * *", "2026-03-28T00:00:00Z"), ["2026-03-28T08:00:00.000Z", "2026-03-29T07:00:00.000Z"]);
    assert_eq!(firings("30 2 * * *", "2026-03-28T12:00:00Z"), ["2026-03-29T01:00:00.000Z", "2026-03-30T00:30:00.000Z"]);
    assert_eq!(firings("30 2 * * *", "2026-10-24T12:00:00Z"), ["2026-10-25T00:30:00.000Z", "2026-10-26T01:30:00.000Z"]);
    let twice_a_day = |start| firings("30 2,14 * * *", start);
    assert_eq!(twice_a_day("2026-03-28T18:00:00Z"), ["2026-03-29T01:00:00.000Z", "2026-03-29T12:30:00.000Z"]);
    assert_eq!(twice_a_day("2026-10-24T18:00:00Z"), ["2026-10-25T00:30:00.000Z", "2026-10-25T13:30:00.000Z"]);
    assert_eq!(firings("30 * * * *", "2026-10-25T00:00:00Z"), ["2026-10-25T00:30:00.000Z", "2026-10-25T01:30:00.000Z"]);
}
