//! Private channels, on the bus and as threads of the Chat API.

use super::streams::frame;
use crate::support::*;

fn about_ops(verb: &str) -> Value {
    json!({"type": format!("channel_{verb}"), "channel": "ops"})
}

fn invite(name: &str) -> Value {
    json!({"type": "channel_invite", "channel": "ops", "invitee": name})
}

fn say(text: &str) -> Value {
    json!({"channel": "ops", "payload": text, "receipt_requested": true})
}

/// The channel `ops`, which the first of these guests owns.
async fn ops<const N: usize>(hub: &Hub, names: [&str; N]) -> [Socket; N] {
    let mut members = vec![hub.socket(names[0]).await];
    assert_eq!(members[0].ask(about_ops("create")).await["ok"], true);
    for name in &names[1..] {
        members[0].ask(invite(name)).await;
        let mut member = hub.socket(name).await;
        assert_eq!(member.ask(about_ops("join")).await["ok"], true);
        members.push(member);
    }
    members.try_into().ok().unwrap()
}

async fn thread_of_ops(hub: &Hub, reader: &Client) -> Option<Value> {
    let threads = list(&hub.request(reader, "GET /chat/threads").expect(200).await["threads"]);
    threads.into_iter().find(|thread| thread["kind"] == "channel" && thread["name"] == "ops")
}

#[tokio::test]
async fn joining_uses_up_an_invitation_that_only_the_owner_can_give() {
    let hub = Hub::start().await;
    let ([mut ann, mut bob], mut cy) = (ops(&hub, ["ann", "bob"]).await, hub.socket("cy").await);
    let refused = json!({"type": "channel_result", "channel": "ops", "ok": false, "members": []});

    assert_has(&bob.ask(invite("cy")).await, refused.clone());
    for verb in ["create", "join", "leave", "history_request"] {
        assert_has(&cy.ask(about_ops(verb)).await, refused.clone());
    }
    ann.ask(invite("cy")).await;
    assert_eq!(cy.drain().await, NOTHING);
    assert_has(&cy.ask(about_ops("join")).await, json!({"ok": true, "members": ["ann", "bob", "cy"]}));
    assert_has(&cy.ask(about_ops("leave")).await, json!({"ok": true, "members": []}));
    assert_has(&cy.ask(about_ops("join")).await, refused);

    ann.ask(about_ops("leave")).await;
    assert_eq!(ann.ask(about_ops("join")).await["ok"], true, "the owner needs no invitation");
}

#[tokio::test]
async fn a_chat_reaches_the_other_members_and_no_one_else_on_any_route() {
    let hub = Hub::start().await;
    let [mut ann, mut bob] = ops(&hub, ["ann", "bob"]).await;
    let (mut cy, mut sidecar, mind) = (hub.socket("cy").await, hub.socket("bob-rx").await, hub.mind("mind").await);

    ann.send(json!({"channel": "ops", "target": "cy, mind", "payload": "secret", "receipt_requested": true})).await;
    let receipt = json!({"type": "delivery_receipt", "message_target": "ops", "recipients": ["bob"]});
    assert_has(&json!(ann.drain().await), json!([receipt]));
    assert_has(&json!(bob.drain().await), json!([{"channel": "ops", "payload": "secret", "seq": null}]));
    assert_eq!([cy.drain().await, sidecar.drain().await], [NOTHING; 2]);

    assert_has(&cy.ask(say("let me in")).await, json!({"type": "error", "channel": "ops"}));
    assert_eq!(cy.ask(json!({"type": "history_request"})).await["history"], json!([]));
    assert_eq!(cy.ask(json!({"type": "resume_request"})).await["messages"], json!([]));
    assert_eq!(hub.socket_with("cy-rx", json!({"mailbox": true})).await.drain().await, NOTHING);
    assert_eq!([polled(&mind).await, history(&mind, "q=secret").await], [NOTHING; 2]);
    assert_eq!(thread_of_ops(&hub, &mind).await, None);
}

#[tokio::test]
async fn members_invitations_and_messages_survive_a_crash() {
    let mut hub = Hub::start().await;
    let [mut ann] = ops(&hub, ["ann"]).await;
    for request in [invite("bob"), say("one"), say("two"), say("three")] {
        ann.ask(request).await;
    }
    hub.crash_and_resume().await;

    let mut bob = hub.socket("bob").await;
    assert_eq!(bob.ask(json!({"type": "channel_list_request"})).await["channels"], json!([]));
    assert_eq!(bob.ask(about_ops("join")).await["members"], json!(["ann", "bob"]));
    assert_eq!(bob.ask(json!({"type": "channel_list_request"})).await["channels"], json!(["ops"]));
    let latest = bob.ask(json!({"type": "channel_history_request", "channel": "ops", "limit": 2})).await;
    assert_has(&latest, json!({"type": "channel_history", "messages": [{"payload": "two"}, {"payload": "three"}]}));
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn the_last_to_leave_frees_the_id_and_its_next_owner_inherits_nothing() {
    let hub = Hub::start().await;
    let [mut ann] = ops(&hub, ["ann"]).await;
    for request in [say("secret"), invite("cy"), about_ops("leave")] {
        ann.ask(request).await;
    }

    let [mut bob] = ops(&hub, ["bob"]).await;
    assert_eq!(bob.ask(about_ops("history_request")).await["messages"], json!([]));
    assert_eq!(hub.socket("cy").await.ask(about_ops("join")).await["ok"], false);
    assert_eq!(ann.ask(about_ops("join")).await["ok"], false);
}

#[tokio::test]
async fn a_channel_is_a_thread_for_its_minds_until_they_leave_and_for_all_people() {
    let hub = Hub::start().await;
    let ([mut ann], mind) = (ops(&hub, ["ann"]).await, hub.mind("mind").await);
    ann.ask(invite("mind")).await;
    let mut on_the_bus = Socket::open(&hub, "mind").await;
    on_the_bus.send(json!({"type": "heartbeat", "token": mind.token()})).await;
    on_the_bus.ask(about_ops("join")).await;

    ann.ask(say("question")).await;
    assert_eq!(thread_of_ops(&hub, &mind).await.unwrap()["unread"], 1);
    let question = mind.poll().await.unwrap().remove(0);
    mind.reply(Draft::from("answer").replying_to(question.id)).await.unwrap();
    hub.owner.send(Draft::from("noted").in_thread(question.thread_id)).await.unwrap();
    let heard = json!([{"channel": "ops", "sender": "mind"}, {"channel": "ops", "sender": "owner"}]);
    assert_has(&json!(ann.drain().await), heard);
    let in_ops = format!("thread_id={}", question.thread_id);
    assert_eq!(history(&hub.owner, &in_ops).await, ["question", "answer", "noted"]);

    let unread = hub.owner.send(Draft::from("unread").in_thread(question.thread_id)).await.unwrap();
    on_the_bus.ask(about_ops("leave")).await;
    ann.ask(say("afterwards")).await;
    let edit = json!({"content": "edited afterwards"});
    hub.request(&hub.owner, &format!("PATCH /chat/messages/{}", unread.id)).json(&edit).expect(200).await;
    assert_eq!(refusal(mind.history(&query(&in_ops)).await).status, 404);
    assert_eq!(refusal(mind.reply(Draft::from("me too").in_thread(question.thread_id)).await).status, 404);
    assert_eq!(hub.request(&mind, "GET /chat/unread").expect(200).await["count"], 0);
    for poll in ["GET /chat/poll", "GET /chat/poll?recent=1", "GET /chat/poll?since=0"] {
        assert_eq!(hub.request(&mind, poll).expect(200).await["messages"], json!([]), "{poll}");
    }
    assert_eq!(delivery(&hub.owner, unread.id).await, DeliveryState::Unconfirmed);
    assert!(hub.site.run("admin check").await.status.success());
}

fn in_ops(frame_type: &str, seq: usize) -> Value {
    let mut frame = frame(frame_type, seq, "text");
    frame["channel"] = json!("ops");
    frame
}

async fn frame_types(reader: &mut Socket) -> Vec<Value> {
    let frames = reader.drain().await.into_iter().filter(|frame| frame["kind"] == "stream");
    frames.map(|frame| json!([frame["frame_type"], frame["seq"]])).collect()
}

#[tokio::test]
async fn a_reader_who_leaves_in_mid_stream_gets_an_abort_and_the_others_the_rest() {
    let hub = Hub::start().await;
    let [mut writer, mut staying, mut leaving] = ops(&hub, ["writer", "staying", "leaving"]).await;
    writer.send(in_ops("open", 0)).await;
    writer.drain().await;

    leaving.send(about_ops("leave")).await;
    assert_eq!(frame_types(&mut leaving).await, [json!(["open", 0]), json!(["abort", 1])]);
    writer.send(in_ops("chunk", 1)).await;
    writer.send(in_ops("done", 2)).await;
    assert_eq!(writer.drain().await, NOTHING);
    assert_eq!(frame_types(&mut staying).await, [json!(["open", 0]), json!(["chunk", 1]), json!(["done", 2])]);
    assert_eq!(leaving.drain().await, NOTHING);
}

#[tokio::test]
async fn a_producer_who_leaves_in_mid_stream_can_write_no_more() {
    let hub = Hub::start().await;
    let [mut writer, mut reader] = ops(&hub, ["writer", "reader"]).await;
    for request in [in_ops("open", 0), about_ops("leave"), in_ops("chunk", 1), in_ops("done", 2)] {
        writer.send(request).await;
    }

    writer.drain().await;
    assert_eq!(frame_types(&mut reader).await, [json!(["open", 0]), json!(["abort", 1])]);
}

#[tokio::test]
async fn a_channel_is_listed_with_its_label() {
    let hub = Hub::start().await;
    let mut owner = hub.socket("ann").await;
    owner.ask(json!({"type": "channel_create", "channel": "ops", "label": "Night shift"})).await;
    assert_eq!(owner.ask(json!({"type": "channel_list_request"})).await["labels"], json!({"ops": "Night shift"}));
}
