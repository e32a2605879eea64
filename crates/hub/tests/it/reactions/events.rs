//! What a generic source takes in, and what becomes of it.

use super::*;

#[tokio::test]
async fn an_event_is_ignored_by_rule_or_fails_in_view_and_can_be_retried() {
    let (hub, hook, _) = shop().await;
    let ignored = hook.post(json!({"type": "typing"})).await;
    assert_eq!((ignored.status, ignored.session_id), (EventStatus::Ignored, None));
    let failed = hook.post(json!({"chat": 7, "text": "help", "urgent": true})).await;
    assert!(failed.status == EventStatus::Failed && failed.reason.as_ref().unwrap().contains("manager"), "{failed:?}");
    for (parameters, expected) in [("source=shop", &[failed.id, ignored.id][..]), ("status=ignored", &[ignored.id])] {
        let events = hub.owner.events(&query(parameters)).await.unwrap().events;
        assert_eq!(events.iter().map(|event| event.id).collect::<Vec<_>>(), expected);
    }

    let manager = hub.mind("manager").await;
    hub.owner.retry_event(failed.id).await.unwrap();
    assert_eq!(texts(&manager.poll_with(&query("wait=20")).await.unwrap().messages), ["help"]);
    assert_eq!(refusal(hub.owner.retry_event(failed.id).await).status, 409);
}

#[tokio::test]
async fn accepted_events_are_dispatched_once_and_in_order_across_a_crash() {
    let (mut hub, hook, support) = shop().await;
    let post = async |number: usize| {
        let payload = json!({"chat": 7, "text": number});
        hook.poster.post_event_once(&number.to_string(), &hook.path, &payload).await.unwrap()
    };
    let mut accepted = Vec::new();
    for number in 0..20 {
        accepted.push(post(number).await.event_id);
    }
    hub.crash_and_resume().await;

    let repeat = post(3).await;
    assert_eq!((repeat.duplicate, repeat.event_id), (true, accepted[3]));
    hook.dispatched(accepted[19]).await;
    assert_eq!(polled(&support).await, (0..20).map(|number| format!("Customer: {number}")).collect::<Vec<_>>());
    assert_eq!(hub.owner.sessions(&query("")).await.unwrap().sessions.len(), 1);
}

#[tokio::test]
async fn a_generic_source_takes_json_forms_and_text() {
    let hub = Hub::start().await;
    let hook = Hook::new(&hub, "cron", None).await;
    for (content_type, body, request) in [
        ("text/plain", r#"{"message": "a\u0000", "session_key": "disk"}"#, &["a\u{FFFD}"][..]),
        ("application/x-www-form-urlencoded", "text=b+c&session_key=disk", &["a\u{FFFD}", "b c"]),
        ("text/plain", "disk\0full", &["disk\u{FFFD}full"]),
        ("application/json", r#""\u0000""#, &["\u{FFFD}"]),
        ("application/json", r#"{"load": 9}"#, &[r#"{"load":9}"#]),
    ] {
        let accepted = hook.request(&hub).header("content-type", content_type).body(body).expect(202).await;
        let event = hook.dispatched(EventId(accepted["event_id"].as_i64().unwrap())).await;
        assert_eq!(transcript(&hub.owner, &event).await, request);
    }
}

#[tokio::test]
async fn a_source_stores_nothing_without_its_present_secret_or_over_the_limit() {
    let hub = Hub::with("[limits]\nwebhook_bytes = 100").await;
    let hook = Hook::new(&hub, "cron", None).await;
    let large = hook.request(&hub).body("x".repeat(101)).problem().await;
    assert!(large.status == 413 && large.detail.contains("webhook_bytes"), "{large:?}");
    hub.owner.change_source("cron", &query("secret=a-new-and-long-secret")).await.unwrap();
    for poster in [&hub.stranger, &hub.owner, &hook.poster] {
        assert_eq!(refusal(poster.post_event(&hook.path, &json!({})).await).status, 401);
    }
    assert!(hub.owner.events(&query("")).await.unwrap().events.is_empty());

    let poster = hub.stranger.with_token("a-new-and-long-secret");
    poster.post_event(&hook.path, &json!({})).await.unwrap();
    assert!(!hub.request(&hub.owner, "GET /sources").expect(200).await.to_string().contains("long-secret"));
    assert_eq!(refusal(hub.owner.create_source(&query("name=CRON&kind=generic")).await).status, 409);
    hub.owner.remove_source("cron").await.unwrap();
    assert!(matches!(refusal(poster.post_event(&hook.path, &json!({})).await).status, 401 | 404));
    assert!(hub.owner.sources().await.unwrap().is_empty());
}
