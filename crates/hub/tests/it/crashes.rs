//! What the hub has acknowledged survives `kill -9`.

use crate::support::*;
use futures_util::future::join_all;
use std::cell::RefCell;

#[tokio::test]
async fn nothing_acknowledged_is_lost_when_the_hub_is_killed_during_writes() {
    let mut hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let acknowledged = RefCell::new(Vec::new());
    for round in 1..=3 {
        let (guest, _) = hub.guest("visitor").await;
        let write = async |http: reqwest::RequestBuilder, over_the_bus: bool| loop {
            let id = match over_the_bus {
                true => guest.send("note", "deployer").await.ok()?.message_id,
                false => http.try_clone()?.send().await.ok()?.json::<Message>().await.ok()?.id,
            };
            acknowledged.borrow_mut().push(id);
        };
        let http = || hub.request(&hub.owner, "POST /chat/send").json(&Draft::from("note"));
        let writers = join_all((0..8).map(|writer| write(http(), writer % 2 == 0)));
        let killer = async {
            eventually(async || (acknowledged.borrow().len() >= round * 100).then_some(())).await;
            hub.stop("KILL").await
        };
        let _: (Vec<Option<()>>, _) = tokio::join!(writers, killer);
        hub.resume().await;
    }

    let (unread, mut delivered) = (mind.unread().await.unwrap(), Vec::new());
    while let page @ [_, ..] = &mind.poll().await.unwrap()[..] {
        delivered.extend(page.iter().map(|message| message.id));
    }
    assert!(delivered.is_sorted_by(|earlier, later| earlier < later));
    assert!(acknowledged.borrow().iter().all(|id| delivered.contains(id)));
    assert_eq!(unread, delivered.len() as u64);
}

#[tokio::test]
async fn deliveries_files_search_and_idempotency_keys_are_as_they_were() {
    let mut hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let taken = hub.owner.send_once("key", "taken").await.unwrap();
    mind.poll().await.unwrap();
    let waiting = hub.owner.send_files("waiting", vec![Attachment::from_bytes("a.txt", "bytes")]).await.unwrap();
    hub.crash_and_resume().await;

    assert_eq!(hub.owner.send_once("key", "taken").await.unwrap().id, taken.id);
    assert_eq!(delivery(&hub.owner, taken.id).await, DeliveryState::HandedOver);
    assert_eq!(polled(&mind).await, ["waiting"]);
    assert_eq!(history(&mind, "q=wait").await, ["waiting"]);
    assert_eq!(mind.download(waiting.files[0].id).await.unwrap().bytes().await.unwrap(), "bytes");
}

#[tokio::test]
async fn the_sdk_reconnects_and_goes_on_where_it_was() {
    let mut hub = Hub::start().await;
    let joining = |name| Agent::builder(&hub.url, name, &hub.bus_token).mailbox(0).connect();
    let ((writer, _), (_, mut inbox)) = (joining("writer").await.unwrap(), joining("reader").await.unwrap());
    writer.send("before", "reader").await.unwrap();
    assert_eq!(next_chat(&mut inbox).await.payload, "before");

    hub.stop("KILL").await;
    let owner = hub.owner.clone();
    let (over_the_bus, over_http, ()) = tokio::join!(
        soon(writer.send("during", "reader")),
        owner.send(Draft::from("during").to("reader")),
        hub.resume()
    );
    let mut sent = [over_the_bus.unwrap().message_id, over_http.unwrap().id];
    sent.sort();

    assert_eq!([next_chat(&mut inbox).await.msg_id, next_chat(&mut inbox).await.msg_id], sent);
    assert_eq!(hub.guest("newcomer").await.0.hub_id(), writer.hub_id());
}
