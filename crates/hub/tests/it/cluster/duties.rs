//! Background work is done by one node, and moves when that one is gone.

use super::*;
use futures_util::FutureExt;
use std::collections::BTreeSet;
use tokio::net::TcpListener;

async fn transcript(node: &Hub, session: ThreadId) -> Vec<String> {
    history(&node.owner, &format!("thread_id={session}")).await
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_run_starts_again_elsewhere_when_its_node_is_killed_or_shut_down() {
    let (cluster, model) = (Cluster::start().await, Model::start().await);
    let mut nodes: [Hub; 3] = cluster.nodes(&model.settings()).await;
    let session = post(&nodes[0], &desk(&nodes[1]).await, "Where is my order?").await;
    for (gone, signal) in ["KILL", "TERM"].into_iter().enumerate() {
        let call = model.call().await;
        cluster.steward_first(&mut nodes[gone..]).await;
        nodes[gone].stop(signal).await;
        call.abandoned().await;
    }
    model.call().await.answer("On its way");
    assert_eq!(run_that_is(RunStatus::Done, &nodes[2], session).await.attempts, 3);
    assert_eq!(transcript(&nodes[2], session).await, ["Where is my order?", "On its way"]);
    assert_eq!(model.asked().len(), 3);
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_node_that_stalls_loses_its_work_and_its_names_and_then_joins_again() {
    let (cluster, model) = (Cluster::start().await, Model::start().await);
    let mut nodes: [Hub; 2] = cluster.nodes(&model.settings()).await;
    cluster.steward_first(&mut nodes).await;
    let [stalled, other] = &mut nodes;
    let (mut stranded, desk) = (stalled.socket("agent").await, desk(other).await);
    let session = post(other, &desk, "First").await;
    let stale = model.call().await;

    stalled.signal("STOP");
    let fresh = model.call().await;
    let mut agent = other.socket("agent").await;
    stale.answer("Stale");
    stalled.signal("CONT");
    assert!([Close::UNAVAILABLE, Close::SUPERSEDED].contains(&close_of(stranded.closed().await)));
    becomes(stalled, "/ready", "ok").await;
    fresh.answer("Fresh");
    run_that_is(RunStatus::Done, stalled, session).await;
    assert_eq!(stalled.guest("sender").await.0.send("Hello", "agent").await.unwrap().recipients, ["agent"]);
    assert_eq!(agent.next_of("chat").await["payload"], "Hello");

    other.stop("TERM").await;
    post(stalled, &desk, "Second").await;
    model.call().await.answer("Back");
    run_that_is(RunStatus::Done, stalled, session).await;
    assert_eq!(transcript(stalled, session).await, ["First", "Fresh", "Second", "Back"]);
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_run_is_stopped_from_another_node() {
    let (cluster, model) = (Cluster::start().await, Model::start().await);
    let mut nodes: [Hub; 2] = cluster.nodes(&model.settings()).await;
    cluster.steward_first(&mut nodes).await;
    let session = post(&nodes[1], &desk(&nodes[1]).await, "Write a novel").await;
    let call = model.call().await;
    nodes[1].owner.stop_session(session).await.unwrap();
    call.abandoned().await;
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn one_node_polls_telegram_and_fires_a_schedule_until_another_takes_over() {
    // It never answers, so each poller is one connection.
    let (cluster, telegram) = (Cluster::start().await, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let settings = format!("services.telegram_api = 'http://{}'", telegram.local_addr().unwrap());
    let mut nodes: [Hub; 3] = cluster.nodes(&settings).await;
    cluster.steward_first(&mut nodes).await;
    let owner = nodes[2].owner.clone();
    for source in [
        json!({"name": "bot", "kind": "telegram", "polling": true, "reply_token": "1:token"}),
        json!({"name": "clock", "kind": "schedule", "schedule": {"cron": "* * * * * *", "text": "Tick"}}),
    ] {
        owner.create_source(&serde_json::from_value(source).unwrap()).await.unwrap();
    }
    let firings = async || owner.events(&query("source=clock")).await.unwrap().events;
    for steward in [Some(&mut nodes[0]), None] {
        let (_poller, before) = (soon(telegram.accept()).await.unwrap(), firings().await.len());
        eventually(async || (firings().await.len() >= before + 2).then_some(())).await;
        assert!(telegram.accept().now_or_never().is_none(), "two nodes poll");
        if let Some(steward) = steward {
            steward.stop("KILL").await;
        }
    }
    let mut times = BTreeSet::new();
    for event in firings().await {
        assert!(times.insert(owner.event(event.id).await.unwrap().payload["due_at"].to_string()), "it fired twice");
    }
}
