//! A model server that speaks OpenAI's and Anthropic's streaming APIs. The test plays the model.

use super::soon;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use serde_json::{Value, json};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

/// What the server says that each reply has cost.
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    OpenAi,
    Anthropic,
}

pub const APIS: [Api; 2] = [Api::OpenAi, Api::Anthropic];

pub struct Model {
    url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
    calls: tokio::sync::Mutex<mpsc::UnboundedReceiver<Call>>,
    _serving: AbortOnDropHandle<()>,
}

impl Model {
    /// Each call is held until the test takes it with [`Self::call`], and replies.
    pub async fn start() -> Self {
        Self::scripted(Some).await
    }

    /// Gives every call the same answer.
    pub async fn answering(text: &'static str) -> Self {
        Self::scripted(move |call| {
            call.answer(text);
            None
        })
        .await
    }

    /// `script` replies to a call, or returns it to be held.
    pub async fn scripted(script: impl Fn(Call) -> Option<Call> + Clone + Send + Sync + 'static) -> Self {
        let (asked, (held, calls)) = (Arc::new(Mutex::new(Vec::new())), mpsc::unbounded_channel());
        let record = asked.clone();
        let handle = async move |uri: Uri, body: Bytes| {
            let api = match uri.path() {
                "/v1/chat/completions" => Api::OpenAi,
                "/v1/messages" => Api::Anthropic,
                other => panic!("the hub called {other}"),
            };
            let asked = Asked { api, body: serde_json::from_slice(&body).unwrap() };
            record.lock().unwrap().push(asked.clone());
            let (respond, response) = oneshot::channel();
            if let Some(call) = script(Call { asked, respond: Some(respond), events: mpsc::unbounded_channel().0 }) {
                _ = held.send(call);
            }
            response.await.unwrap_or_default()
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let serving =
            tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(handle)).await.unwrap() });
        Self { url, asked, calls: calls.into(), _serving: AbortOnDropHandle::new(serving) }
    }

    /// The table `[models.NAME]` of a hub's settings. More of its keys may follow.
    pub fn table(&self, name: &str, api: Api) -> String {
        let api = format!("{api:?}").to_lowercase();
        format!("[models.{name}]\napi = '{api}'\nbase_url = '{}'\nmodel = 'scripted-{name}'\n", self.url)
    }

    /// The settings of a hub whose `assistant` is this model.
    pub fn settings(&self) -> String {
        self.table("default", Api::OpenAi)
    }

    /// The next call that is held.
    pub async fn call(&self) -> Call {
        soon(self.calls.lock().await.recv()).await.unwrap()
    }

    /// Every request so far.
    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

/// A request, read alike for both APIs.
#[derive(Clone, Debug)]
pub struct Asked {
    pub api: Api,
    pub body: Value,
}

impl Asked {
    pub fn system(&self) -> String {
        text_of(if self.api == Api::OpenAi { &self.body["messages"][0]["content"] } else { &self.body["system"] })
    }

    /// The role and the text of each turn. The role of tool results is `tool`.
    pub fn turns(&self) -> Vec<(&str, String)> {
        let messages = self.body["messages"].as_array().unwrap().iter().skip((self.api == Api::OpenAi).into());
        let turns = messages.map(|message| {
            let (role, content) = (message["role"].as_str().unwrap(), &message["content"]);
            (if content[0]["type"] == "tool_result" { "tool" } else { role }, text_of(content))
        });
        turns.collect()
    }

    /// The text of the last turn.
    pub fn last(&self) -> String {
        self.turns().pop().unwrap().1
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        let tools = self.body["tools"].as_array().into_iter().flatten();
        tools.map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str().unwrap()).collect()
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        Value::Object(part) => part.get("text").or(part.get("content")).map(text_of).unwrap_or_default(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// A request that waits for its reply. Dropping it cuts the reply off.
pub struct Call {
    pub asked: Asked,
    /// Taken when the reply begins.
    respond: Option<oneshot::Sender<Response>>,
    events: mpsc::UnboundedSender<String>,
}

impl Call {
    /// Streams a part of the reply, and holds back the rest.
    pub fn say(&mut self, text: &str) {
        match self.asked.api {
            Api::OpenAi => self.send(json!({"choices": [{"index": 0, "delta": {"content": text}}]})),
            Api::Anthropic => self.send(
                json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}),
            ),
        }
    }

    /// Streams the rest of the reply, word by word.
    pub fn answer(mut self, text: &str) {
        text.split_inclusive(' ').for_each(|word| self.say(word));
        self.use_tools(&[]);
    }

    pub fn use_tool(self, name: &str, arguments: Value) {
        self.use_tools(&[(name, arguments)]);
    }

    /// Ends the reply with these calls, each with its arguments in two pieces.
    pub fn use_tools(mut self, calls: &[(&str, Value)]) {
        let turn = self.asked.turns().len();
        let calls = calls.iter().enumerate().map(|(index, (name, arguments))| {
            let mut head = arguments.to_string();
            let tail = head.split_off(head.floor_char_boundary(head.len() / 2));
            (index, format!("call_{turn}_{index}"), *name, [head, tail])
        });
        let has_calls = calls.len() > 0;
        if self.asked.api == Api::OpenAi {
            for (index, id, name, [head, tail]) in calls {
                for piece in [
                    json!({"index": index, "id": id, "type": "function", "function": {"name": name, "arguments": head}}),
                    json!({"index": index, "function": {"arguments": tail}}),
                ] {
                    self.send(json!({"choices": [{"index": 0, "delta": {"tool_calls": [piece]}}]}));
                }
            }
            let reason = if has_calls { "tool_calls" } else { "stop" };
            self.send(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}));
            self.send(
                json!({"choices": [], "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}}),
            );
            _ = self.events.send("data: [DONE]\n\n".into());
            return;
        }
        self.send(json!({"type": "content_block_stop", "index": 0}));
        for (index, id, name, pieces) in calls {
            let (index, block) = (index + 1, json!({"type": "tool_use", "id": id, "name": name, "input": {}}));
            self.send(json!({"type": "content_block_start", "index": index, "content_block": block}));
            for delta in pieces.map(|piece| json!({"type": "input_json_delta", "partial_json": piece})) {
                self.send(json!({"type": "content_block_delta", "index": index, "delta": delta}));
            }
            self.send(json!({"type": "content_block_stop", "index": index}));
        }
        let delta = json!({"stop_reason": if has_calls { "tool_use" } else { "end_turn" }});
        self.send(json!({"type": "message_delta", "delta": delta, "usage": {"output_tokens": OUTPUT_TOKENS}}));
        self.send(json!({"type": "message_stop"}));
    }

    /// Ends the reply for a reason of the server's, in its API's word.
    pub fn stop(mut self, reason: &str) {
        if self.asked.api == Api::OpenAi {
            self.send(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}));
            _ = self.events.send("data: [DONE]\n\n".into());
        } else {
            self.send(json!({"type": "message_delta", "delta": {"stop_reason": reason}}));
            self.send(json!({"type": "message_stop"}));
        }
    }

    pub fn refuse(self, status: u16, message: &str) {
        self.refuse_with(status, message, HeaderMap::new());
    }

    pub fn refuse_with(self, status: u16, message: &str, headers: HeaderMap) {
        let mut response = Response::new(Body::from(json!({"error": {"message": message}}).to_string()));
        (*response.status_mut(), *response.headers_mut()) = (status.try_into().unwrap(), headers);
        _ = self.respond.expect("the reply has begun").send(response);
    }

    /// Returns once the hub has hung up.
    pub async fn abandoned(mut self) {
        match &mut self.respond {
            Some(respond) => soon(respond.closed()).await,
            None => soon(self.events.closed()).await,
        }
    }

    fn send(&mut self, event: Value) {
        if let Some(respond) = self.respond.take() {
            let mut events;
            (self.events, events) = mpsc::unbounded_channel();
            let body = futures_util::stream::poll_fn(move |task| {
                events.poll_recv(task).map(|event| event.map(Ok::<_, Infallible>))
            });
            let response = Response::builder().header("content-type", "text/event-stream");
            _ = respond.send(response.body(Body::from_stream(body)).unwrap());
            if self.asked.api == Api::Anthropic {
                let usage = json!({"input_tokens": INPUT_TOKENS, "output_tokens": 1});
                self.send(json!({"type": "message_start", "message": {"role": "assistant", "usage": usage}}));
                self.send(
                    json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
                );
            }
        }
        let name = event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
        _ = self.events.send(format!("{name}data: {event}\n\n"));
    }
}
