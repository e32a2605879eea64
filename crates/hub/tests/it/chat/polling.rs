use crate::support::*;
use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

#[tokio::test]
async fn a_note_waits_for_the_next_poll_and_a_reply_acknowledges_it() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let note = hub.owner.send("Hold the release").await.unwrap();
    assert_eq!(delivery(&hub.owner, note.id).await, DeliveryState::Waiting);

    assert_eq!(polled(&mind).await, ["Hold the release"]);
    assert_eq!(delivery(&hub.owner, note.id).await, DeliveryState::HandedOver);
    let later = hub.owner.send("Not seen yet").await.unwrap();
    mind.reply("Holding").await.unwrap();
    assert_eq!(delivery(&hub.owner, note.id).await, DeliveryState::Acknowledged);
    assert_eq!(delivery(&hub.owner, later.id).await, DeliveryState::Waiting);
}

#[tokio::test]
async fn a_reply_that_quotes_acknowledges_that_message_alone() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let (first, second) = (hub.owner.send("first").await.unwrap(), hub.owner.send("second").await.unwrap());
    mind.poll().await.unwrap();
    mind.reply(Draft::from("done").replying_to(second.id)).await.unwrap();

    assert_eq!(delivery(&hub.owner, first.id).await, DeliveryState::HandedOver);
    assert_eq!(delivery(&hub.owner, second.id).await, DeliveryState::Acknowledged);
    assert_eq!(texts(&mind.poll_with(&query("recent=true")).await.unwrap().messages), ["first"]);
}

#[tokio::test]
async fn an_empty_poll_is_always_the_same_bytes() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    for route in ["GET /chat/poll", "GET /chat/poll?wait=0.05"] {
        assert_eq!(hub.request(&mind, route).send().await.unwrap().text().await.unwrap(), r#"{"messages":[]}"#);
    }
}

#[tokio::test]
async fn a_waiting_poll_wakes_for_its_own_mail_only() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    hub.mind("reviewer").await;
    let (patient, sending) = (query("wait=300"), async {
        hub.hears_its_mind().await;
        hub.owner.send(Draft::from("not for it").to("reviewer")).await.unwrap();
        hub.owner.send("wake up").await.unwrap();
    });
    let (woken, ()) = tokio::join!(mind.poll_with(&patient), sending);
    assert_eq!(texts(&woken.unwrap().messages), ["wake up"]);
}

#[tokio::test]
async fn a_caller_that_has_gone_consumes_nothing() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let mut caller = tokio::net::TcpStream::connect(hub.address()).await.unwrap();
    let key = mind.token().unwrap();
    let request = format!("GET /chat/poll?wait=300 HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer {key}\r\n\r\n");
    caller.write_all(request.as_bytes()).await.unwrap();
    hub.hears_its_mind().await;
    caller.shutdown().await.unwrap();
    soon(caller.read_to_end(&mut Vec::new())).await.unwrap();

    hub.owner.send("still here").await.unwrap();
    assert_eq!(polled(&mind).await, ["still here"]);
}

#[tokio::test]
async fn of_concurrent_polls_one_gets_each_message() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let sent = join_all((0..40).map(|_| async { hub.owner.send("note").await.unwrap().id })).await;
    let five = query("limit=5");
    let polls = join_all((0..12).map(|_| async { mind.poll_with(&five).await.unwrap().messages })).await;

    let polled: Vec<_> = polls.concat().iter().map(|message| message.id).collect();
    assert!(polled.len() == sent.len() && sent.iter().all(|id| polled.contains(id)), "{polled:?}");
}

#[tokio::test]
async fn a_poll_can_page_leave_messages_unread_or_go_back() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let first = hub.owner.send("a").await.unwrap();
    hub.owner.send(Draft::from("b").to("deployer")).await.unwrap();
    hub.owner.send("c").await.unwrap();
    for (parameters, expected, has_more, unread) in [
        ("ack=manual", "abc", false, 3),
        ("limit=2", "ab", true, 1),
        ("ack=manual", "c", false, 1),
        (&format!("since={}", first.id), "bc", false, 0),
        ("", "", false, 0),
    ] {
        let page = mind.poll_with(&query(parameters)).await.unwrap();
        assert_eq!((&*texts(&page.messages).concat(), page.has_more), (expected, has_more), "{parameters}");
        assert_eq!(mind.unread().await.unwrap(), unread, "{parameters}");
    }
}

#[tokio::test]
async fn a_lost_response_comes_once_more_and_then_shows_as_unconfirmed() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let (lost, answered) = (hub.owner.send("lost").await.unwrap(), hub.owner.send("answered").await.unwrap());
    assert!(!mind.poll().await.unwrap()[0].redelivered);
    mind.mark_read(&ReadRequest { ids: Some(vec![answered.id]), up_to: None }).await.unwrap();
    hub.owner.change_settings(&query("redeliver_after_seconds=0.2")).await.unwrap();

    let again = mind.poll_with(&query("wait=20")).await.unwrap().messages;
    assert!(texts(&again) == ["lost"] && again[0].redelivered, "{again:?}");
    eventually(async || (delivery(&hub.owner, lost.id).await == DeliveryState::Unconfirmed).then_some(())).await;
    assert_eq!(polled(&mind).await, NOTHING);
}

#[tokio::test]
async fn a_new_mind_gets_what_the_people_recently_told_every_mind() {
    let hub = Hub::start().await;
    let older = hub.mind("older").await;
    hub.owner.send("to every mind").await.unwrap();
    hub.owner.send(Draft::from("in private").to("older")).await.unwrap();
    older.reply(Draft::from("from an agent").to("all")).await.unwrap();

    let newer = hub.mind("newer").await;
    assert_eq!(newer.unread().await.unwrap(), 1);
    assert_eq!(polled(&newer).await, ["to every mind"]);
}
