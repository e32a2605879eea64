//! NATS or PostgreSQL goes away, and comes back.

use super::services::Mute;
use super::*;
use std::time::Duration;
use tokio::time::timeout;

const PROMISED: Duration = Duration::from_secs(2);

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn with_nats_down_stored_messages_still_arrive_within_two_seconds() {
    let mut cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let (mind, waiting) = (b.serving(&a.mind("deployer").await), query("wait=60"));
    let mut reader = b.socket("reader").await;
    cluster.nats.crash();
    tokio::join!(becomes(&a, "/health", "degraded"), becomes(&b, "/ready", "degraded"));

    a.owner.send(Draft::from("By the bus").to("reader")).await.unwrap();
    assert_eq!(timeout(PROMISED, reader.next()).await.unwrap()["payload"], "By the bus");
    let (polled, _) = tokio::join!(timeout(PROMISED, mind.poll_with(&waiting)), async {
        b.hears_its_mind().await;
        a.owner.send("By poll").await.unwrap()
    });
    assert_eq!(texts(&polled.unwrap().unwrap().messages), ["By poll"]);

    cluster.nats.resume().await;
    tokio::join!(becomes(&a, "/health", "ok"), becomes(&b, "/health", "ok"));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_node_starts_while_nats_is_down() {
    let mut cluster = Cluster::start().await;
    cluster.nats.crash();
    let node = Hub::on(site("", cluster.variables()).await).await;
    becomes(&node, "/ready", "degraded").await;
    cluster.nats.resume().await;
    becomes(&node, "/ready", "ok").await;
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn with_postgres_down_callers_get_503_and_the_nodes_recover_by_themselves() {
    let (mut cluster, model) = (Cluster::start().await, Model::answering("On its way").await);
    let nodes: [Hub; 2] = cluster.nodes(&model.settings()).await;
    let [a, b] = &nodes;
    let (mind, mut agent, desk) = (a.mind("deployer").await, a.socket("agent").await, desk(a).await);
    a.owner.send("Before").await.unwrap();

    cluster.postgres.crash();
    for node in &nodes {
        for route in ["GET /health", "GET /ready", "GET /chat/poll", "GET /chat/history", "POST /chat/reply"] {
            let request = node.request(&mind, route).json(&json!({"content": "Refused"}));
            assert_eq!(request.problem().await.status, 503, "{route}");
        }
    }
    assert_eq!(close_of(agent.closed().await), Close::UNAVAILABLE);

    cluster.postgres.resume().await;
    tokio::join!(becomes(a, "/ready", "ok"), becomes(b, "/ready", "ok"));
    for node in &nodes {
        node.request(&node.owner, "POST /chat/send").json(&json!({"content": "After"})).expect(201).await;
    }
    assert_eq!(polled(&b.serving(&mind)).await, ["Before", "After", "After"]);
    eventually(async || b.joining("agent").connect().await.ok()).await;
    run_that_is(RunStatus::Done, a, post(b, &desk, "Where is my order?").await).await;
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_short_restart_of_postgres_costs_no_connection_and_no_later_request() {
    let mut cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let mut reader = b.socket("reader").await;
    // Its greeting still reads the database after the welcome.
    reader.drain().await;
    cluster.postgres.crash();
    cluster.postgres.resume().await;
    tokio::join!(becomes(&a, "/ready", "ok"), becomes(&b, "/ready", "ok"));
    a.request(&a.owner, "POST /chat/send").json(&json!({"content": "After"})).expect(201).await;
    assert_eq!(history(&b.owner, "").await, ["After"]);
    assert_eq!(reader.next().await["payload"], "After");
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_hub_that_runs_alone_acts_on_a_commit_whose_answer_was_lost() {
    let (postgres, model) = (Postgres::start(None).await, Model::answering("On its way").await);
    let proxy = Mute::before(&postgres).await;
    let hub = Hub::on(site(&model.settings(), vec![("SYNAPSE_HUB_DATABASE_URL", proxy.url.clone())]).await).await;
    let (mind, mut agent, (path, poster)) = (hub.mind("deployer").await, hub.socket("agent").await, desk(&hub).await);
    agent.drain().await;
    assert_eq!(polled(&mind).await, NOTHING);

    proxy.swallow_commit_of("In doubt");
    let send = hub.request(&hub.owner, "POST /chat/send").json(&json!({"content": "In doubt"}));
    assert_eq!(send.problem().await.status, 503);
    assert_eq!(close_of(agent.closed().await), Close::UNAVAILABLE);
    assert_eq!(texts(&soon(mind.poll_with(&query("wait=60"))).await.unwrap().messages), ["In doubt"]);

    proxy.swallow_commit_of("Where is my order?");
    let post = hub.request(&poster, &format!("POST {path}")).json(&json!({"text": "Where is my order?"}));
    assert_eq!(post.problem().await.status, 503);
    let session = eventually(async || hub.owner.events(&query("")).await.unwrap().events.first()?.session_id).await;
    run_that_is(RunStatus::Done, &hub, session).await;
}
