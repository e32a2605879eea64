//! Events from real services, on their way in.

mod bot_api;
mod intake;
mod strangers;
mod telegram;

use crate::support::*;
use bot_api::{BotApi, TOKEN};
use synapse_client::reaction::*;

const ANN: i64 = 501;
const BOB: i64 = 502;

/// A hub whose services are all one stand-in, and the mind that answers its sources.
struct Desk {
    hub: Hub,
    api: BotApi,
    mind: Client,
}

impl Desk {
    async fn start() -> Self {
        Self::with("").await
    }

    async fn with(settings: &str) -> Self {
        let api = BotApi::start().await;
        let hub = Hub::with(&(api.settings() + settings)).await;
        Self { mind: hub.mind("scout").await, hub, api }
    }

    async fn try_source(&self, kind: &str, fields: Value) -> Result<IssuedSource> {
        let usual = json!({"name": kind, "kind": kind, "profile": "scout", "debounce_seconds": 0});
        self.hub.owner.create_source(&serde_json::from_value(with(usual, fields)).unwrap()).await
    }

    async fn source(&self, kind: &str, fields: Value) -> IssuedSource {
        self.try_source(kind, fields).await.unwrap()
    }

    /// A bot that Ann may write to.
    async fn bot(&self, fields: Value) -> IssuedSource {
        self.source("telegram", with(json!({"reply_token": TOKEN, "allow_senders": [ANN.to_string()]}), fields)).await
    }

    /// With the secret as a Bearer token, and in Telegram's header.
    fn delivery(&self, IssuedSource { source, secret }: &IssuedSource) -> reqwest::RequestBuilder {
        let request = self.hub.request(&self.hub.stranger, &format!("POST {}", source.path));
        request.bearer_auth(secret).header("x-telegram-bot-api-secret-token", secret)
    }

    async fn send(&self, source: &IssuedSource, payload: &Value) -> Event {
        let accepted = self.delivery(source).json(payload).expect(202).await;
        self.dispatched(EventId(accepted["event_id"].as_i64().unwrap())).await
    }

    async fn dispatched(&self, id: EventId) -> Event {
        let is_dispatched = |event: &Event| event.status != EventStatus::Pending;
        eventually(async || Some(self.hub.owner.event(id).await.unwrap()).filter(is_dispatched)).await
    }

    /// Newest first.
    async fn events(&self) -> Vec<Event> {
        self.hub.owner.events(&EventQuery::default()).await.unwrap().events
    }
}

/// `base`, with the fields of `more`.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// In the user's private chat, unless `fields` say otherwise.
fn update(id: i64, user: i64, fields: Value) -> Value {
    let (from, chat) = (json!({"id": user, "first_name": "User"}), json!({"id": user, "type": "private"}));
    json!({"update_id": id, "message": with(json!({"message_id": id, "date": 1, "from": from, "chat": chat}), fields)})
}

fn said(id: i64, user: i64, text: &str) -> Value {
    update(id, user, json!({"text": text}))
}
