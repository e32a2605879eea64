use crate::support::*;

fn payloads(chats: &[Chat]) -> Vec<&str> {
    chats.iter().map(|chat| &*chat.payload).collect()
}

#[tokio::test]
async fn a_chat_keeps_the_senders_fields_and_loses_what_only_the_hub_may_say() {
    let hub = Hub::start().await;
    let (mut sender, mut reader) = (hub.socket("p/a").await, hub.socket("p/b").await);
    let sent = json!({
        "target": "p/b", "payload": "hi", "timestamp": 9.5, "priority": true, "token": "secret", "role": "human",
        "seq": 1, "msg_id": 77, "replayed": true, "metadata": {"source": "synapse_event", "run": 7},
    });
    sender.send(sent).await;

    let chat = reader.next().await;
    let stored = hub.owner.history(&query("")).await.unwrap().messages.remove(0);
    let expected = json!({
        "type": "chat", "sender": "p/a", "target": "p/b", "payload": "hi", "role": "agent", "priority": true,
        "metadata": {"run": 7}, "client_timestamp": 9.5, "timestamp": stored.created_at.seconds(),
        "hub_id": chat["hub_id"].as_str(), "msg_id": stored.id, "seq": stored.id.0 + (1 << 32),
    });
    assert_eq!(chat, expected);
    assert_eq!(sender.next().await, expected);
    reader.send(json!({"type": "history_request"})).await;
    assert_eq!(reader.next().await["history"], json!([expected]));
}

#[tokio::test]
async fn a_chat_reaches_only_those_whom_its_target_matches() {
    let hub = Hub::start().await;
    hub.mind("api").await;
    let (sender, _) = hub.guest("sender").await;
    let mut readers = Vec::new();
    for (name, roles, expected) in [
        ("web/a", &["lead"][..], &["web/a", "web", "lead", "web/*", "*/[ac], ops", "all"][..]),
        ("web/b", &["api"], &["web", "web/*", "all"]),
        ("ops-rx", &[], &["*/[ac], ops", "ops-rx", "all"]),
        ("api/2", &[], &["all"]),
    ] {
        readers.push((hub.joining(name).roles(roles.iter().copied()).connect().await.unwrap().1, expected));
    }
    for target in ["web/a", "web", "lead", "web/*", "*/[ac], ops", "ops-rx", "Web/a", "api", "people", "all"] {
        sender.send(target, target).await.unwrap();
    }
    for (inbox, expected) in &mut readers {
        for target in *expected {
            assert_eq!(next_chat(inbox).await.payload, *target);
        }
    }
    assert_eq!(sender.who().await.unwrap().agent_roles["web/a"], ["lead"]);
}

#[tokio::test]
async fn http_and_the_bus_share_one_log() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let (_, mut live) = hub.joining_as("deployer", &mind).connect().await.unwrap();
    let (guest, mut inbox) = hub.guest("visitor").await;
    let sent = hub.owner.send(Draft::from("over HTTP").to("visitor, deployer")).await.unwrap();
    for inbox in [&mut inbox, &mut live] {
        let chat = next_chat(inbox).await;
        assert_eq!((chat.msg_id, chat.role, &*chat.sender), (sent.id, Role::Human, "owner"));
    }
    guest.send("over the bus", "deployer").await.unwrap();
    guest.send("to all", "all").await.unwrap();

    assert_eq!(history(&hub.owner, "").await, ["over HTTP", "over the bus", "to all"]);
    assert_eq!(polled(&mind).await, ["over HTTP", "over the bus"]);
}

#[tokio::test]
async fn a_mind_keeps_its_roles_while_it_is_away() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    hub.joining_as("deployer", &mind).roles(["on-call"]).connect().await.unwrap().0.close().await;
    hub.owner.send(Draft::from("wake up").to("on-call")).await.unwrap();
    assert_eq!(polled(&mind).await, ["wake up"]);
}

#[tokio::test]
async fn a_watching_person_sees_every_change() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    hub.guest("visitor").await;
    let mut watcher = Socket::open(&hub, "owner").await;
    watcher.send(json!({"type": "heartbeat", "token": hub.owner.token(), "watch": true})).await;
    watcher.drain().await;

    let sent = mind.reply(Draft::from("draft").to("visitor")).await.unwrap();
    assert_eq!(watcher.next().await["message"], json!(sent));
    let edited = mind.edit_message(sent.id, "final").await.unwrap();
    assert_eq!(watcher.next().await["message"], json!(edited));
    mind.delete_message(sent.id).await.unwrap();
    assert_eq!(watcher.next_of("message_deleted").await["message_id"], json!(sent.id));
}

#[tokio::test]
async fn a_burst_from_several_senders_arrives_whole_and_in_order() {
    let hub = Hub::start().await;
    let (_, mut inbox) = hub.guest("reader").await;
    let mut senders = [hub.socket("0").await, hub.socket("1").await];
    for number in 0..300 {
        for sender in &mut senders {
            sender.send(json!({"target": "reader", "payload": number.to_string()})).await;
        }
    }
    let (mut last, mut counts) = (MessageId(0), [0, 0]);
    for _ in 0..600 {
        let chat = next_chat(&mut inbox).await;
        let count = &mut counts[chat.sender.parse::<usize>().unwrap()];
        assert!(chat.msg_id > last && chat.payload == count.to_string(), "{chat:?}");
        (last, *count) = (chat.msg_id, *count + 1);
    }
}

#[tokio::test]
async fn a_retry_is_stored_once_even_to_an_absent_name_and_across_a_crash() {
    let mut hub = Hub::start().await;
    let options = || SendOptions { client_msg_id: Some("m1".into()), ..SendOptions::default() };
    let first = hub.guest("a").await.0.send_with("once", "absent", options()).await.unwrap();
    hub.crash_and_resume().await;

    let (sender, _) = hub.guest("a").await;
    let retry = sender.send_with("once", "absent", options()).await.unwrap();
    assert_eq!((&*retry.reason, retry.message_seq), (Agent::DUPLICATE, first.message_seq));
    let changed = sender.send_with("something else", "absent", options()).await.unwrap_err();
    assert_eq!(changed.code(), Some("idempotency_conflict"));
    hub.guest("b").await.0.send_with("its own", "absent", options()).await.unwrap();
    assert_eq!(history(&hub.owner, "").await, ["once", "its own"]);
}

#[tokio::test]
async fn history_and_resume_show_only_what_the_asker_may_read() {
    let hub = Hub::start().await;
    let ((a, _), (b, _)) = (hub.guest("a").await, hub.guest("b").await);
    let first = a.send("public", "all").await.unwrap().message_id;
    a.send("for b", "b").await.unwrap();
    a.send("for another", "c").await.unwrap();
    b.send("from b", "c").await.unwrap();

    assert_eq!(payloads(&b.history(50).await.unwrap()), ["public", "for b", "from b"]);
    assert_eq!(payloads(&b.history(2).await.unwrap()), ["for b", "from b"]);
    assert_eq!(payloads(&b.resume(first).await.unwrap()), ["for b", "from b"]);
}

#[tokio::test]
async fn history_can_be_narrowed_and_follows_the_askers_own_chats() {
    let hub = Hub::start().await;
    let mut socket = hub.socket("a").await;
    for (id, target) in [("m1", "b"), ("m2", "c")] {
        socket.send(json!({"client_msg_id": id, "target": target, "payload": id})).await;
    }
    for (filter, value, expected) in [("history_target", "c", "m2"), ("history_client_msg_id", "m1", "m1")] {
        socket.send(json!({"type": "history_request", filter: value})).await;
        let snapshot = socket.next_of("history_snapshot").await;
        assert!(
            matches!(&snapshot["history"].as_array().unwrap()[..], [only] if only["payload"] == expected),
            "{snapshot}"
        );
        assert_eq!(snapshot["requested_limit"], "all");
    }
}

#[tokio::test]
async fn a_snapshot_stays_under_what_stock_clients_accept() {
    let hub = Hub::start().await;
    for _ in 0..9 {
        hub.owner.send(".".repeat(1 << 20)).await.unwrap();
    }
    let (reader, _) = hub.guest("reader").await;
    assert!((1..8).contains(&reader.history(50).await.unwrap().len()));
    assert_eq!(reader.resume(MessageId(0)).await.unwrap().len(), 9);
}
