//! Receipts, mail that waits, and acknowledgements.

use crate::support::*;

async fn pending(asker: &Agent, name: &str) -> u64 {
    asker.who().await.unwrap().mailbox_pending.get(name).copied().unwrap_or(0)
}

async fn replayed(hub: &Hub, name: &str, mut hello: Value) -> Vec<String> {
    hello["mailbox"] = json!(true);
    let chats = hub.socket_with(name, hello).await.drain().await;
    assert!(chats.iter().all(|chat| chat["replayed"] == true && chat.get("receipt_requested").is_none()), "{chats:?}");
    chats.iter().map(|chat| chat["payload"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn a_receipt_says_who_got_a_chat() {
    let hub = Hub::start().await;
    let (sender, _) = hub.guest("p/a").await;
    let _online = (hub.guest("p/b").await, hub.guest("away-rx").await);
    hub.mind("polling").await.poll().await.unwrap();
    hub.mind("asleep").await;
    for (target, recipients, dead_lettered) in [
        ("p/*", &["p/b"][..], false),
        ("away", &["away"], false),
        ("polling", &["polling"], false),
        ("asleep", &[], false),
        ("owner", &[], false),
        ("absent/*", &[], false),
        ("absent", &[], true),
    ] {
        let receipt = sender.send("hi", target).await.unwrap();
        assert_eq!(receipt.recipients, recipients, "{target}");
        assert_eq!((&*receipt.message_target, receipt.dead_lettered), (target, dead_lettered));
        assert_eq!([receipt.delivered, receipt.reason.is_empty()], [!recipients.is_empty(); 2], "{target}");
    }
}

#[tokio::test]
async fn replay_brings_directed_mail_from_others_after_the_cursor() {
    let hub = Hub::start().await;
    let (sender, _) = hub.guest("p/sender").await;
    let first = sender.send("p/b", "p/b").await.unwrap();
    for target in ["all", "p/*", "other", "p", "lead", "x, p/b"] {
        sender.send(target, target).await.unwrap();
    }
    sender.close().await;

    let after_the_first = json!({"since_seq": first.message_seq, "roles": ["lead"]});
    assert_eq!(replayed(&hub, "p/b", after_the_first).await, ["p", "lead", "x, p/b"]);
    assert_eq!(replayed(&hub, "p/b-rx", json!({"mailbox_for": "p/b"})).await, ["p/b", "p", "x, p/b"]);
    assert_eq!(replayed(&hub, "snoop", json!({"mailbox_for": "p/b"})).await, NOTHING);
    assert_eq!(replayed(&hub, "p/sender", json!({})).await, NOTHING);
}

#[tokio::test]
async fn a_long_replay_is_whole_and_comes_before_live_mail() {
    let hub = Hub::start().await;
    let mut sender = hub.socket("sender").await;
    let mail = |number: usize| json!({"target": "reader", "payload": number.to_string()});
    for number in 0..1200 {
        sender.send(mail(number)).await;
    }
    sender.drain().await;
    let (_, mut inbox) = hub.joining("reader").mailbox(0).connect().await.unwrap();
    for number in 1200..1250 {
        sender.send(mail(number)).await;
    }
    for number in 0..1250 {
        assert_eq!(next_chat(&mut inbox).await.payload, number.to_string());
    }
}

#[tokio::test]
async fn only_a_recipients_ack_settles_mail_and_earns_one_deferred_receipt() {
    let hub = Hub::start().await;
    let mut sender = hub.socket("sender").await;
    sender.send(json!({"target": "reader", "payload": "mail", "client_msg_id": "m1", "receipt_requested": true})).await;
    let receipt = sender.next_of("delivery_receipt").await;
    assert_eq!(json!([receipt["delivered"], receipt["reason"]]), json!([false, "no_online_recipient"]));
    let seq = receipt["message_seq"].as_u64().unwrap();

    let ((snoop, _), (reader, _)) = (hub.guest("snoop").await, hub.guest("reader").await);
    snoop.ack(seq).await.unwrap();
    for unknown in [1, seq + 1000] {
        reader.ack(unknown).await.unwrap();
    }
    assert_eq!(pending(&reader, "reader").await, 1);
    for _ in 0..2 {
        reader.ack(seq).await.unwrap();
    }
    assert_eq!(pending(&reader, "reader").await, 0);

    let deferred = sender.next_of("delivery_receipt").await;
    let told = ["delivered", "deferred", "recipients", "client_msg_id", "message_seq"].map(|field| &deferred[field]);
    assert_eq!(json!(told), json!([true, true, ["reader"], "m1", seq]));
    assert!(sender.drain().await.is_empty());
    assert_eq!(replayed(&hub, "reader-rx", json!({"mailbox_for": "reader", "since_seq": 0})).await, ["mail"]);
}

#[tokio::test]
async fn a_deferred_receipt_survives_crashes_and_waits_for_its_sender() {
    let mut hub = Hub::start().await;
    let sent = hub.guest("sender").await.0.send("mail", "reader").await.unwrap();
    hub.crash_and_resume().await;
    let (sidecar, mut inbox) = hub.joining("reader-rx").mailbox(0).connect().await.unwrap();
    assert_eq!(next_chat(&mut inbox).await.payload, "mail");
    sidecar.flush().await.unwrap();
    hub.crash_and_resume().await;

    let deferred = hub.socket("sender").await.next().await;
    let told = ["deferred", "recipients", "message_id"].map(|field| &deferred[field]);
    assert_eq!(json!(told), json!([true, ["reader"], sent.message_id]));
}

#[tokio::test]
async fn a_minds_own_ack_acknowledges_its_delivery_but_its_sidecars_does_not() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let sent = hub.owner.send(Draft::from("mail").to("deployer")).await.unwrap();
    for (name, state, unread) in
        [("deployer-rx", DeliveryState::Waiting, 1), ("deployer", DeliveryState::Acknowledged, 0)]
    {
        let (agent, mut inbox) = hub.joining_as(name, &mind).mailbox(0).connect().await.unwrap();
        assert_eq!(next_chat(&mut inbox).await.msg_id, sent.id);
        assert_eq!(pending(&agent, "deployer").await, 0);
        assert_eq!((delivery(&hub.owner, sent.id).await, mind.unread().await.unwrap()), (state, unread));
    }
}
