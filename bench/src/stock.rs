//! Hubs with a filled log, for cases that ask how a cost grows with it.

use crate::{options::Options, server::Hub};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::time::SystemTime;

pub const PAGE: usize = 50;
pub const SMALL: usize = 1000;
/// How many messages have [`RARE_WORD`], come from the outsider, or mention it. They are the oldest.
pub const RARE: usize = 5;
pub const RARE_WORD: &str = "zeppelin";
/// Nearly every message has it.
pub const COMMON_WORD: &str = "deploy";
/// Enough for a full page. The log holds one more session and one more task for each 1,000 messages.
const FEWEST_SESSIONS: usize = 60;
const GUESTS: usize = 10;

pub struct Stock {
    pub hub: Hub,
    pub messages: usize,
    /// A mind to which nearly all of the log is addressed. It has read none of it.
    pub worker_key: String,
    /// A mind that has read a tenth of the log, and has only the newest message unread.
    pub veteran_key: String,
    /// A mind that may see almost none of the log, and has nothing unread.
    pub outsider_key: String,
    /// A message halfway through the log, and when it was stored, in epoch seconds.
    pub middle: (u64, f64),
    /// The id that a page of messages follows.
    pub recent: u64,
    pub session: u64,
}

impl Stock {
    pub fn fill(options: &Options, messages: usize) -> Result<Self> {
        ensure!(messages >= SMALL, "--stored must be at least {SMALL}");
        let hub = Hub::start(options)?;
        let (worker_key, outsider_key) = (hub.add_mind("worker")?, hub.add_mind("outsider")?);
        let (mut owner, mut outsider) = (hub.owner()?, hub.http(&outsider_key)?);
        for _ in 0..RARE {
            owner.post("/chat/send", json!({"content": format!("@outsider, has the {RARE_WORD} landed?")}))?;
            outsider.post("/chat/reply", json!({"content": "Not yet."}))?;
        }
        outsider.post("/chat/read", json!({}))?;

        let extras = FEWEST_SESSIONS + messages / 1000;
        let hook = hub.add_source("shop", Some("worker"))?;
        let mut shop = hub.http(&hook.secret)?;
        for number in 0..extras {
            shop.call(&hook.line, &json!({"text": format!("Order {number} is late")}).to_string())?.success()?;
            owner.post("/tasks", json!({"task_id": format!("task-{number}"), "title": "Ship the order"}))?;
        }

        let veteran_key = hub.add_mind("veteran")?;
        let (text, mut middle) = (options.text.text(options.message_bytes), (0, 0.0));
        for guest in 0..GUESTS {
            if guest == GUESTS / 2 {
                let note = hub.owner()?.post("/chat/send", json!({"content": "Halfway", "target": "worker"}))?;
                middle = (note["id"].as_u64().context("no id")?, SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64());
            }
            let target = if guest == 0 { "worker,veteran" } else { "worker" };
            // The numbers give the search index a growing vocabulary.
            let chat = |number: usize| (target, format!("{COMMON_WORD} job{} {text}", number * GUESTS + guest));
            hub.guest(&format!("guest{guest}"))?.store((0..messages / GUESTS).map(chat))?;
        }
        hub.http(&veteran_key)?.post("/chat/read", json!({}))?;
        hub.owner()?.post("/chat/send", json!({"content": "One more thing", "target": "worker,veteran"}))?;
        let session = hub.owner()?.get("/sessions")?["sessions"][0]["id"].as_u64().context("no session")?;
        let last_page = hub.owner()?.get(&format!("/chat/history?limit={}", PAGE + 1))?;
        let recent = last_page["messages"][0]["id"].as_u64().context("no id")?;
        Ok(Self { hub, messages, worker_key, veteran_key, outsider_key, middle, recent, session })
    }
}
