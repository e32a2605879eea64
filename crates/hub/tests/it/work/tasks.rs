//! The Tasks API, which shares its rules and its state with the bus.

use super::*;

#[tokio::test]
async fn a_task_goes_from_the_board_through_two_minds_to_a_receipt() {
    let hub = Hub::start().await;
    let (ann, bob, mut guest) = (hub.mind("ann").await, hub.mind("bob").await, hub.socket("guest").await);
    bob.poll().await.unwrap();
    for (caller, route, body, status) in [
        (&hub.owner, "POST /tasks", json!({"task_id": "web/7", "title": "Ship"}), 201),
        (&ann, "POST /tasks/web%2F7/claim", json!({"paths": ["src"]}), 200),
        (&ann, "PATCH /tasks/web%2F7/claim", json!({"status": "working"}), 200),
        (&ann, "POST /tasks/web%2F7/checkpoint", json!({"checkpoint": "half"}), 200),
        (&ann, "POST /tasks/web%2F7/handoff", json!({"to_agent": "bob"}), 200),
    ] {
        hub.request(caller, route).json(&body).expect(status).await;
    }
    let held = json!({"owner": "bob", "status": "working", "checkpoint": "half"});
    assert_has(&hub.request(&ann, "GET /tasks").expect(200).await, json!({"tasks": [{"ready": true, "claim": held}]}));
    assert_has(&hub.request(&ann, "GET /claims").expect(200).await, json!({"claims": [held]}));
    assert_eq!(polled(&bob).await, ["ann handed web/7 to bob"]);

    hub.request(&bob, "POST /tasks/web%2F7/release").json(&json!({"known_failures": ["flaky"]})).expect(200).await;
    hub.request(&bob, "PATCH /tasks/web%2F7").json(&json!({"status": "done"})).expect(200).await;
    let expected = json!({
        "title": "Ship", "status": "done", "ready": false, "claim": null,
        "notes": [{"author": "ann"}, {"kind": "assessment"}], "receipts": [{"epistemic_status": "degraded"}],
    });
    assert_has(&hub.request(&hub.owner, "GET /tasks/web%2F7").expect(200).await, expected);
    assert_eq!(hub.request(&ann, "GET /tasks?status=open").expect(200).await["tasks"], json!([]));
    assert_eq!(guest.next_of("release_granted").await["owner"], "bob");
}

#[tokio::test]
async fn a_refusal_names_the_holder_on_either_door() {
    let hub = Hub::start().await;
    let (mind, mut guest) = (hub.mind("mind").await, hub.socket("guest").await);
    guest.ask(claim("T", "src")).await;
    let body = json!({"paths": ["src/api"], "checkpoint": "c", "to_agent": "guest"});
    for route in ["U/claim", "T/claim", "T/checkpoint", "T/handoff", "T/release"] {
        let problem = hub.request(&mind, &format!("POST /tasks/{route}")).json(&body).problem().await;
        assert_eq!((problem.status, problem.holder.as_deref()), (409, Some("guest")), "{route}");
    }

    hub.request(&mind, "POST /tasks/U/claim").json(&json!({"paths": ["docs"]})).expect(200).await;
    assert_has(&guest.ask(claim("V", "docs")).await, json!({"type": "claim_denied", "holder": "mind"}));
}

#[tokio::test]
async fn a_repeat_over_http_gets_the_first_answer() {
    let hub = Hub::start().await;
    let note = |text| hub.request(&hub.owner, "POST /tasks/T/notes").json(&json!({"text": text, "idem_key": "k"}));

    assert_eq!(note("once").expect(201).await, note("once").expect(201).await);
    assert_eq!(note("other").problem().await.code, "idempotency_conflict");
    assert_eq!(whole_log(&hub).await.len(), 1);
}

#[tokio::test]
async fn a_patch_changes_any_field_of_a_task_under_the_rules_of_declaring() {
    let hub = Hub::start().await;
    let task = json!({"task_id": "T", "title": "Old", "description": "kept"});
    hub.request(&hub.owner, "POST /tasks").json(&task).expect(201).await;
    let patch = |body: Value| hub.request(&hub.owner, "PATCH /tasks/T").json(&body);

    let patched = patch(json!({"title": " New ", "depends_on": ["U", "U"]})).expect(200).await;
    assert_has(&patched, json!({"title": "New", "description": "kept", "depends_on": ["U"], "version": 2}));
    patch(json!({"title": ""})).expect(400).await;
    patch(json!({"depends_on": ["T"]})).expect(409).await;
    assert_eq!(patch(json!({"description": "new"})).expect(200).await["description"], "new");
}

#[tokio::test]
async fn http_takes_no_operation_that_would_be_too_large_for_the_bus_to_announce() {
    let hub = Hub::start().await;
    let request = hub.request(&hub.owner, "POST /tasks/T/claim").json(&json!({"note": "x".repeat(1 << 20)}));

    let problem = request.problem().await;
    assert!(problem.status == 413 && problem.detail.contains("limits.frame_bytes"), "{problem:?}");
}

#[tokio::test]
async fn a_task_with_a_thread_reports_its_notes_and_its_receipt_there() {
    let hub = Hub::start().await;
    let (mind, mut member) = (hub.mind("mind").await, hub.socket("member").await);
    member.ask(json!({"type": "channel_create", "channel": "ops"})).await;
    let threads = list(&hub.request(&hub.owner, "GET /chat/threads").expect(200).await["threads"]);
    let thread = &threads.iter().find(|thread| thread["name"] == "ops").unwrap()["id"];
    let task = json!({"task_id": "T", "title": "Ship", "thread_id": thread});
    hub.request(&mind, "POST /tasks").json(&task).expect(404).await;
    hub.request(&hub.owner, "POST /tasks").json(&task).expect(201).await;

    for (route, body, status) in [
        ("T/claim", json!({}), 200),
        ("T/notes", json!({"kind": "blocked", "text": "no access"}), 201),
        ("U/notes", json!({"text": "of a task without a thread"}), 201),
        ("T/release", json!({"evidence": ["tests pass"]}), 200),
    ] {
        hub.request(&mind, &format!("POST /tasks/{route}")).json(&body).expect(status).await;
    }
    let report = |kind| json!({"role": "system", "metadata": {"source": "task_note", "task_id": "T", "kind": kind}});
    let reports = json!([report("blocked"), report("released")]);
    let page = hub.request(&hub.owner, &format!("GET /chat/history?thread_id={thread}")).expect(200).await;
    assert_has(&page["messages"], reports.clone());
    assert_eq!(page["messages"][0]["content"], "no access");
    assert!(page["messages"][1]["content"].as_str().unwrap().contains("tests pass"));
    assert_has(&member.drain().await.into_iter().filter(|frame| frame["type"] == "chat").collect(), reports);
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn a_mind_that_only_polls_learns_that_its_lease_ran_out() {
    let hub = Hub::with(SHORT_LEASES).await;
    let (mind, other) = (hub.mind("mind").await, hub.mind("other").await);
    hub.request(&mind, "POST /tasks/T/claim").json(&json!({"ttl_seconds": 0.05})).expect(200).await;

    let told = json!({"role": "system", "metadata": {"source": "task_note", "task_id": "T", "kind": "expired"}});
    assert_has(&hub.request(&mind, "GET /chat/poll?wait=30").expect(200).await, json!({"messages": [told]}));
    assert_eq!([polled(&other).await, history(&other, "").await], [NOTHING; 2]);
}
