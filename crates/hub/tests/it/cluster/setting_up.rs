//! What an operator may get wrong, and TLS.

use super::services::{Authority, Seaweed};
use super::*;

const PRESENT_NAMES: &str = "SELECT COUNT(*) FROM bus_names WHERE left_at IS NULL";

/// What a hub says when it does not start.
async fn complaint(variables: Variables) -> String {
    let output = site("", variables).await.run("serve --listen 127.0.0.1:0").await;
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn hubs_that_would_not_hear_of_each_other_do_not_share_a_database() {
    let cluster = Cluster::start().await;
    let without_nats = || cluster.variables()[..1].to_vec();
    let mut alone = Hub::on(site("", without_nats()).await).await;
    let (second, node) = tokio::join!(complaint(without_nats()), complaint(cluster.variables()));
    assert!(second.contains("give each the same nats_url"), "{second}");
    assert!(node.contains("a hub without nats_url is using this database"), "{node}");

    let _connected = alone.socket("agent").await;
    alone.stop("KILL").await;
    let node = Hub::unclaimed(site("", cluster.variables()).await).await;
    assert_eq!(cluster.postgres.query(PRESENT_NAMES).await, "0");
    node.serving(&alone.owner).send("The login still works").await.unwrap();
    assert!(complaint(without_nats()).await.contains("give each the same nats_url"));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn nodes_that_start_together_become_one_hub_with_one_first_person() {
    let cluster = Cluster::start().await;
    let nodes = join_all((0..5).map(async |_| Hub::unclaimed(site("", cluster.variables()).await).await)).await;
    let accounts = ["a", "b", "c", "d", "e"].map(|name| account(name, Some(SETUP_CODE)));
    let logins = join_all(nodes.iter().zip(&accounts).map(|(node, account)| node.stranger.register(account))).await;
    let [login] = &logins.into_iter().flatten().collect::<Vec<_>>()[..] else { panic!("not exactly one owner") };
    for node in &nodes {
        assert_eq!(node.stranger.with_token(&login.token).people().await.unwrap().len(), 1);
    }
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn no_one_is_on_the_bus_of_a_cluster_that_has_just_been_restored() {
    let (old, new) = tokio::join!(Cluster::start(), Cluster::start());
    let [node] = old.nodes("").await;
    let _connected = node.socket("agent").await;
    node.site.succeeds("admin backup backup").await;

    let site = site("", new.variables()).await;
    site.succeeds(&format!("admin restore {}", node.site.path("backup").display())).await;
    let mut restored = Hub::unclaimed(site).await;
    for present in [PRESENT_NAMES, "SELECT COUNT(*) FROM connections"] {
        assert_eq!([old.postgres.query(present).await, new.postgres.query(present).await], ["1", "0"], "{present}");
    }
    restored.bus_token = node.bus_token.clone();
    restored.socket("agent").await;
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn without_files_url_a_node_refuses_a_file_that_only_it_could_serve() {
    let cluster = Cluster::start().await;
    let [node] = cluster.nodes("").await;
    let refused = refusal(node.owner.send_files("Logs", vec![Attachment::from_bytes("log", "text")]).await);
    assert!(refused.detail.contains("files_url"), "{refused:?}");
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn all_three_services_are_reached_over_tls_that_is_verified() {
    let (ours, other) = tokio::join!(Authority::new(), Authority::new());
    let tls = Some(&ours);
    let (postgres, nats, s3) = tokio::join!(Postgres::start(tls), Nats::start(tls), Seaweed::start(tls));
    let trusting = |for_postgres: &Authority, for_the_rest: &Authority| {
        let database_url = format!("{}?sslmode=verify-full&sslrootcert={}", postgres.url, for_postgres.root());
        let variables = [
            ("SYNAPSE_HUB_DATABASE_URL", database_url),
            ("SYNAPSE_HUB_NATS_URL", nats.url.clone()),
            ("SSL_CERT_FILE", for_the_rest.root()),
        ];
        [variables.into(), s3.variables()].concat()
    };
    let file = || vec![Attachment::from_bytes("log", "text")];
    let [a, b] = nodes("", trusting(&ours, &ours)).await;
    let sent = a.owner.send_files("Logs", file()).await.unwrap();
    assert_eq!(b.owner.download(sent.files[0].id).await.unwrap().bytes().await.unwrap(), "text");
    let mut reader = b.socket("reader").await;
    a.guest("writer").await.0.stream_reply(["over NATS"], "reader").await.unwrap();
    assert_eq!(reader.next().await["frame_type"], "open");

    assert!(complaint(trusting(&other, &other)).await.contains("certificate"));
    let wary = Hub::unclaimed(site("", trusting(&ours, &other)).await).await;
    assert_eq!(refusal(wary.serving(&a.owner).send_files("Logs", file()).await).status, 503);
    eventually(async || wary.site.log().contains("cannot connect to NATS").then_some(())).await;
    becomes(&wary, "/health", "degraded").await;
}
