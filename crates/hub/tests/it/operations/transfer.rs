//! Backup, restore, and the move to PostgreSQL.

use crate::support::*;
use std::{fs, os::unix::fs::PermissionsExt, path::Path};

/// A mind that has one message with a file unread, and the id of a later message that was deleted.
async fn fill(hub: &Hub) -> (Client, FileId, MessageId) {
    let mind = hub.mind("deployer").await;
    let sent = hub.owner.send_files("größe 'x'\t\\N", vec![Attachment::from_bytes("a.txt", "bytes")]).await.unwrap();
    let deleted = hub.owner.send("a slip").await.unwrap().id;
    hub.owner.delete_message(deleted).await.unwrap();
    (mind, sent.files[0].id, deleted)
}

/// The hub goes on where [`fill`] left it, with the same keys and logins.
async fn goes_on(hub: &Hub, (mind, file, deleted): (Client, FileId, MessageId)) {
    assert_eq!(polled(&mind).await, ["größe 'x'\t\\N"]);
    assert_eq!(history(&hub.owner, "q=grösse").await.len(), 1);
    assert_eq!(mind.download(file).await.unwrap().bytes().await.unwrap(), "bytes");
    hub.stranger.login("owner@example.org", PASSWORD).await.unwrap();
    assert!(hub.owner.send("next").await.unwrap().id > deleted);
    assert_eq!(history(&hub.owner, "q=next").await, ["next"]);
    hub.site.succeeds("admin check").await;
}

async fn id_of(hub: &Hub) -> String {
    let mut socket = Socket::open(hub, "visitor").await;
    socket.send(json!({"type": "heartbeat", "token": hub.bus_token})).await;
    socket.next_of("welcome").await["hub_id"].as_str().unwrap().into()
}

fn is_private(path: &Path) -> bool {
    let within = || path.read_dir().unwrap().all(|entry| is_private(&entry.unwrap().path()));
    path.metadata().unwrap().permissions().mode() & 0o077 == 0 && (path.is_file() || within())
}

#[tokio::test]
async fn a_backup_taken_while_serving_restores_the_hub_as_it_was() {
    let mut hub = Hub::start().await;
    let (filled, backup) = (fill(&hub).await, hub.site.path("backup"));
    let hub_id = id_of(&hub).await;
    assert!(hub.site.succeeds("admin backup backup").await.contains("files: 1"));
    assert!(is_private(&backup));
    hub.owner.send("after the backup").await.unwrap();

    hub.restore().await;
    goes_on(&hub, filled).await;
    assert_eq!(id_of(&hub).await, hub_id);
}

#[tokio::test]
async fn a_login_from_after_the_backup_is_not_that_of_whoever_gets_its_id() {
    let mut hub = Hub::start().await;
    hub.site.succeeds("admin backup backup").await;
    let logins = [hub.person("ann").await, hub.person("bob").await];

    hub.restore().await;
    hub.person("eve").await.send("My own login works").await.unwrap();
    hub.mind("deployer").await;
    for login in logins {
        assert_eq!(refusal(login.unread().await).status, 401);
    }
}

#[tokio::test]
async fn an_index_that_is_built_anew_in_several_batches_has_every_message() {
    let mut hub = Hub::start().await;
    for number in 0..12 {
        hub.owner.send(format!("large {number} {}", ".".repeat(1_000_000))).await.unwrap();
    }
    hub.site.succeeds("admin backup backup").await;
    hub.restore().await;
    assert_eq!(history(&hub.owner, "q=large").await.len(), 12);
}

#[tokio::test]
async fn a_backup_under_load_is_of_one_moment() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let load = async {
        loop {
            let sent = hub.owner.send_files("more", vec![Attachment::from_bytes("a.txt", "bytes")]).await.unwrap();
            hub.owner.send("and more").await.unwrap();
            mind.poll().await.unwrap();
            hub.owner.delete_message(sent.id).await.unwrap();
        }
    };
    let backups = async {
        for number in 0..3 {
            hub.site.succeeds(&format!("admin backup {number}")).await;
            let site = Site::new("").await;
            site.succeeds(&format!("admin restore {}", hub.site.path(&number.to_string()).display())).await;
            site.succeeds("admin check").await;
        }
    };
    tokio::select! { () = load => {}, () = backups => {} }
}

#[tokio::test]
async fn nothing_is_copied_over_what_is_there_and_a_lost_file_is_named() {
    let mut hub = Hub::start().await;
    fill(&hub).await;
    fs::remove_dir_all(hub.site.path("data/files/1")).unwrap();
    assert!(hub.site.fails("admin backup backup").await.contains("a.txt"));
    assert!(hub.site.fails("admin backup backup").await.contains("not empty"));
    assert!(hub.site.fails("admin restore backup").await.contains("another hub"));
    hub.stop("TERM").await;
    assert!(hub.site.fails("admin restore backup").await.contains("not empty"));
    assert!(hub.site.fails("admin restore nowhere").await.contains("no hub's data"));
    hub.resume().await;
    assert_eq!(history(&hub.owner, "").await.len(), 1);
}

#[tokio::test]
async fn a_hub_is_moved_only_to_postgres_and_not_while_it_serves() {
    let hub = Hub::start().await;
    assert!(hub.site.fails("admin migrate --to other.db").await.contains("postgres://"));
    assert!(hub.site.fails(&format!("admin migrate --to postgres://{}/hub", hub.address())).await.contains("stopped"));
}

#[tokio::test]
#[ignore = "needs SYNAPSE_TEST_POSTGRES"]
async fn a_sqlite_hub_moves_to_postgres_with_its_files() {
    let (source, target) = (Site::new("").await, Site::new("").await);
    fs::write(source.path("hub.toml"), "").unwrap();
    let mut hub = Hub::on(source).await;
    let filled = fill(&hub).await;
    hub.stop("TERM").await;

    let to = format!("admin migrate --to {}", target.database.url().expect("SYNAPSE_TEST_POSTGRES is not set"));
    // A move that fails leaves the target empty for the next try.
    fs::write(target.path("1"), "in the way of the workspace's folder").unwrap();
    hub.site.fails(&format!("{to} --files-to file://{}", target.path("").display())).await;
    hub.site.succeeds(&format!("{to} --files-to file://{}", target.path("data/files").display())).await;
    assert!(hub.site.fails(&to).await.contains("not empty"));

    hub.site = target;
    hub.resume().await;
    goes_on(&hub, filled).await;
}
