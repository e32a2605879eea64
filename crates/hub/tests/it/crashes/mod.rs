//! What the hub has acknowledged survives `kill -9`.

mod under_load;

use crate::support::*;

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
