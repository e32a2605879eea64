//! Three nodes under load, while one thing after another fails. A checker then judges what the clients saw.

mod checker;
mod clients;

use super::*;
use clients::Clients;
use std::time::Duration;

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn nothing_is_lost_or_doubled_while_nodes_and_services_fail() {
    let model = Model::scripted(|call| {
        // A model that takes its time, so that faults find runs under way.
        tokio::spawn(async {
            tokio::time::sleep(Duration::from_millis(150)).await;
            call.answer("Noted");
        });
        None
    });
    let (mut cluster, model) = tokio::join!(Cluster::start(), model);
    let mut nodes: [Hub; 3] = cluster.nodes(&model.settings()).await;
    let clients = Clients::of(&nodes).await;
    let faults = async {
        clients.make_progress("no fault").await;
        cluster.steward_first(&mut nodes).await;
        nodes[0].stop("KILL").await;
        clients.make_progress("a node killed").await;
        nodes[0].resume().await;

        cluster.steward_first(&mut nodes).await;
        nodes[0].signal("STOP");
        clients.make_progress("a node frozen").await;
        nodes[0].signal("CONT");
        clients.make_progress("the node thawed").await;

        cluster.nats.crash();
        clients.make_progress("NATS down").await;
        cluster.nats.resume().await;
        cluster.postgres.crash();
        cluster.postgres.resume().await;
        clients.make_progress("PostgreSQL restarted").await;
    };
    let seen = clients.work_during(faults).await;
    eprintln!("{}", seen.summary());
    assert_eq!(seen.violations(), []);
}
