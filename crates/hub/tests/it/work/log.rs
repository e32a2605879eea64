//! The log of changes, and `admin check`, which replays it.

use super::*;
use std::fs;

/// A hub with a task, a claim, a note, unread mail and a file.
async fn busy_hub() -> Hub {
    let hub = Hub::start().await;
    let (_mind, mut ann) = (hub.mind("mind").await, hub.socket("ann").await);
    ann.ask(on("T", "ledger_task", json!({"title": "Ship", "depends_on": ["U"]}))).await;
    ann.ask(on("T", "ledger_progress", json!({"payload": "begun"}))).await;
    ann.ask(claim("T", "src")).await;
    ann.ask(json!({"target": "absent", "payload": "mail"})).await;
    let file = reqwest::multipart::Part::text("twelve bytes").file_name("plan.txt");
    let form = reqwest::multipart::Form::new().part("file", file);
    hub.request(&hub.owner, "POST /chat/send").multipart(form).expect(201).await;
    hub
}

async fn assert_check_finds(hub: &Hub, fault: &str) {
    let check = hub.site.run("admin check").await;
    assert!(!check.status.success() && String::from_utf8_lossy(&check.stdout).contains(fault), "{fault}: {check:?}");
}

#[tokio::test]
async fn people_read_the_log_in_pages_and_can_wait_for_more() {
    let hub = busy_hub().await;
    let page = async |query: &str| hub.request(&hub.owner, &format!("GET /log?{query}")).expect(200).await;

    let entries = json!([{"seq": 1, "kind": "task_declared", "actor": "ann", "data": {"title": "Ship"}}, {"seq": 2}]);
    assert_has(&page("limit=2").await, json!({"entries": entries, "has_more": true}));
    assert_has(&page("since=2").await, json!({"entries": [{"kind": "claimed"}], "has_more": false}));
    hub.request(&hub.mind("other").await, "GET /log").expect(403).await;

    let note = hub.request(&hub.owner, "POST /tasks/T/notes").json(&json!({"text": "more"})).expect(201);
    let (awaited, _) = tokio::join!(page("since=3&wait=30"), note);
    assert_has(&awaited, json!({"entries": [{"seq": 4, "actor": "owner"}]}));
}

#[tokio::test]
async fn the_check_passes_beside_a_hub_and_after_its_crash() {
    let mut hub = busy_hub().await;
    let beside = hub.site.run("admin check").await;
    hub.stop("KILL").await;

    for check in [beside, hub.site.run("admin check").await] {
        assert!(check.status.success(), "{check:?}");
        assert_eq!(check.stdout, b"No faults. Workspaces: 1; log entries: 3; files: 1.\n");
    }
}

#[tokio::test]
async fn the_check_names_what_is_damaged_in_the_database() {
    let hub = busy_hub().await;
    for (damage, fault) in [
        ("DELETE FROM work_log WHERE seq = 2", "a gap after entry 1"),
        ("DELETE FROM task_dependencies", "the index of dependencies"),
        ("UPDATE tasks SET task = replace(task, 'Ship', 'Sink')", "the task T"),
        ("DELETE FROM claim_keys", "the index of claimed paths"),
        ("UPDATE claims SET is_live = 0", "the claim on T"),
        ("UPDATE tallies SET count = 9 WHERE kind = 'mailbox'", "the mailbox count of \"absent\""),
        ("UPDATE tallies SET count = 9 WHERE kind = 'broadcasts'", "the unread count of \"mind\""),
    ] {
        hub.site.database.execute(damage).await;
        assert_check_finds(&hub, fault).await;
    }
}

#[tokio::test]
async fn the_check_names_a_file_that_is_cut_short_or_missing() {
    let hub = busy_hub().await;
    let file = fs::read_dir(hub.site.path("data/files/1")).unwrap().next().unwrap().unwrap().path();

    fs::write(&file, "six").unwrap();
    assert_check_finds(&hub, "(\"plan.txt\") has 3 bytes, not 12").await;
    fs::remove_file(&file).unwrap();
    assert_check_finds(&hub, "(\"plan.txt\") is missing").await;
}
