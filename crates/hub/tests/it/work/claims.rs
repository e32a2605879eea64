//! Taking, keeping and giving up a task, on the bus.

use super::*;

#[tokio::test]
async fn everyone_hears_of_a_grant_and_only_the_asker_of_a_refusal() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    let (git, identity) = (json!({"branch": "fix", "base": "main"}), json!({"version": 1, "paths": []}));
    let asked = json!({"paths": [" ./src\\api/ "], "note": "mine", "git": git, "path_identity": identity});

    let granted = ann.ask(on("T", "claim", asked)).await;
    assert_has(&granted, json!({"type": "claim_granted", "target": "all", "owner": "ann", "status": "claimed"}));
    assert_has(&granted, json!({"paths": ["src/api"], "epoch": 1, "version": 0, "note": "mine", "checkpoint": ""}));
    assert_eq!([&granted["git"], &granted["path_identity"]], [&git, &identity]);
    let lease = granted["lease_expires_at"].as_f64().unwrap() - granted["claimed_at"].as_f64().unwrap();
    assert_eq!(lease.round(), 3600.0);
    assert_eq!(bob.drain().await, [granted]);

    for (request, reason_code) in [
        (claim("T", "docs"), "LEASE_LIVE"),
        (claim("U", "src"), "SCOPE_CONFLICT"),
        (claim("U", "src/api/mod.rs"), "SCOPE_CONFLICT"),
        (claim("U", "../elsewhere"), "SCOPE_CONFLICT"),
        (on("U", "claim", json!({})), "SCOPE_CONFLICT"),
        (claim(" ", "docs"), "TASK_ID_REQUIRED"),
        (on("U", "claim", json!({"paths": ["docs"], "path_identity": 7})), "PATH_IDENTITY_INVALID"),
    ] {
        assert_has(
            &bob.ask(request).await,
            json!({"type": "claim_denied", "target": "bob", "reason_code": reason_code}),
        );
    }
    assert_eq!(ann.drain().await, NOTHING);
}

#[tokio::test]
async fn claims_conflict_only_between_two_owners_in_one_worktree() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    for request in [claim("A", "src/api"), claim("B", "src/api/mod.rs")] {
        assert_eq!(ann.ask(request).await["type"], "claim_granted");
    }
    for request in [claim("C", "src/api2"), on("D", "claim", json!({"worktree": "other"}))] {
        assert_eq!(bob.ask(request).await["type"], "claim_granted");
    }
}

#[tokio::test]
async fn of_many_who_claim_one_path_at_once_one_gets_it() {
    let hub = Hub::start().await;
    let racers = (0..12).map(async |number| {
        let name = format!("racer-{number}");
        let mut racer = hub.socket(&name).await;
        racer.send(claim(&name, "src")).await;
        racer.drain().await.iter().any(|frame| frame["type"] == "claim_granted" && frame["owner"] == name)
    });
    assert_eq!(futures_util::future::join_all(racers).await.into_iter().filter(|&won| won).count(), 1);
}

#[tokio::test]
async fn only_the_owner_under_the_present_epoch_changes_a_claim() {
    let hub = Hub::start().await;
    let (mut ann, mut bob, _cy) = (hub.socket("ann").await, hub.socket("bob").await, hub.socket("cy").await);
    ann.ask(claim("T", "src")).await;
    ann.ask(claim("T", "src")).await;
    let before = active_claims(&mut ann).await;

    for (verb, refusal) in [
        ("task_update", "error"),
        ("checkpoint", "checkpoint_denied"),
        ("handoff", "handoff_denied"),
        ("release", "release_denied"),
    ] {
        let request = |id, epoch| on(id, verb, json!({"checkpoint": "c", "to_agent": "cy", "epoch": epoch}));
        assert_eq!(bob.ask(request("T", 2)).await["type"], refusal);
        assert_eq!(ann.ask(request("T", 1)).await["type"], refusal);
        assert_eq!(ann.ask(request("unclaimed", 2)).await["type"], refusal);
    }
    assert_eq!(active_claims(&mut ann).await, before);
}

#[tokio::test]
async fn updates_and_checkpoints_count_versions_and_a_renewal_keeps_only_the_checkpoint() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(claim("T", "src")).await;

    let updated = ann.ask(on("T", "task_update", json!({"status": "done", "data_ref": "pr/7"}))).await;
    assert_has(&updated, json!({"type": "task_updated", "status": "done", "data_ref": "pr/7", "version": 1}));
    bob.drain().await;
    let saved = ann.ask(on("T", "checkpoint", json!({"checkpoint": "half"}))).await;
    assert_has(&saved, json!({"type": "checkpoint_saved", "target": "ann", "version": 2}));
    for refused in [json!({"status": "working"}), json!({"status": "resting"}), json!({"expected_version": 1})] {
        assert_eq!(ann.ask(on("T", "task_update", refused)).await["type"], "error");
    }
    assert_eq!(bob.drain().await, NOTHING);
    assert_eq!(bob.ask(claim("T", "src")).await["type"], "claim_denied", "done does not release");

    let renewed = ann.ask(claim("T", "docs")).await;
    assert_has(&renewed, json!({"status": "claimed", "checkpoint": "half", "epoch": 2, "version": 0}));
    assert_eq!(bob.ask(claim("U", "src")).await["type"], "claim_granted");
}

#[tokio::test]
async fn a_handoff_moves_the_claim_to_someone_else_who_is_online() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(claim("T", "src")).await;
    ann.ask(on("T", "task_update", json!({"status": "working"}))).await;
    ann.ask(on("T", "checkpoint", json!({"checkpoint": "half"}))).await;
    for to_agent in ["ann", "absent", ""] {
        assert_eq!(ann.ask(on("T", "handoff", json!({"to_agent": to_agent}))).await["type"], "handoff_denied");
    }
    bob.drain().await;

    ann.ask(on("T", "handoff", json!({"to_agent": "bob"}))).await;
    let granted = json!({
        "type": "handoff_granted", "owner": "bob", "previous_owner": "ann",
        "status": "working", "checkpoint": "half", "paths": ["src"], "epoch": 2, "version": 0,
    });
    assert_has(&json!(bob.drain().await), json!([{"type": "ledger_progress_posted"}, granted]));
    assert_eq!(ann.ask(claim("U", "src")).await["holder"], "bob");
}

#[tokio::test]
async fn a_handoff_is_refused_if_it_would_split_overlapping_claims_between_two_owners() {
    let hub = Hub::start().await;
    let (mut ann, _bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(claim("T", "src")).await;
    ann.ask(claim("U", "src/api")).await;

    let refused = ann.ask(on("T", "handoff", json!({"to_agent": "bob"}))).await;
    assert_has(&refused, json!({"type": "handoff_denied", "reason_code": "SCOPE_CONFLICT"}));
}

#[tokio::test]
async fn a_release_leaves_a_receipt_and_discards_the_checkpoint() {
    let hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    ann.ask(claim("T", "src")).await;
    ann.ask(on("T", "checkpoint", json!({"checkpoint": "half"}))).await;

    ann.send(on("T", "release", json!({"evidence": ["tests pass"], "freshness_seconds": 5.0}))).await;
    let receipt =
        json!({"released": true, "evidence": ["tests pass"], "approvals": [], "epistemic_status": "unverified"});
    assert_has(&ann.next_of("release_granted").await, json!({"task_id": "T", "owner": "ann", "receipt": receipt}));
    assert_eq!(ann.ask(claim("T", "src")).await["checkpoint"], "");
    assert_eq!(ann.ask(release("T")).await["receipt"]["epistemic_status"], "unsupported");

    let notes = board(&mut ann).await["progress"].take();
    assert_has(&notes, json!([{"task_id": "T", "author": "ann", "kind": "assessment"}]));
    assert!(notes[0]["text"].as_str().unwrap().contains("tests pass"));
}

#[tokio::test]
async fn a_claim_outlives_its_connection_and_a_crash_and_no_epoch_is_used_twice() {
    let mut hub = Hub::start().await;
    let mut ann = hub.socket("ann").await;
    for request in [claim("T", "src"), claim("U", "docs"), release("U")] {
        ann.ask(request).await;
    }
    assert_has(&json!(active_claims(&mut ann).await), json!([{"holder_online": true, "holder_offline_seconds": null}]));
    hub.crash_and_resume().await;

    let mut bob = hub.socket("bob").await;
    let claims = active_claims(&mut bob).await;
    assert_has(&json!(claims), json!([{"task_id": "T", "owner": "ann", "holder_online": false}]));
    assert!(claims[0]["holder_offline_seconds"].is_number());
    assert_eq!(bob.ask(claim("U", "src")).await["type"], "claim_denied");
    assert_eq!(bob.ask(claim("U", "docs")).await["epoch"], 3);
}

#[tokio::test]
async fn a_holder_is_told_when_its_lease_runs_out_and_the_next_inherits_the_checkpoint() {
    let hub = Hub::with(SHORT_LEASES).await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(claim("build-7", "src")).await;
    ann.ask(on("build-7", "checkpoint", json!({"checkpoint": "half"}))).await;
    ann.send(on("build-7", "claim", json!({"ttl_seconds": 0.05}))).await;

    let told = ann.next_of("chat").await;
    assert_has(&told, json!({"sender": "SynapseHub", "target": "ann"}));
    assert!(told["payload"].as_str().unwrap().contains("build-7"));
    assert_eq!(ann.ask(release("build-7")).await["type"], "release_denied");
    assert_has(&bob.ask(claim("build-7", "src")).await, json!({"owner": "bob", "checkpoint": "half"}));
}

#[tokio::test]
async fn a_holder_who_is_away_finds_the_end_of_its_lease_in_its_mail_after_a_crash() {
    let mut hub = Hub::with(SHORT_LEASES).await;
    hub.socket("ann").await.ask(on("build-7", "claim", json!({"ttl_seconds": 0.5}))).await;
    hub.crash_and_resume().await;
    eventually(async || (whole_log(&hub).await.last()?["kind"] == "expired").then_some(())).await;

    let mail = hub.socket_with("ann", json!({"mailbox": true})).await.drain().await;
    assert_has(&json!(mail), json!([{"sender": "SynapseHub", "replayed": true}]));
}

#[tokio::test]
async fn the_claims_of_a_holder_who_has_been_offline_for_an_hour_are_freed() {
    let hub = Hub::start().await;
    let (mut ann, mut bob) = (hub.socket("ann").await, hub.socket("bob").await);
    ann.ask(on("T", "claim", json!({"ttl_seconds": 86_400}))).await;
    drop(ann);
    bob.sees_leave("ann").await;
    assert_eq!(bob.ask(claim("U", "src")).await["type"], "claim_denied");

    hub.site.database.execute("UPDATE bus_names SET left_at = left_at - 3600000").await;
    hub.site.database.execute("UPDATE claims SET attended_at = attended_at - 3600000").await;
    bob.send(claim("U", "src")).await;
    let freed =
        json!({"type": "release_granted", "task_id": "T", "owner": "ann", "released_by": "bob", "receipt": null});
    assert_has(&json!(bob.drain().await), json!([freed, {"type": "claim_granted"}]));
}

#[tokio::test]
async fn a_mind_whose_calls_only_the_database_knows_of_keeps_its_claim() {
    let mut hub = Hub::start().await;
    let (mind, paths) = (hub.mind("deployer").await, json!({"paths": ["src"]}));
    hub.request(&mind, "POST /tasks/T/claim").json(&paths).expect(200).await;
    hub.stop("TERM").await;
    hub.site.database.execute("UPDATE members SET last_seen_at = 1").await;
    hub.resume().await;
    // The writer takes its snapshot of the workspace with its first job.
    hub.owner.send("Back again").await.unwrap();

    for (seen_at, status) in [(Timestamp::now().0, 409), (1, 200)] {
        let noted = format!("UPDATE members SET last_seen_at = {seen_at}; UPDATE claims SET attended_at = 1");
        hub.site.database.execute(&noted).await;
        hub.request(&hub.owner, "POST /tasks/U/claim").json(&paths).expect(status).await;
    }
}

#[tokio::test]
async fn two_workspaces_share_no_claims() {
    let hub = Hub::with("open_registration = true").await;
    let mut ann = hub.socket("ann").await;
    ann.ask(claim("T", "src")).await;

    let stranger = hub.register("stranger", None).await;
    hub.request(&stranger, "GET /tasks/T").expect(404).await;
    assert_has(&hub.request(&stranger, "POST /tasks/T/claim").expect(200).await, json!({"owner": "stranger"}));
    assert_has(&hub.request(&stranger, "GET /log").expect(200).await, json!({"entries": [{"seq": 1}]}));
    assert_eq!(ann.drain().await, NOTHING);
}

#[tokio::test]
async fn with_an_epoch_a_claim_takes_only_a_free_task_or_renews_only_that_epoch() {
    let hub = Hub::start().await;
    let claim = async |epoch: i64| hub.owner.claim("T", query(&format!("epoch={epoch}"))).await;
    let first = claim(0).await.unwrap().epoch;
    assert!(claim(0).await.unwrap_err().is_held());
    let second = claim(first).await.unwrap().epoch;
    assert!(refusal(claim(first).await).detail.contains("stale"));

    hub.owner.release("T", Default::default()).await.unwrap();
    assert!(refusal(claim(second).await).detail.contains("not claimed"));
    claim(0).await.unwrap();
}
