//! The plan and the capability cards, on the bus.

use super::*;

fn declare(task_id: &str, depends_on: &[&str]) -> Value {
    on(task_id, "ledger_task", json!({"title": "A task", "depends_on": depends_on}))
}

async fn manifest(asker: &mut Socket) -> Value {
    asker.ask(json!({"type": "manifest_request"})).await["manifest"].take()
}

#[tokio::test]
async fn a_task_is_ready_once_all_that_it_depends_on_is_done_or_cancelled() {
    let mut hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    let status = |task_id, status| on(task_id, "ledger_task_update", json!({"status": status}));
    for (request, ready) in [
        (declare("ship", &["build", "test"]), json!([])),
        (declare("build", &[]), json!(["build"])),
        (status("build", "done"), json!([])),
        (declare("test", &["build"]), json!(["test"])),
        (status("test", "blocked"), json!([])),
        (status("test", "cancelled"), json!(["ship"])),
    ] {
        ann.ask(request).await;
        assert_eq!(board(&mut ann).await["ready"], ready);
    }
    ann.ask(on("ship", "ledger_progress", json!({"payload": "first"}))).await;
    ann.ask(on("test", "ledger_progress", json!({"payload": "second", "kind": "blocked"}))).await;
    hub.crash_and_resume().await;

    let tasks = json!([{"task_id": "build", "version": 2}, {"task_id": "ship"}, {"task_id": "test", "version": 3}]);
    let progress = json!([{"text": "first", "kind": "note", "author": "ann"}, {"text": "second", "kind": "blocked"}]);
    let expected = json!({"tasks": tasks, "ready": ["ship"], "progress": progress});
    assert_has(&board(&mut hub.socket("bob").await).await, expected);
}

#[tokio::test]
async fn declaring_again_replaces_the_text_and_keeps_the_status() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(on("T", "ledger_task", json!({"title": "Old", "depends_on": ["U"], "project": "web"}))).await;
    bob.ask(on("T", "ledger_task_update", json!({"status": "blocked"}))).await;

    let posted = bob.ask(on("T", "ledger_task", json!({"title": "New", "expected_version": 2}))).await;
    let task = json!({"title": "New", "depends_on": [], "status": "blocked", "project": "web", "created_by": "ann"});
    assert_has(&posted, json!({"type": "ledger_task_posted", "target": "all", "task": task}));
    assert!(posted["task"]["updated_at"].is_f64());
}

#[tokio::test]
async fn a_refused_edit_gets_an_error_and_changes_nothing() {
    let hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    ann.ask(on("a", "ledger_task", json!({"title": "A", "depends_on": ["b"], "project": "web"}))).await;
    ann.ask(declare("b", &["c"])).await;
    let before = board(&mut ann).await;

    for request in [
        declare("c", &["a"]),
        declare("c", &["c"]),
        declare("", &[]),
        on("c", "ledger_task", json!({})),
        on("a", "ledger_task", json!({"title": "A", "expected_version": 0})),
        on("a", "ledger_task", json!({"title": "A", "project": "api"})),
        on("a", "ledger_task_update", json!({"status": "done", "expected_version": 2})),
        on("a", "ledger_task_update", json!({"status": "resting"})),
        on("c", "ledger_task_update", json!({"status": "done"})),
        on("a", "ledger_progress", json!({"kind": "rumour", "payload": "text"})),
    ] {
        assert_eq!(ann.ask(request.clone()).await["type"], "error", "{request}");
    }
    assert_eq!(board(&mut ann).await, before);
}

#[tokio::test]
async fn a_snapshot_of_large_tasks_and_claims_stays_small_enough_for_stock_clients() {
    let hub = Hub::start().await;
    let (mut ann, long) = (hub.socket("ann").await, "x".repeat(900_000));
    for number in 0..10 {
        for verb in ["ledger_task", "ledger_progress", "claim"] {
            let field = if verb == "claim" {
                "note"
            } else if verb == "ledger_task" {
                "title"
            } else {
                "payload"
            };
            ann.ask(on(&number.to_string(), verb, json!({field: long}))).await;
        }
    }
    for (verb, field) in [("board_request", "board"), ("state_request", "snapshot")] {
        let answer = ann.ask(json!({"type": verb})).await;
        assert!(answer.to_string().len() < 8 << 20 && answer[field]["truncated"] == true, "{verb}");
    }
}

#[tokio::test]
async fn a_card_goes_with_its_connection_unless_it_persists() {
    let hub = Hub::start().await;
    let (mut reader, mut brief) = (hub.socket("reader").await, hub.socket("brief").await);
    let mut sidecar = hub.socket("web/builder-rx").await;
    let advertised = brief.ask(json!({"type": "advertise", "skills": ["rust"]})).await;
    assert_has(&advertised, json!({"type": "capability_advertised", "agent": "brief", "card": {"skills": ["rust"]}}));
    for refused in [json!({"type": "advertise", "persist": true}), json!({"type": "advertise", "agent": "reader"})] {
        assert_eq!(brief.ask(refused).await["type"], "error");
    }
    sidecar.ask(json!({"type": "advertise", "agent": "web/builder", "persist": true})).await;
    assert_has(&manifest(&mut reader).await, json!([{"agent": "brief"}, {"agent": "web/builder", "project": "web"}]));

    drop(brief);
    reader.sees_leave("brief").await;
    drop(sidecar);
    reader.sees_leave("web/builder-rx").await;
    assert_has(&manifest(&mut reader).await, json!([{"agent": "web/builder"}]));
}

#[tokio::test]
async fn a_verb_that_is_left_out_gets_an_error_that_says_so() {
    let hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    for (verb, is_left_out) in [("attachment_begin", true), ("finding", true), ("resource", true), ("dance", false)] {
        let refused = ann.ask(json!({"type": verb})).await;
        let sentence = refused["payload"].as_str().unwrap();
        assert!(refused["type"] == "error" && sentence.contains(verb), "{refused}");
        assert_eq!(sentence.contains("synapse-channel"), is_left_out, "{sentence}");
    }
}
