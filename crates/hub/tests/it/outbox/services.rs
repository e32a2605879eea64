//! Telegram, Slack, GitHub and any other server on one loopback port. Each refuses what its documents say it does.

use crate::support::*;
use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub const TOKEN: &str = "4242:stand-in-token";

/// What to do with a request, in place of taking it.
#[derive(Clone)]
pub enum Fate {
    Taken,
    Refused(u16, Vec<(&'static str, String)>, Value),
    /// Taken, but not answered until the test lets go.
    Held(CancellationToken),
}

impl Fate {
    pub fn status(status: u16) -> Self {
        Self::saying(status, json!({"ok": false, "description": "Refused by the test"}))
    }

    pub fn saying(status: u16, body: Value) -> Self {
        Self::Refused(status, Vec::new(), body)
    }

    pub fn unanswered() -> Self {
        Self::Held(CancellationToken::new())
    }
}

#[derive(Clone, Debug)]
pub struct Received {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub bytes: Bytes,
    pub body: Value,
    pub is_taken: bool,
    pub at: Instant,
}

/// By target: a Telegram chat or another method, a Slack channel, or else a path.
#[derive(Default)]
struct Targets {
    fates: HashMap<String, VecDeque<Fate>>,
    received: HashMap<String, Vec<Received>>,
}

pub struct Services {
    pub url: String,
    targets: Arc<Mutex<Targets>>,
    _serving: AbortOnDropHandle<()>,
}

impl Services {
    pub async fn start() -> Self {
        let targets = Arc::<Mutex<Targets>>::default();
        let shared = targets.clone();
        let handle = async move |uri: Uri, headers: HeaderMap, bytes: Bytes| {
            let body = form(&headers, &bytes).await.or_else(|| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
            let (target, refusal) = judge(uri.path(), &headers, &body);
            let (fate, count) = {
                let mut targets = shared.lock().unwrap();
                let fate = refusal.or_else(|| targets.fates.get_mut(&target)?.pop_front()).unwrap_or(Fate::Taken);
                let (is_taken, received) =
                    (!matches!(fate, Fate::Refused(..)), targets.received.entry(target).or_default());
                received.push(Received { uri, headers, bytes, body, is_taken, at: Instant::now() });
                (fate, received.len())
            };
            match fate {
                Fate::Refused(status, headers, body) => return respond(status, headers, &body),
                Fate::Held(release) => release.cancelled().await,
                Fate::Taken => {}
            }
            respond(200, Vec::new(), &json!({"ok": true, "result": {"message_id": count, "username": "hub_bot"}}))
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let serving =
            tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(handle)).await.unwrap() });
        Self { url, targets, _serving: AbortOnDropHandle::new(serving) }
    }

    /// With these, a hub knows no other address of any service.
    pub fn settings(&self) -> String {
        format!("[services]\ntelegram_api = '{0}'\nslack_api = '{0}'\ngithub_api = '{0}'\n", self.url)
    }

    /// The fates of the next requests to a target.
    pub fn will(&self, target: impl ToString, fates: impl IntoIterator<Item = Fate>) {
        self.targets.lock().unwrap().fates.insert(target.to_string(), fates.into_iter().collect());
    }

    pub fn received(&self, target: impl ToString) -> Vec<Received> {
        self.targets.lock().unwrap().received.get(&target.to_string()).cloned().unwrap_or_default()
    }

    /// All that the target has taken, once that is `count` at least.
    pub async fn taken(&self, target: impl ToString, count: usize) -> Vec<Received> {
        let taken = || self.received(target.to_string()).into_iter().filter(|it| it.is_taken).collect::<Vec<_>>();
        eventually(async || Some(taken()).filter(|taken| taken.len() >= count)).await
    }

    pub async fn texts(&self, target: impl ToString, count: usize) -> Vec<String> {
        self.taken(target, count).await.iter().map(|it| it.body["text"].as_str().unwrap().into()).collect()
    }
}

/// The fields of a multipart form. A file is `{name, text}`.
async fn form(headers: &HeaderMap, bytes: &Bytes) -> Option<Value> {
    let request = Request::builder().header("content-type", headers.get("content-type")?);
    let mut form = Multipart::from_request(request.body(bytes.clone().into()).unwrap(), &()).await.ok()?;
    let mut fields = json!({});
    while let Some(field) = form.next_field().await.unwrap() {
        let (name, file) = (field.name().unwrap().to_owned(), field.file_name().map(str::to_owned));
        let text = field.text().await.unwrap();
        fields[name] = match file {
            Some(file) => json!({"name": file, "text": text}),
            None => serde_json::from_str(&text).unwrap_or(text.into()),
        };
    }
    Some(fields)
}

fn respond(status: u16, headers: Vec<(&str, String)>, body: &Value) -> Response {
    let response =
        headers.into_iter().fold(Response::builder(), |response, (name, value)| response.header(name, value));
    response.status(status).body(body.to_string().into()).unwrap()
}

/// The request's target, and the service's refusal if it breaks a rule.
fn judge(path: &str, headers: &HeaderMap, body: &Value) -> (String, Option<Fate>) {
    let has_token = headers.get("authorization").is_some_and(|given| *given == format!("Bearer {TOKEN}"));
    match path.strip_prefix("/bot").and_then(|rest| rest.split_once('/')) {
        Some((token, "sendMessage")) => (body["chat_id"].to_string(), telegram(token, body)),
        Some((TOKEN, "sendDocument")) => (body["chat_id"].to_string(), None),
        Some((_, method)) => (method.into(), None),
        None if path == "/api/chat.postMessage" => (body["channel"].as_str().unwrap().into(), slack(has_token, body)),
        None if path.starts_with("/repos/") || path == "/graphql" => (path.into(), github(has_token, headers, body)),
        None => (path.into(), None),
    }
}

fn telegram(token: &str, body: &Value) -> Option<Fate> {
    let text = body["text"].as_str().unwrap_or_default();
    let units = text.encode_utf16().count() as u64;
    let is_outside = |entity: &Value| entity["offset"].as_u64().unwrap() + entity["length"].as_u64().unwrap() > units;
    let rows = body["reply_markup"]["inline_keyboard"].as_array().into_iter().flatten();
    let mut buttons = rows.flat_map(|row| row.as_array().unwrap());
    let (status, description) = match () {
        () if token != TOKEN => (401, format!("Unauthorized: {token}")),
        () if text.trim().is_empty() => (400, "Bad Request: message text is empty".into()),
        () if units > 4096 => (400, "Bad Request: message is too long".into()),
        () if body["entities"].as_array().into_iter().flatten().any(is_outside) => (400, "Bad Request: entity".into()),
        () if buttons.any(|it| it["callback_data"].as_str().unwrap().len() > 64) => (400, "BUTTON_DATA_INVALID".into()),
        () => return None,
    };
    Some(Fate::saying(status, json!({"ok": false, "error_code": status, "description": description})))
}

fn slack(has_token: bool, body: &Value) -> Option<Fate> {
    let error = match body["text"].as_str().unwrap_or_default().chars().count() {
        _ if !has_token => "invalid_auth",
        0 => "no_text",
        4001.. => "msg_too_long",
        _ => return None,
    };
    Some(Fate::saying(200, json!({"ok": false, "error": error})))
}

fn github(has_token: bool, headers: &HeaderMap, body: &Value) -> Option<Fate> {
    let comment = body.pointer("/variables/input").unwrap_or(body)["body"].as_str().unwrap_or_default();
    let (status, message) = match comment.chars().count() {
        _ if !headers.contains_key("user-agent") => (403, "Request forbidden by administrative rules"),
        _ if !has_token => (401, "Bad credentials"),
        0 | 65_537.. => (422, "Validation Failed"),
        _ => return None,
    };
    Some(Fate::saying(status, json!({"message": message})))
}
