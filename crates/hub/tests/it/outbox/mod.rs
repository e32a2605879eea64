//! What leaves the hub, and what does not.

mod crashes;
mod delivery;
mod notifications;
mod privacy;
mod replies;
mod services;
mod telegram_answers;
mod webhooks;

use crate::support::*;
use hmac::{Hmac, KeyInit, Mac};
use services::{Fate, Services, TOKEN};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use synapse_client::outbox::*;
use synapse_client::reaction::{Event, EventStatus};

const ANN: i64 = 501;
const BOB: i64 = 502;
const SECRET: &str = "source-secret";
const SECOND: Duration = Duration::from_secs(1);

/// A hub, the services around it, and the mind `scout`.
struct World {
    hub: Hub,
    services: Services,
    scout: Client,
}

impl World {
    async fn start() -> Self {
        Self::with("").await
    }

    async fn with(settings: &str) -> Self {
        let services = Services::start().await;
        let hub = Hub::with(&format!("{settings}\n{}", services.settings())).await;
        Self { scout: hub.mind("scout").await, hub, services }
    }

    /// A source that is named after its kind, and replies outward. Returns its path.
    async fn source(&self, kind: &str, profile: &str) -> String {
        let source = json!({
            "name": kind, "kind": kind, "profile": profile, "secret": SECRET, "reply_token": TOKEN,
            "allow_senders": ["*"], "debounce_seconds": 0, "on_busy": "queue",
        });
        self.hub.owner.create_source(&serde_json::from_value(source).unwrap()).await.unwrap().source.path
    }

    /// Delivers a payload with the proofs of all three services.
    async fn deliver(&self, path: &str, payload: &Value) -> EventId {
        let (body, now) = (payload.to_string(), Timestamp::now().seconds() as i64);
        let sign = |text: &str| {
            let mac = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
            hex::encode(mac.chain_update(text).finalize().into_bytes())
        };
        let request = (self.hub.request(&self.hub.stranger, &format!("POST {path}")))
            .header("x-telegram-bot-api-secret-token", SECRET)
            .header("x-hub-signature-256", format!("sha256={}", sign(&body)))
            .header("x-slack-request-timestamp", now)
            .header("x-slack-signature", format!("v0={}", sign(&format!("v0:{now}:{body}"))));
        serde_json::from_value(request.body(body).expect(202).await["event_id"].take()).unwrap()
    }

    async fn dispatch(&self, path: &str, payload: &Value) -> Event {
        let id = self.deliver(path, payload).await;
        eventually(async || {
            Some(self.hub.owner.event(id).await.unwrap()).filter(|it| it.status != EventStatus::Pending)
        })
        .await
    }

    /// The record of a new event, as `scout` gets it.
    async fn ask(&self, path: &str, payload: &Value) -> Message {
        self.dispatch(path, payload).await;
        self.scout.poll().await.unwrap().pop().unwrap()
    }

    async fn answer(&self, record: &Message, text: &str) -> Message {
        self.scout.reply(Draft::from(text).replying_to(record.id)).await.unwrap()
    }

    /// Newest first.
    async fn items(&self, parameters: &str) -> Vec<OutboxItem> {
        self.hub.owner.outbox(&query(parameters)).await.unwrap().items
    }

    /// The newest item with this status, once there is one.
    async fn item(&self, status: &str) -> OutboxItem {
        eventually(async || self.items(&format!("status={status}")).await.into_iter().next()).await
    }

    async fn settled(&self) {
        eventually(async || self.items("status=pending").await.is_empty().then_some(())).await;
    }
}

/// With a Telegram source that `scout` answers, and its path.
async fn bot() -> (World, String) {
    let world = World::start().await;
    let path = world.source("telegram", "scout").await;
    (world, path)
}

/// With a Telegram source that a model answers.
async fn bot_with_model(more_settings: &str) -> (World, String, Model) {
    let model = Model::start().await;
    let world = World::with(&format!("{more_settings}\n{}", model.settings())).await;
    let profile = json!({"model": "default", "prompt": "", "tools": ["recall"]});
    world.hub.owner.save_profile("assistant", &serde_json::from_value(profile).unwrap()).await.unwrap();
    let path = world.source("telegram", "assistant").await;
    (world, path, model)
}

/// A user writes to the bot, in their private chat.
fn update(user: i64, text: &str) -> Value {
    static NEXT: AtomicU64 = AtomicU64::new(1000);
    let (id, from) = (NEXT.fetch_add(1, Ordering::Relaxed), json!({"id": user, "first_name": "User"}));
    let message = json!({"message_id": id, "from": from, "chat": {"id": user, "type": "private"}, "text": text});
    json!({"update_id": id, "message": message})
}

/// The user presses a button under a message of the bot's.
fn press(user: i64, data: &Value) -> Value {
    let Value::Object(mut update) = update(user, "Choose") else { unreachable!() };
    let mut message = update.remove("message").unwrap();
    let from = std::mem::replace(&mut message["from"], json!({"id": 4242, "is_bot": true}));
    json!({"update_id": update["update_id"], "callback_query": {"id": "press-1", "from": from, "message": message, "data": data}})
}

/// An answer that Telegram gets in three parts, each of one letter.
fn three_parts() -> String {
    ["a", "b", "c"].map(|letter| letter.repeat(4000)).join("\n\n")
}

fn initials(texts: &[String]) -> String {
    texts.iter().map(|text| &text[..1]).collect()
}
