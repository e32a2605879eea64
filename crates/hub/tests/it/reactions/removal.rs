//! What `retention_days` removes and keeps, and what people delete.

use super::*;
use synapse_client::chat::{Ask, ReadRequest};

/// Makes everything so far two days old.
async fn let_two_days_pass(hub: &Hub) {
    for (table, column) in [("messages", "created_at"), ("threads", "last_active_at"), ("events", "received_at")] {
        hub.site.database.execute(&format!("UPDATE {table} SET {column} = {column} - 172800000")).await;
    }
}

async fn keep_for(hub: &Hub, days: Value) {
    hub.request(&hub.owner, "PATCH /settings").json(&json!({"retention_days": days})).expect(200).await;
}

async fn read_all(reader: &Client) {
    reader.mark_read(&query("")).await.unwrap();
}

async fn event_ids(hub: &Hub) -> Vec<EventId> {
    hub.owner.events(&query("")).await.unwrap().events.iter().map(|event| event.id).collect()
}

#[tokio::test]
async fn retention_removes_old_messages_but_none_that_is_still_owed() {
    let hub = Hub::start().await;
    let (mind, guest) = (hub.mind("deployer").await, hub.guest("visitor").await);
    for number in 0..120 {
        hub.owner.send(format!("done {number}")).await.unwrap();
    }
    let file = hub.owner.send_files("done", vec![Attachment::from_bytes("a.txt", "bytes")]).await.unwrap().files[0].id;
    mind.ask(&Ask { content: "unanswered".into(), ..Ask::default() }).await.unwrap();
    read_all(&mind).await;
    read_all(&hub.owner).await;
    let unconfirmed = hub.owner.send("unconfirmed").await.unwrap().id;
    mind.poll().await.unwrap();
    let given_up =
        format!("UPDATE deliveries SET progress = 'redelivered', handed_at = 1 WHERE message_id = {unconfirmed}");
    hub.site.database.execute(&given_up).await;
    assert_eq!(delivery(&hub.owner, unconfirmed).await, DeliveryState::Unconfirmed);
    hub.owner.send("unacknowledged").await.unwrap();
    mind.poll().await.unwrap();
    hub.owner.send("unread").await.unwrap();
    guest.0.send("in a mailbox", "absent").await.unwrap();
    guest.0.send("unseen", "people").await.unwrap();
    let read_one = async |id| mind.mark_read(&ReadRequest { ids: Some(vec![id]), up_to: None }).await.unwrap();
    read_one(hub.owner.send("done last").await.unwrap().id).await;
    let_two_days_pass(&hub).await;
    read_one(hub.owner.send("recent").await.unwrap().id).await;

    keep_for(&hub, json!(1)).await;
    eventually(async || history(&hub.owner, "q=done").await.is_empty().then_some(())).await;
    let mut kept = history(&hub.owner, "").await;
    kept.sort();
    assert_eq!(kept, ["in a mailbox", "recent", "unacknowledged", "unanswered", "unconfirmed", "unread", "unseen"]);
    assert_eq!(refusal(mind.download(file).await).status, 404);
    eventually(async || hub.site.path("data/files/1").read_dir().unwrap().next().is_none().then_some(())).await;
    assert_eq!(polled(&mind).await, ["unread"]);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn retention_removes_idle_sessions_whole_and_keeps_what_waits() {
    let (hub, hook, support) = shop().await;
    let [done, unsent] =
        [hook.post(json!({"chat": 1, "text": "a"})).await, hook.post(json!({"chat": 2, "text": "b"})).await];
    let record = support.poll().await.unwrap()[1].id;
    read_all(&support).await;
    let unread = hook.post(json!({"chat": 3, "text": "c"})).await;
    let held = hook.post(json!({"type": "typing"})).await;
    hook.post(json!({"type": "typing"})).await;
    let database = &hub.site.database;
    database.execute(&format!("UPDATE events SET status = 'held' WHERE id = {}", held.id)).await;
    let failed_reply = format!(
        "INSERT INTO outbox (workspace_id, status, destination, recipient, carrier, lane, message_id, parts, parts_sent,
                             failed_tries, created_at, queued_at) VALUES (1, 'failed', '', '', '', '', {record}, 1, 0, 1, 0, 0)"
    );
    database.execute(&failed_reply).await;
    read_all(&hub.owner).await;
    let_two_days_pass(&hub).await;

    keep_for(&hub, json!(1)).await;
    eventually(async || (event_ids(&hub).await == [held.id, unread.id, unsent.id]).then_some(())).await;
    assert_eq!(refusal(hub.owner.session(done.session_id.unwrap()).await).status, 404);
    assert_eq!(transcript(&hub.owner, &unsent).await, ["Customer: b"]);
    assert_eq!(polled(&support).await, ["Customer: c"]);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn retention_is_off_by_default_and_cannot_be_zero() {
    let hub = Hub::start().await;
    assert_eq!(hub.owner.settings().await.unwrap().retention_days, None);
    assert_eq!(refusal(hub.owner.change_settings(&query("retention_days=0")).await).status, 400);
    keep_for(&hub, json!(1e300)).await;
    keep_for(&hub, Value::Null).await;
    assert_eq!(hub.owner.settings().await.unwrap().retention_days, None);
}

#[tokio::test]
async fn a_deleted_session_takes_its_events_and_its_unread_messages_along() {
    let (hub, hook, support) = shop().await;
    for number in 0..120 {
        hook.poster.post_event(&hook.path, &json!({"chat": 1, "text": number})).await.unwrap();
    }
    let (routed, ignored) =
        (hook.post(json!({"chat": 1, "text": "a"})).await, hook.post(json!({"type": "typing"})).await);
    let (other, session) = (hook.post(json!({"chat": 2, "text": "b"})).await, routed.session_id.unwrap());
    assert_eq!(refusal(support.delete_session(session).await).status, 403);
    assert_eq!(refusal(hub.owner.delete_event(routed.id).await).status, 409);
    let main = support.reply("stays").await.unwrap().thread_id;
    assert_eq!(refusal(hub.owner.delete_session(main).await).status, 404);

    hub.owner.delete_session(session).await.unwrap();
    hub.owner.delete_event(ignored.id).await.unwrap();
    assert_eq!(event_ids(&hub).await, [other.id]);
    assert_eq!(polled(&support).await, ["Customer: b"]);
    assert_ne!(hook.post(json!({"chat": 1, "text": "again"})).await.session_id, Some(session));
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn deleting_a_session_ends_its_run() {
    let (hub, hook, model) = desk().await;
    let event = hook.post(saying("one", "hello")).await;
    let call = model.call().await;
    hub.owner.delete_session(event.session_id.unwrap()).await.unwrap();
    call.abandoned().await;

    let next = hook.post(saying("one", "again")).await;
    model.call().await.answer("hi");
    assert_eq!(answered(&hub, &next).await, ["again", "hi"]);
}
