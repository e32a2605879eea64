//! Connections to different nodes share one bus.

use super::*;

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn chats_from_all_nodes_reach_every_reader_in_the_order_of_their_ids() {
    const EACH: usize = 200;
    let cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    let mut sockets = join_all(nodes.iter().zip(["a", "b", "c"]).map(|(node, name)| node.socket(name))).await;
    let heard = join_all(sockets.iter_mut().map(async |socket| {
        let mut ids = Vec::new();
        for number in 0..3 * EACH {
            if number < EACH {
                socket.send(json!({"target": "all", "payload": number.to_string()})).await;
            }
            ids.push(socket.next_of("chat").await["msg_id"].as_i64().unwrap());
        }
        ids
    }));
    let heard = heard.await;
    assert!(
        heard[0].is_sorted_by(|earlier, later| earlier < later) && heard.iter().all(|ids| *ids == heard[0]),
        "{heard:?}"
    );
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_receipt_knows_of_readers_on_other_nodes() {
    let cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let (mut sender, mut online) = (a.socket("sender").await, b.socket("online").await);
    sender.send(json!({"target": "online", "payload": "now", "receipt_requested": true})).await;
    assert_has(&sender.next_of("delivery_receipt").await, json!({"delivered": true, "recipients": ["online"]}));
    assert_has(&online.next().await, json!({"sender": "sender", "payload": "now"}));

    sender.send(json!({"target": "away", "payload": "later", "receipt_requested": true})).await;
    assert_eq!(sender.next_of("delivery_receipt").await["delivered"], false);
    let (_away, mut inbox) = b.joining("away").mailbox(0).connect().await.unwrap();
    assert_eq!(next_chat(&mut inbox).await.payload, "later");
    assert_has(&sender.next_of("delivery_receipt").await, json!({"deferred": true, "recipients": ["away"]}));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn presence_spans_the_nodes_and_a_dead_nodes_names_come_free() {
    let cluster = Cluster::start().await;
    let [a, mut b] = cluster.nodes("").await;
    let mut onlooker = a.socket("onlooker").await;
    onlooker.drain().await;
    let (leaver, _inbox) = b.guest("leaver").await;
    assert_has(&onlooker.next_of("presence_update").await, json!({"event": "joined", "agent": "leaver"}));
    assert_eq!(leaver.who().await.unwrap().online_agents, ["leaver", "onlooker"]);
    leaver.close().await;
    onlooker.sees_leave("leaver").await;

    let _victims = (b.socket("lost").await, b.socket("quick").await);
    b.stop("KILL").await;
    let _at_its_first_try = a.guest("quick").await;
    onlooker.sees_leave("lost").await;
    b.resume().await;
    assert_eq!(b.guest("lost").await.0.who().await.unwrap().online_agents, ["lost", "onlooker", "quick"]);
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_name_has_one_holder_among_all_nodes_until_it_is_taken_over() {
    let cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    for round in 0..6 {
        let name = format!("agent{round}");
        let rivals = join_all(nodes.iter().map(|node| node.joining(&name).connect())).await;
        let winner = rivals.iter().position(Result::is_ok).unwrap();
        let (mut holders, refused): (Vec<_>, Vec<_>) = rivals.into_iter().partition(Result::is_ok);
        let refused: Vec<_> = refused.into_iter().map(|rival| close_of(rival.unwrap_err())).collect();
        assert_eq!(refused, [Close::NAME_CONFLICT; 2]);

        let (heir, mut inbox) = nodes[(winner + 1) % 3].joining(&name).takeover().connect().await.unwrap();
        assert_eq!(close_of(soon(holders.remove(0).unwrap().0.closed()).await), Close::SUPERSEDED);
        nodes[winner].owner.send(Draft::from("For the heir").to(&name)).await.unwrap();
        assert_eq!(next_chat(&mut inbox).await.payload, "For the heir");
        heir.close().await;
        nodes[winner].guest(&name).await.0.close().await;
    }
}
