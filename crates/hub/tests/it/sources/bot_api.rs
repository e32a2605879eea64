//! The part of Telegram's Bot API that brings updates and files in.

use crate::support::*;
use axum::body::Bytes;
use axum::http::{StatusCode, Uri};
use std::sync::{Arc, Mutex};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

pub const TOKEN: &str = "99:stand-in-token";
pub const PHOTO: &str = "the bytes of a photo";

#[derive(Default)]
pub struct State {
    /// Those that no offset has confirmed yet.
    pub updates: Vec<Value>,
    pub has_webhook: bool,
    /// As if each confirmation were lost in a crash.
    pub ignores_offsets: bool,
    /// An earlier program asked only for other kinds of update.
    pub withholds_messages: bool,
}

pub struct BotApi {
    url: String,
    pub state: Arc<Mutex<State>>,
    _serving: AbortOnDropHandle<()>,
}

impl BotApi {
    pub async fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let handle = async move |uri: Uri, body: Bytes| {
            if uri.path() == format!("/file/bot{TOKEN}/photos/1.jpg") {
                return (StatusCode::OK, PHOTO.to_owned());
            }
            let method = uri.path().strip_prefix(&format!("/bot{TOKEN}/"));
            match shared.lock().unwrap().call(method, serde_json::from_slice(&body).unwrap_or_default()) {
                Ok(result) => (StatusCode::OK, json!({"ok": true, "result": result}).to_string()),
                Err((status, why)) => (status, json!({"ok": false, "description": why}).to_string()),
            }
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let serving =
            tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(handle)).await.unwrap() });
        Self { url, state, _serving: AbortOnDropHandle::new(serving) }
    }

    /// Slack and GitHub point here too, so that nothing leaves the machine.
    pub fn settings(&self) -> String {
        format!("[services]\ntelegram_api = '{0}'\nslack_api = '{0}'\ngithub_api = '{0}'\n", self.url)
    }
}

impl State {
    fn call(&mut self, method: Option<&str>, body: Value) -> Result<Value, (StatusCode, &'static str)> {
        Ok(match method.ok_or((StatusCode::UNAUTHORIZED, "Unauthorized"))? {
            "getMe" => json!({"id": 99, "username": "desk_bot"}),
            "getWebhookInfo" => json!({"url": if self.has_webhook { "https://hub.example" } else { "" }}),
            "deleteWebhook" => std::mem::take(&mut self.has_webhook).into(),
            "getUpdates" if self.has_webhook => {
                return Err((StatusCode::CONFLICT, "Conflict: can't use getUpdates method while webhook is active"));
            }
            "getUpdates" if self.withholds_messages && body["allowed_updates"].is_null() => json!([]),
            "getUpdates" => {
                let offset = body["offset"].as_i64().filter(|_| !self.ignores_offsets);
                self.updates.retain(|update| update["update_id"].as_i64() >= offset);
                self.updates.clone().into()
            }
            "getFile" if body["file_id"] == "photo" => json!({"file_path": "photos/1.jpg"}),
            "getFile" => return Err((StatusCode::BAD_REQUEST, "Bad Request: file is too big")),
            _ => true.into(),
        })
    }
}
