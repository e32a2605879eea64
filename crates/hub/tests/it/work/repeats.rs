//! Requests that come twice, because their answer was lost.

use super::*;
use synapse_core::bus::request_digest;

fn without_time(mut frame: Value) -> Value {
    (frame["timestamp"], frame["target"]) = (Value::Null, Value::Null);
    frame
}

#[tokio::test]
async fn a_repeat_changes_nothing_and_gets_the_first_answer_even_after_a_crash() {
    let mut hub = Hub::start().await;
    let (mut ann, _bob) = (hub.socket("ann").await, hub.socket("bob").await);
    let mut exchanges = Vec::new();
    for mut request in [
        on("T", "ledger_task", json!({"title": "Ship"})),
        on("T", "ledger_task_update", json!({"status": "in_progress"})),
        on("T", "ledger_progress", json!({"payload": "begun"})),
        claim("T", "src"),
        on("T", "task_update", json!({"status": "working"})),
        on("T", "checkpoint", json!({"checkpoint": "half"})),
        release("T"),
        on("U", "handoff", json!({"to_agent": "bob"})),
    ] {
        ann.ask(claim("U", "docs")).await;
        request["idem_key"] = json!("one key for each verb");
        exchanges.push((request.clone(), without_time(ann.ask(request).await)));
    }
    let log = whole_log(&hub).await;
    hub.crash_and_resume().await;

    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    for (mut request, first_answer) in exchanges {
        request["timestamp"] = json!(99.5);
        assert_eq!(without_time(ann.ask(request.clone()).await), first_answer);
        request["task_id"] = json!("another");
        assert_has(&ann.ask(request).await, json!({"type": "error", "error_code": "idempotency_conflict"}));
    }
    assert_eq!(bob.drain().await, NOTHING);
    assert_eq!(whole_log(&hub).await, log);
}

#[tokio::test]
async fn a_key_is_its_senders_own_and_a_refusal_does_not_use_it_up() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    let request = on("T", "claim", json!({"idem_key": "k"}));
    ann.ask(request.clone()).await;

    assert_eq!(bob.ask(request.clone()).await["type"], "claim_denied");
    ann.ask(release("T")).await;
    assert_has(&bob.ask(request).await, json!({"type": "claim_granted", "owner": "bob"}));
}

#[tokio::test]
async fn a_release_is_confirmed_only_to_its_sender_and_only_as_it_was_sent() {
    let mut hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    let request = on("T", "release", json!({"sender": "ann", "idem_key": "k", "evidence": ["é"]}));
    let digest = request_digest(&request.to_string()).unwrap();
    let question = json!({"task_id": "T", "operation_id": "k", "request_digest": digest});
    let confirm = async |asker: &mut Socket, question: &Value| {
        let mut answer =
            asker.ask(json!({"type": "state_request", "request_id": "q", "release_confirmation": question})).await;
        assert_has(&answer, json!({"type": "state_snapshot", "request_id": "q", "release_confirmation": question}));
        answer["release_confirmation"].take()
    };
    let ids = |kind| json!({"type": kind, "release_operation_id": "k", "request_digest": digest});

    assert_has(&ann.ask(request.clone()).await, ids("release_denied"));
    assert_eq!(confirm(&mut ann, &question).await["status"], "unknown");
    ann.ask(claim("T", "src")).await;
    ann.send(request).await;
    let granted = ann.next_of("release_granted").await;
    assert_has(&granted, ids("release_granted"));
    hub.crash_and_resume().await;

    let mut ann = hub.socket("ann").await;
    let confirmed =
        json!({"status": "confirmed", "owner": "ann", "release_operation_id": "k", "receipt": granted["receipt"]});
    assert_has(&confirm(&mut ann, &question).await, confirmed);
    assert_eq!(confirm(&mut hub.socket("bob").await, &question).await["status"], "unknown");
    for field in ["task_id", "operation_id", "request_digest"] {
        let mut other = question.clone();
        other[field] = json!("other");
        assert_eq!(confirm(&mut ann, &other).await["status"], "unknown", "{field}");
    }
}

#[tokio::test]
async fn an_error_about_a_release_says_which_one() {
    let hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    ann.ask(claim("T", "src")).await;
    ann.ask(on("T", "release", json!({"idem_key": "k"}))).await;

    for evidence in [json!(["other content"]), json!(7)] {
        let refused = ann.ask(on("T", "release", json!({"idem_key": "k", "evidence": evidence}))).await;
        assert_has(&refused, json!({"type": "error", "task_id": "T", "release_operation_id": "k"}));
    }
}
