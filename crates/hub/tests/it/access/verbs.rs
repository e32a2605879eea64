use super::{Kind::*, *};
use std::collections::BTreeSet;

/// A frame, and the type of the last frame that it brings. Each caller sends them all, in this order.
fn table(name: &str) -> Vec<(Value, Option<&'static str>)> {
    let channel = |verb: &str| json!({"type": verb, "channel": name, "invitee": "someone"});
    let task =
        |verb: &str| json!({"type": verb, "task_id": name, "title": "New", "checkpoint": "Half", "payload": "Begun"});
    let bare = |verb: &str| json!({"type": verb});
    vec![
        (bare("heartbeat"), None),
        (json!({"type": "ack", "seq": 1}), None),
        (json!({"type": "chat", "target": "all", "payload": "Hello"}), Some("chat")),
        (bare("who_request"), Some("who_snapshot")),
        (bare("history_request"), Some("history_snapshot")),
        (bare("resume_request"), Some("resume_snapshot")),
        (channel("channel_create"), Some("channel_result")),
        (channel("channel_invite"), Some("channel_result")),
        (channel("channel_join"), Some("channel_result")),
        (bare("channel_list_request"), Some("channel_list")),
        (channel("channel_history_request"), Some("channel_history")),
        (channel("channel_leave"), Some("channel_result")),
        (task("ledger_task"), Some("ledger_task_posted")),
        (json!({"type": "ledger_task_update", "task_id": name, "status": "blocked"}), Some("ledger_task_updated")),
        (task("ledger_progress"), Some("ledger_progress_posted")),
        (task("wait_request"), Some("wait_denied")),
        (json!({"type": "claim", "task_id": name, "paths": [name]}), Some("claim_granted")),
        (json!({"type": "task_update", "task_id": name, "note": "Begun"}), Some("task_updated")),
        (task("checkpoint"), Some("checkpoint_saved")),
        (json!({"type": "handoff", "task_id": name, "to_agent": "nobody"}), Some("handoff_denied")),
        (task("release"), Some("release_granted")),
        (bare("state_request"), Some("state_snapshot")),
        (bare("board_request"), Some("board_snapshot")),
        (bare("advertise"), Some("capability_advertised")),
        (bare("manifest_request"), Some("manifest_snapshot")),
    ]
}

async fn sign_in(hub: &Hub, team: &Team, kind: Kind) -> (Socket, String) {
    let client = team.client(hub, kind);
    let name = if kind == Guest { "guest".into() } else { client.me().await.unwrap().name };
    let mut socket = Socket::open(hub, &name).await;
    socket.send(json!({"type": "heartbeat", "token": client.token()})).await;
    socket.next_of("welcome").await;
    socket.drain().await;
    (socket, name)
}

/// All that a frame brings.
async fn answers(socket: &mut Socket, frame: &Value) -> Vec<Value> {
    socket.send(frame.clone()).await;
    let mut answers = socket.drain().await;
    if frame["type"] == "who_request" {
        answers.push(socket.next().await);
    }
    answers
}

/// Seats are left out: a window has no connection of its own.
#[tokio::test]
async fn each_verb_serves_every_credential_and_shows_nothing_to_another_workspace() {
    let (hub, ours, theirs) = neighbours("").await;
    let mut insider = hub.socket(PRIVATE).await;
    let message = ours.owner.send(PRIVATE).await.unwrap().id;
    for verb in ["channel_create", "ledger_task", "claim", "advertise"] {
        insider
            .ask(json!({"type": verb, "channel": PRIVATE, "task_id": PRIVATE, "title": PRIVATE, "paths": [PRIVATE]}))
            .await;
    }
    let mut faults = Vec::new();
    for (team, is_ours) in [(&theirs, false), (&ours, true)] {
        let mut sockets = Vec::new();
        for kind in [Guest, Mind, Person, Owner] {
            let (mut socket, name) = sign_in(&hub, team, kind).await;
            for (frame, expected) in table(&name) {
                let answers = answers(&mut socket, &frame).await;
                let is_served = answers.last().and_then(|last| last["type"].as_str()) == expected;
                if !is_served || !is_ours && json!(answers).to_string().contains(PRIVATE) {
                    faults.push(format!("{frame} by {name} got {:.300}", json!(answers).to_string()));
                }
            }
            sockets.push(socket);
        }
        if !is_ours {
            // They use the names of our task and channel, and the id of our message.
            for socket in &mut sockets {
                assert_eq!(socket.ask(json!({"payload": "Hello", "reply_to_id": message})).await["type"], "error");
                for (frame, _) in table(PRIVATE) {
                    answers(socket, &frame).await;
                }
            }
            assert_eq!(insider.drain().await, Vec::<Value>::new(), "the other workspace was heard");
            assert_eq!(ours.owner.task(PRIVATE).await.unwrap().claim.unwrap().owner, PRIVATE);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn no_verb_is_served_without_a_credential() {
    let hub = Hub::start().await;
    for (frame, _) in table("stranger") {
        let mut socket = Socket::open(&hub, "stranger").await;
        socket.send(frame.clone()).await;
        assert_eq!(socket.next().await["type"], "auth_denied", "{frame}");
        assert_eq!(close_of(socket.closed().await), Close::AUTH_DENIED);
    }
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[test]
fn every_verb_has_a_row() {
    // Serde cannot list the variants of a tagged enum, so they are read from its source.
    let source = include_str!("../../../../core/src/bus/request.rs");
    let variants = source.split_once("pub enum Request {").unwrap().1.split_once("\n}").unwrap().0;
    let names = variants.lines().filter_map(|line| line.trim().split([' ', '(', ',']).next());
    let verbs = names.filter(|name| name.starts_with(char::is_uppercase) && *name != "Unknown");
    let verbs: BTreeSet<_> = verbs.chain(["Chat"]).map(str::to_lowercase).collect();
    let rows: BTreeSet<_> =
        table("a").iter().map(|(frame, _)| frame["type"].as_str().unwrap().replace('_', "")).collect();
    assert_eq!(verbs, rows);
}
