//! `tests/releases` has a filled data folder of each release, and what that release answered from it.

use crate::support::*;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

const SETTINGS: &str = "[models.unreached]\nbase_url = 'http://127.0.0.1:9/v1'\nmodel = 'none'";
/// What a person reads. None of it changes with time.
const READS: [&str; 15] = [
    "/people",
    "/settings",
    "/sources",
    "/profiles",
    "/instructions/routing/versions",
    "/events",
    "/sessions",
    "/tasks/ship",
    "/log",
    "/chat/history",
    "/chat/history?thread_id=2",
    "/chat/history?thread_id=3",
    "/chat/history?q=grusse",
    "/chat/threads",
    "/chat/questions",
];

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
}

/// A hub that stores in SQLite, whatever the other tests do, and is stopped.
async fn stopped_hub() -> Hub {
    let mut hub = Hub::start().await;
    hub.stop("TERM").await;
    fs::write(hub.site.path("hub.toml"), SETTINGS).unwrap();
    fs::remove_dir_all(hub.site.path("data")).unwrap();
    hub
}

/// A later version may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[tokio::test]
async fn a_data_folder_of_each_release_opens_whole() {
    let folders: Vec<PathBuf> = fs::read_dir(releases()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for release in folders {
        let mut hub = stopped_hub().await;
        copy(&release.join("data"), &hub.site.path("data"));
        hub.resume().await;
        let then: Value = serde_json::from_slice(&fs::read(release.join("answers.json")).unwrap()).unwrap();
        let owner = hub.stranger.with_token(hub.stranger.login("owner@example.org", PASSWORD).await.unwrap().token);
        for (path, answer) in then["reads"].as_object().unwrap() {
            let now = hub.request(&owner, &format!("GET {path}")).expect(200).await;
            assert!(holds(&now, answer), "{path} was {answer:#}, and is {now:#}");
        }
        assert_eq!(hub.request(&owner, "GET /chat/file/1").send().await.unwrap().text().await.unwrap(), "All is well.");
        let mind = hub.stranger.with_token(then["mind_key"].as_str().unwrap());
        assert_eq!(polled(&mind).await, ["Grüße, and the log", "In the channel", "Order 7 was refunded"]);
        hub.bus_token = then["bus_token"].as_str().unwrap().into();
        assert_eq!(
            hub.socket_with("absent", json!({"mailbox": true})).await.next_of("chat").await["payload"],
            "For later"
        );
        assert!(hub.site.run("admin check").await.status.success());
    }
}

#[tokio::test]
#[ignore = "it writes into the source tree, once for each release"]
async fn record_this_release() {
    let mut hub = stopped_hub().await;
    hub.resume().await;
    hub.owner = hub.register("owner", Some(SETUP_CODE)).await;
    hub.bus_token = hub.owner.create_bus_token().await.unwrap().token;
    let mind = hub.mind("deployer").await;
    fill(&hub, &mind).await;
    let mut reads = json!({});
    for path in READS {
        reads[path] = hub.request(&hub.owner, &format!("GET {path}")).expect(200).await;
    }
    reads["/profiles"].as_object_mut().unwrap().remove("tools");
    hub.stop("TERM").await;

    let release = releases().join(env!("CARGO_PKG_VERSION"));
    fs::create_dir_all(release.join("data")).unwrap();
    copy(&hub.site.path("data/files"), &release.join("data/files"));
    // With small pages, the many empty tables take little room.
    let database = rusqlite::Connection::open(hub.site.path("data/hub.db")).unwrap();
    database
        .execute_batch(&format!("PRAGMA page_size = 512; VACUUM INTO '{}'", release.join("data/hub.db").display()))
        .unwrap();
    let answers = json!({"mind_key": mind.token(), "bus_token": hub.bus_token, "reads": reads});
    fs::write(release.join("answers.json"), format!("{answers:#}\n")).unwrap();
}

async fn fill(hub: &Hub, mind: &Client) {
    let call = async |caller: &Client, route: &str, body: Value| -> Value {
        hub.request(caller, route).json(&body).send().await.unwrap().error_for_status().unwrap().json().await.unwrap()
    };
    let file = reqwest::multipart::Part::text("All is well.").file_name("build.log");
    let form = reqwest::multipart::Form::new().text("content", "Grüße, and the log").part("file", file);
    hub.request(&hub.owner, "POST /chat/send").multipart(form).expect(201).await;

    let mut guest = hub.socket("guest").await;
    guest.send(json!({"type": "chat", "target": "absent", "payload": "For later"})).await;
    guest.send(json!({"type": "channel_create", "channel": "ops"})).await;
    guest.send(json!({"type": "channel_invite", "channel": "ops", "invitee": "deployer"})).await;
    guest.drain().await;
    hub.joining_as("deployer", mind).connect().await.unwrap().0.join_channel("ops").await.unwrap();
    guest.send(json!({"type": "chat", "channel": "ops", "payload": "In the channel"})).await;
    guest.drain().await;

    call(&hub.owner, "PATCH /settings", json!({"on_busy": "queue"})).await;
    call(&hub.owner, "PUT /profiles/billing", json!({"model": "unreached", "prompt": "You keep the ledger."})).await;
    call(&hub.owner, "PUT /instructions/routing", json!({"content": "```route\nprofile = 'deployer'\n```"})).await;
    let source = call(&hub.owner, "POST /sources", json!({"name": "shop", "kind": "generic"})).await;
    let sender = hub.stranger.with_token(source["secret"].as_str().unwrap());
    call(&sender, &format!("POST {}", source["path"].as_str().unwrap()), json!({"text": "Order 7 was refunded"})).await;
    eventually(async || (mind.unread().await.unwrap() == 3).then_some(())).await;

    call(&hub.owner, "POST /tasks", json!({"task_id": "ship", "title": "Ship it"})).await;
    call(mind, "POST /tasks/ship/claim", json!({"paths": ["src"]})).await;
    call(mind, "POST /tasks/ship/release", json!({"evidence": ["The tests pass"]})).await;
    call(mind, "POST /chat/ask", json!({"content": "Deploy?", "options": ["yes", "no"]})).await;
}
