//! The hub is killed at seeded random moments while every door is busy.
//!
//! `SYNAPSE_KILLS` says how often, `SYNAPSE_SEED` when, and `SYNAPSE_KILLED_HUB` which binary.

use crate::support::*;
use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use reqwest::multipart::{Form, Part};
use std::{collections::BTreeSet, env, time::Duration};

const LONGEST_LIFE_MILLIS: u64 = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Door {
    Http,
    Bus,
    Webhook,
    File,
    Task,
    Mcp,
    A2a,
}

/// What the writers need of the hub, whichever process serves it.
struct Entrances {
    url: String,
    http: reqwest::Client,
    owner: String,
    mind: String,
    guest: String,
    hook: String,
}

/// It sends numbered texts through one door. One that got no answer is sent again, under the same key.
struct Writer {
    door: Door,
    next: usize,
    acknowledged: Vec<String>,
}

impl Writer {
    /// Returns when the hub is gone, or after `most` texts.
    async fn write(&mut self, at: &Entrances, most: usize) -> Option<()> {
        let guest = match self.door {
            Door::Bus => Some(Agent::builder(&at.url, "visitor", &at.guest).without_reconnect().connect().await.ok()?),
            _ => None,
        };
        for _ in 0..most {
            let text = format!("{:?}-{}", self.door, self.next);
            // MCP has no key, so a call that got no answer is given up.
            self.next += usize::from(self.door == Door::Mcp);
            if let Some((guest, _inbox)) = &guest {
                let keyed = SendOptions { client_msg_id: Some(text.clone()), ..SendOptions::default() };
                guest.send_with(&text, "reader", keyed).await.ok()?;
            } else {
                let response = self.request(at, &text).header("idempotency-key", &text).send().await.ok()?;
                let (status, answer) = (response.status(), response.json::<Value>().await.ok()?);
                assert!(
                    status.is_success() && answer["error"].is_null() && answer["result"]["isError"] != true,
                    "{answer}"
                );
            }
            self.next += usize::from(self.door != Door::Mcp);
            self.acknowledged.push(text);
        }
        Some(())
    }

    fn request(&self, at: &Entrances, text: &str) -> reqwest::RequestBuilder {
        let post = |path: &str, token: &str| at.http.post(format!("{}{path}", at.url)).bearer_auth(token);
        let rpc = |method: &str, params: Value| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let draft = json!({"content": text, "target": "reader"});
        match self.door {
            Door::Http => post("/chat/send", &at.owner).json(&draft),
            Door::Bus => unreachable!("the bus takes no requests"),
            Door::Webhook => post(&at.hook, "secret").json(&json!({"text": text, "session_key": self.next % 8})),
            Door::File => {
                let file = Part::text(file_of(text)).file_name("file.txt");
                post("/chat/send", &at.owner)
                    .multipart(Form::new().text("content", text.to_owned()).text("target", "reader").part("file", file))
            }
            Door::Task => post("/tasks", &at.mind).json(&json!({"task_id": text, "title": "Work", "idem_key": text})),
            Door::Mcp => post("/mcp", &at.mind)
                .header("accept", "application/json, text/event-stream")
                .json(&rpc("tools/call", json!({"name": "send", "arguments": draft}))),
            Door::A2a => {
                let message = json!({"messageId": text, "role": "ROLE_USER", "parts": [{"text": text}]});
                let params = json!({"message": message, "configuration": {"returnImmediately": true}});
                post("/a2a/reader", &at.mind).json(&rpc("SendMessage", params))
            }
        }
    }
}

fn file_of(text: &str) -> String {
    text.repeat(2000)
}

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |number| number.parse().unwrap())
}

/// What the reader is delivered, once every event has been dispatched.
async fn delivered(hub: &Hub, reader: &Client) -> Vec<String> {
    let pending = async || hub.owner.events(&query("status=pending")).await.unwrap().events;
    eventually(async || pending().await.is_empty().then_some(())).await;
    let (unread, mut texts) = (reader.unread().await.unwrap(), Vec::new());
    while let page @ [_, ..] = &reader.poll().await.unwrap()[..] {
        for message in page {
            if message.content.starts_with("File") {
                let bytes = reader.download(message.files[0].id).await.unwrap().bytes().await.unwrap();
                assert!(message.files.len() == 1 && bytes == file_of(&message.content), "{message:?}");
            }
            texts.push(message.content.clone());
        }
    }
    assert_eq!(unread, texts.len() as u64);
    texts
}

/// The task of each entry of the log.
async fn logged(hub: &Hub) -> Vec<String> {
    let (mut since, mut tasks) = (json!(0), Vec::new());
    while let page @ [.., last] =
        &list(&hub.request(&hub.owner, &format!("GET /log?since={since}")).expect(200).await["entries"])[..]
    {
        tasks.extend(page.iter().map(|entry| entry["data"]["task_id"].as_str().unwrap().to_owned()));
        since = last["seq"].clone();
    }
    tasks
}

#[tokio::test]
async fn nothing_acknowledged_on_any_door_is_lost_or_stored_twice() {
    let (kills, mut random) = (setting("SYNAPSE_KILLS", 8), StdRng::seed_from_u64(setting("SYNAPSE_SEED", 1)));
    let mut site = Site::new("").await;
    if let Some(binary) = env::var_os("SYNAPSE_KILLED_HUB") {
        site.binary = binary.into();
    }
    let mut hub = Hub::on(site).await;
    let reader = hub.mind("reader").await;
    let source = json!({"name": "shop", "kind": "generic", "secret": "secret", "profile": "reader"});
    let at = Entrances {
        url: hub.url.clone(),
        http: reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap(),
        owner: hub.owner.token().unwrap().into(),
        mind: hub.owner.create_mind("writer").await.unwrap().key,
        guest: hub.bus_token.clone(),
        hook: hub.owner.create_source(&serde_json::from_value(source).unwrap()).await.unwrap().source.path,
    };
    let mut writers = [Door::Http, Door::Bus, Door::Webhook, Door::File, Door::Task, Door::Mcp, Door::A2a]
        .map(|door| Writer { door, next: 0, acknowledged: Vec::new() });
    for _ in 0..kills {
        let killer = async {
            tokio::time::sleep(Duration::from_millis(random.random_range(0..LONGEST_LIFE_MILLIS))).await;
            assert_eq!(hub.stop("KILL").await.code(), None, "the hub had ended by itself");
        };
        tokio::join!(join_all(writers.iter_mut().map(|writer| writer.write(&at, usize::MAX))), killer);
        hub.resume().await;
    }
    for writer in &mut writers {
        writer.write(&at, 1).await.expect("the hub does not serve after the crashes");
    }

    let stored = [delivered(&hub, &reader).await, logged(&hub).await].concat();
    for Writer { door, acknowledged, .. } in &writers {
        let prefix = format!("{door:?}-");
        let mut stored: Vec<_> = stored.iter().filter(|text| text.starts_with(&prefix)).collect();
        if *door == Door::Mcp {
            assert_eq!(BTreeSet::from_iter(&stored).len(), stored.len(), "a call was stored twice");
            let answered = BTreeSet::from_iter(acknowledged);
            stored.retain(|text| answered.contains(text));
        }
        assert_eq!(stored, Vec::from_iter(acknowledged), "{door:?}");
        println!("{door:?}: {} acknowledged, and each stored once and in order, across {kills} kills", stored.len());
    }
    let check = hub.site.run("admin check").await;
    assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stdout));
}
