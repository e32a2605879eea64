//! Several nodes, on real services that each test starts for itself, on loopback.
//!
//! These tests need PostgreSQL's `initdb`, `postgres` and `psql`, `nats-server`, SeaweedFS's `weed` and `openssl`
//! on the `PATH`. Run them with `cargo test --test it -- --ignored cluster::`.

mod bus;
mod duties;
mod http;
mod outages;
mod services;
mod setting_up;
mod streams;
mod trial;

use crate::support::*;
use futures_util::future::join_all;
use services::{Nats, Postgres};
use synapse_client::reaction::{EventStatus, Run, RunStatus};

type Variables = Vec<(&'static str, String)>;

/// What the nodes of one hub share.
struct Cluster {
    postgres: Postgres,
    nats: Nats,
}

impl Cluster {
    async fn start() -> Self {
        Self { postgres: Postgres::start(None).await, nats: Nats::start(None).await }
    }

    fn variables(&self) -> Variables {
        vec![("SYNAPSE_HUB_DATABASE_URL", self.postgres.url.clone()), ("SYNAPSE_HUB_NATS_URL", self.nats.url.clone())]
    }

    async fn nodes<const N: usize>(&self, settings: &str) -> [Hub; N] {
        nodes(settings, self.variables()).await
    }

    /// Puts the node that does the background work first.
    async fn steward_first(&self, nodes: &mut [Hub]) {
        let steward = eventually(async || {
            let joined = format!("node={}", self.postgres.query("SELECT steward FROM workspaces").await);
            nodes.iter().position(|node| node.site.log().lines().any(|line| line.ends_with(&joined)))
        });
        let steward = steward.await;
        nodes.swap(0, steward);
    }
}

async fn site(settings: &str, variables: Variables) -> Site {
    let mut site = Site::new(settings).await;
    site.variables = variables;
    site
}

/// They start at the same moment, on an empty database. The owner registers at the first.
async fn nodes<const N: usize>(settings: &str, variables: Variables) -> [Hub; N] {
    let mut nodes = join_all((0..N).map(async |_| Hub::unclaimed(site(settings, variables.clone()).await).await)).await;
    nodes[0].claim().await;
    let (owner, bus_token) = (nodes[0].owner.clone(), nodes[0].bus_token.clone());
    for node in &mut nodes {
        (node.owner, node.bus_token) = (node.serving(&owner), bus_token.clone());
        becomes(node, "/ready", "ok").await;
    }
    nodes.try_into().ok().unwrap()
}

/// Waits until `/health` or `/ready` gives this `status`, or else this status code.
async fn becomes(node: &Hub, path: &str, expected: &str) {
    eventually(async || {
        let response = node.request(&node.stranger, &format!("GET {path}")).send().await.unwrap();
        let (code, body) = (response.status(), response.json::<Value>().await.unwrap());
        (body["status"] == expected || code.as_str() == expected).then_some(())
    })
    .await;
}

/// A generic source whose events wait for a busy session. Returns its path, and whoever may post there.
async fn desk(node: &Hub) -> (String, Client) {
    let source = serde_json::from_value(json!({"name": "desk", "kind": "generic", "on_busy": "queue"})).unwrap();
    let issued = node.owner.create_source(&source).await.unwrap();
    (issued.source.path, node.stranger.with_token(issued.secret))
}

/// Posts an event, and returns the session that it joins.
async fn post(node: &Hub, (path, poster): &(String, Client), text: &str) -> ThreadId {
    let payload = json!({"session_key": "one", "text": text});
    let id = node.serving(poster).post_event(path, &payload).await.unwrap().event_id;
    let routed = async || Some(node.owner.event(id).await.unwrap()).filter(|event| event.status == EventStatus::Routed);
    eventually(routed).await.session_id.unwrap()
}

/// The session's last run, once it has this status.
async fn run_that_is(status: RunStatus, node: &Hub, session: ThreadId) -> Run {
    let last = async || node.owner.runs(session, Paging::default()).await.ok()?.runs.into_iter().next();
    eventually(async || last().await.filter(|run| run.status == status)).await
}
