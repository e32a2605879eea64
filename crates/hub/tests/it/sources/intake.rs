use super::*;

#[tokio::test]
async fn each_event_of_a_batch_is_stored_once() {
    let desk = Desk::start().await;
    let source = desk.source("cloudevents", json!({})).await;
    let post = async |ids: &[&str]| {
        let batch = Value::from_iter(ids.iter().map(|id| json!({"id": id, "source": "/door", "type": "ring"})));
        let request = desk.delivery(&source).header("content-type", "application/cloudevents-batch+json");
        request.body(batch.to_string()).expect(202).await
    };
    assert_eq!(post(&[]).await, json!({"events": []}));
    let (first, second) = (post(&["a", "b"]).await, post(&["b", "c"]).await);
    assert_eq!(second["events"][0], json!({"event_id": first["events"][1]["event_id"], "duplicate": true}));
    assert_eq!(desk.events().await.len(), 3);
}

#[tokio::test]
async fn no_payload_is_refused_or_holds_up_the_next() {
    let desk = Desk::start().await;
    // Once its keys are sorted, serde_json takes the last for a raw value, and cannot read it back.
    let bodies = ["", "null", "[1]", "{", r#"{"message": 7}"#, r#"{"a": 1, "$serde_json::private::RawValue": 5}"#];
    for kind in ["generic", "telegram", "alertmanager", "cloudevents"] {
        let source = desk.source(kind, json!({})).await;
        for body in bodies {
            desk.delivery(&source).body(body).expect(202).await;
        }
        desk.send(&source, &json!({"text": "The last"})).await;
    }
    let statuses: Vec<_> = desk.events().await.iter().map(|event| event.status).collect();
    assert_eq!(statuses, [EventStatus::Routed; 28]);
}

#[tokio::test]
async fn a_setting_that_could_not_work_is_refused_with_its_cause() {
    let desk = Desk::start().await;
    let schedule = |cron, zone| json!({"schedule": {"cron": cron, "time_zone": zone, "text": "Report"}});
    for (kind, fields, cause) in [
        ("generic", json!({"reply_token": "t"}), "reply_token"),
        ("telegram", json!({"polling": true}), "reply_token"),
        ("telegram", json!({"secret": "two words"}), "letters"),
        ("telegram", json!({"allow_senders": ["@ann"]}), "user ids"),
        ("standard", json!({"secret": "whsec_!"}), "base64"),
        ("schedule", json!({}), "cron"),
        ("schedule", schedule("daily", "UTC"), "cron"),
        ("schedule", schedule("0 9 30 2 *", "UTC"), "no time to come"),
        ("schedule", schedule("0 9 * * *", "Oslo"), "time zone"),
    ] {
        let problem = refusal(desk.try_source(kind, fields).await);
        assert!(problem.status == 400 && problem.detail.contains(cause), "{problem:?}");
    }
}

#[tokio::test]
async fn the_firings_missed_while_the_hub_was_down_happen_once() {
    let mut desk = Desk::start().await;
    desk.source("schedule", json!({"schedule": {"cron": "0 0 1 1 *", "text": "Happy new year"}})).await;
    desk.hub.stop("KILL").await;
    desk.hub.site.database.execute("UPDATE sources SET fired_until = 0").await;
    desk.hub.resume().await;

    let event = eventually(async || desk.events().await.pop()).await;
    assert_eq!(desk.dispatched(event.id).await.payload["due_at"], "1971-01-01T00:00:00.000Z");
    desk.hub.crash_and_resume().await;
    let each_second = Schedule { cron: "* * * * * *".into(), time_zone: "UTC".into(), text: "Tick".into() };
    let patch = SourcePatch { schedule: Some(each_second), ..SourcePatch::default() };
    desk.hub.owner.change_source("schedule", &patch).await.unwrap();
    let events = eventually(async || Some(desk.events().await).filter(|events| events.len() > 1)).await;
    desk.dispatched(events[0].id).await;
    assert_eq!(polled(&desk.mind).await[..2], ["Happy new year", "Tick"]);
}

#[tokio::test]
async fn a_delivery_that_cannot_be_stored_gets_a_503() {
    let desk = Desk::start().await;
    let source = desk.source("alertmanager", json!({})).await;
    desk.hub.site.database.execute("ALTER TABLE event_payloads RENAME TO away").await;
    assert_eq!(desk.delivery(&source).body("{}").problem().await.status, 503);
    desk.hub.site.database.execute("ALTER TABLE away RENAME TO event_payloads").await;
    assert_eq!(desk.delivery(&source).body("{}").expect(202).await["duplicate"], false);
}

#[tokio::test]
async fn an_equal_alert_is_a_retry_at_first_and_a_reminder_later() {
    let desk = Desk::start().await;
    let source = desk.source("alertmanager", json!({})).await;
    let post = async || desk.send(&source, &json!({"groupKey": "disk"})).await.id;
    let first = post().await;
    assert_eq!(post().await, first);
    desk.hub.site.database.execute("UPDATE events SET received_at = received_at - 300000").await;
    assert_ne!(post().await, first);
}
