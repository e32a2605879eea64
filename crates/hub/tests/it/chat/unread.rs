use crate::support::*;
use synapse_client::chat::{Liveness, Side, ThreadKind};

#[tokio::test]
async fn a_mind_marks_by_id_up_to_an_id_or_everything() {
    let hub = Hub::start().await;
    let issued = hub.owner.create_mind("deployer").await.unwrap();
    let mind = hub.owner.with_token(issued.key);
    let mut ids = Vec::new();
    for target in ["all", "deployer", "all", "all", "deployer"] {
        ids.push(hub.owner.send(Draft::from("note").to(target)).await.unwrap().id);
    }
    for (body, marked, unread) in [
        (json!({"ids": [ids[2], ids[2]]}).to_string(), 1, 4),
        (json!({"up_to": format!("msg_{:03}", ids[2].0)}).to_string(), 2, 2),
        (String::new(), 2, 0),
        (json!({"up_to": 12345}).to_string(), 0, 0),
    ] {
        let answer = hub.request(&mind, "POST /chat/read").body(body).expect(200).await;
        assert_eq!(answer, json!({"status": "read", "marked": marked, "scope": "mind", "mind_id": issued.id}));
        assert_eq!(mind.unread().await.unwrap(), unread);
    }
    hub.owner.send("after a mark beyond the end").await.unwrap();
    assert_eq!(polled(&mind).await, ["after a mark beyond the end"]);
}

#[tokio::test]
async fn a_person_sees_what_at_least_one_mind_has_not_read() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    let both = hub.owner.send("to both").await.unwrap();
    hub.owner.send(Draft::from("to one").to("api")).await.unwrap();
    assert_eq!(hub.owner.unread_by(Side::Agent).await.unwrap(), 2);

    api.poll().await.unwrap();
    assert_eq!(hub.owner.unread_by(Side::Agent).await.unwrap(), 1);
    let states = json!([{"recipient": "api", "state": "handed_over"}, {"recipient": "ops", "state": "waiting"}]);
    assert_eq!(json!(hub.owner.deliveries(both.id).await.unwrap()), states);
    assert!(matches!(refusal(api.deliveries(both.id).await).status, 403 | 404));
    ops.poll().await.unwrap();
    assert_eq!(hub.owner.unread_by(Side::Agent).await.unwrap(), 0);
}

#[tokio::test]
async fn each_person_reads_for_themselves_and_a_mind_sees_whether_anyone_has() {
    let hub = Hub::start().await;
    let (mind, colleague) = (hub.mind("deployer").await, hub.person("colleague").await);
    mind.reply("done").await.unwrap();
    assert_eq!(mind.unread_by(Side::Human).await.unwrap(), 1);

    let answer = hub.request(&hub.owner, "POST /chat/read").expect(200).await;
    assert_eq!(answer, json!({"status": "read", "marked": 1}));
    assert_eq!((hub.owner.unread().await.unwrap(), colleague.unread().await.unwrap()), (0, 1));
    assert_eq!(mind.unread_by(Side::Human).await.unwrap(), 0);
}

#[tokio::test]
async fn status_and_threads_show_the_latest_activity_and_who_is_around() {
    let hub = Hub::start().await;
    let active = hub.mind("active").await;
    hub.mind("silent").await;
    assert_eq!(hub.owner.status().await.unwrap().last_human_message_at, None);
    let (asked, answered) = (hub.owner.send("status?").await.unwrap(), active.reply("fine").await.unwrap());

    let status = hub.owner.status().await.unwrap();
    assert_eq!(status.last_human_message_at, Some(asked.created_at));
    assert_eq!(status.last_agent_message_at, Some(answered.created_at));
    assert_eq!((status.unread.agent, status.unread.human), (1, 1));
    let minds: Vec<_> =
        status.minds.iter().map(|mind| (&*mind.name, mind.status, mind.last_seen_at.is_some())).collect();
    assert_eq!(minds, [("active", Liveness::Online, true), ("silent", Liveness::Offline, false)]);
    let [main] = &active.threads(Paging::default()).await.unwrap().threads[..] else { panic!("not one thread") };
    assert_eq!((main.id, main.kind, main.unread), (asked.thread_id, ThreadKind::Main, 1));
}

#[tokio::test]
async fn the_backlog_lists_what_is_unread_and_marks_nothing() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    let early = api.reply("to the people").await.unwrap();
    let direct = ops.reply(Draft::from("to one").to("owner")).await.unwrap();
    let read = api.reply("read").await.unwrap();
    api.reply(Draft::from("aside").to("ops")).await.unwrap();
    let late = ops.reply(Draft::from("to all").to("all")).await.unwrap();
    hub.request(&hub.owner, "POST /chat/read").json(&json!({"ids": [read.id]})).expect(200).await;

    let messages = [early, direct, late].map(|message| json!({"id": message.id, "sender": message.sender}));
    let backlog = hub.request(&hub.owner, "GET /chat/unread/messages").expect(200).await;
    assert_eq!(backlog, json!({"messages": messages, "has_more": false}));
    assert_eq!(hub.owner.unread().await.unwrap(), 3);
    hub.request(&api, "GET /chat/unread/messages?thread_id=999").expect(404).await;
}

#[tokio::test]
async fn threads_can_be_listed_by_kind() {
    let hub = Hub::start().await;
    let mind = hub.mind("api").await;
    let mut socket = Socket::open(&hub, "api").await;
    socket.send(json!({"type": "heartbeat", "token": mind.token()})).await;
    socket.send(json!({"type": "channel_create", "channel": "release"})).await;
    socket.next_of("channel_result").await;
    for reader in [&hub.owner, &mind] {
        for (kind, count) in [("main", 1), ("channel", 1), ("session", 0)] {
            let listed = hub.request(reader, &format!("GET /chat/threads?kind={kind}")).expect(200).await;
            let kinds: Vec<_> = listed["threads"].as_array().unwrap().iter().map(|thread| &thread["kind"]).collect();
            assert_eq!(kinds, vec![kind; count]);
        }
    }
}
