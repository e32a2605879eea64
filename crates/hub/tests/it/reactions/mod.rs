//! From a webhook to a session, and to the mind or the model that answers it.

mod answers;
mod dispatcher;
mod documents;
mod events;
mod failures;
mod minds;
mod queueing;
mod real_model;
mod removal;
mod tools;

use crate::support::*;
use synapse_client::reaction::*;

const BY_CHAT: &str = r#"Messages of one chat are one conversation.

```route
when = "type == 'typing'"
ignore = true
```

```route
when = "payload.urgent"
session_key = "chat:{{ payload.chat }}"
profile = "manager"
```

```route
session_key = "chat:{{ payload.chat }}"
request = "Customer: {{ payload.text }}"
```
"#;

/// A generic source, from the side of whoever posts to it.
struct Hook {
    path: String,
    poster: Client,
    owner: Client,
}

impl Hook {
    async fn new(hub: &Hub, name: &str, profile: Option<&str>) -> Self {
        Self::with(hub, json!({"name": name, "profile": profile})).await
    }

    async fn with(hub: &Hub, mut source: Value) -> Self {
        source["kind"] = json!("generic");
        let issued = hub.owner.create_source(&serde_json::from_value(source).unwrap()).await.unwrap();
        Self { path: issued.source.path, poster: hub.owner.with_token(issued.secret), owner: hub.owner.clone() }
    }

    async fn post(&self, payload: Value) -> Event {
        self.dispatched(self.poster.post_event(&self.path, &payload).await.unwrap().event_id).await
    }

    async fn dispatched(&self, id: EventId) -> Event {
        eventually(async || {
            Some(self.owner.event(id).await.unwrap()).filter(|event| event.status != EventStatus::Pending)
        })
        .await
    }

    fn request(&self, hub: &Hub) -> reqwest::RequestBuilder {
        hub.request(&self.poster, &format!("POST {}", self.path))
    }
}

/// A hub with the rules above, and a source whose events go to the mind `support`.
async fn shop() -> (Hub, Hook, Client) {
    let hub = Hub::start().await;
    let support = hub.mind("support").await;
    hub.owner.save_instructions(Document::Routing, BY_CHAT).await.unwrap();
    let hook = Hook::new(&hub, "shop", Some("support")).await;
    (hub, hook, support)
}

async fn transcript(reader: &Client, event: &Event) -> Vec<String> {
    history(reader, &format!("thread_id={}", event.session_id.unwrap())).await
}

/// A hub whose `assistant` is a model that the test plays, and a source whose events it answers.
async fn desk_with(api: Api, more_settings: &str) -> (Hub, Hook, Model) {
    let model = Model::start().await;
    let hub = Hub::with(&(model.table("default", api) + more_settings)).await;
    let hook = Hook::new(&hub, "desk", None).await;
    (hub, hook, model)
}

/// The session's last run, once it has ended.
async fn ended(hub: &Hub, session: ThreadId) -> Run {
    eventually(async || {
        let last = hub.owner.runs(session, Paging::default()).await.unwrap().runs.into_iter().next();
        last.filter(|run| !matches!(run.status, RunStatus::Queued | RunStatus::Running))
    })
    .await
}

async fn desk() -> (Hub, Hook, Model) {
    desk_with(Api::OpenAi, "").await
}

/// An event of a generic source, with its built-in key and request.
fn saying(key: &str, text: &str) -> Value {
    json!({"session_key": key, "text": text})
}

/// The transcript, once the session's last run has ended with its answer stored.
async fn answered(hub: &Hub, event: &Event) -> Vec<String> {
    let run = ended(hub, event.session_id.unwrap()).await;
    assert_eq!((run.status, run.error), (RunStatus::Done, None));
    transcript(&hub.owner, event).await
}

/// Why the last run of the event's session has failed.
async fn failure(hub: &Hub, event: &Event) -> String {
    let run = ended(hub, event.session_id.unwrap()).await;
    let shown = hub.owner.session(run.session_id).await.unwrap().last_run.unwrap();
    assert_eq!((run.status, shown.status, &shown.error), (RunStatus::Failed, RunStatus::Failed, &run.error));
    run.error.unwrap()
}

async fn save_profile(hub: &Hub, name: &str, prompt: &str, tools: &[&str]) {
    let tools = Some(tools.iter().map(|&tool| tool.into()).collect());
    let profile = NewProfile { model: "default".into(), prompt: prompt.into(), description: None, tools };
    hub.owner.save_profile(name, &profile).await.unwrap();
}

/// The owner's connection to the bus.
async fn viewer(hub: &Hub) -> Socket {
    let mut viewer = Socket::open(hub, "owner").await;
    viewer.send(json!({"type": "heartbeat", "token": hub.owner.token()})).await;
    viewer.next_of("welcome").await;
    viewer
}

async fn next_stream_frame(viewer: &mut Socket) -> Value {
    loop {
        let chat = viewer.next_of("chat").await;
        if chat["kind"] == "stream" {
            return chat;
        }
    }
}

/// Reads one stream from its start to its end. A gap fails the test.
async fn next_stream(viewer: &mut Socket) -> StreamConsumer {
    let mut consumer = None;
    loop {
        let frame = parse_stream_frame(&next_stream_frame(viewer).await).unwrap().unwrap();
        let reading = consumer.get_or_insert_with(|| StreamConsumer::new(&frame.stream_id));
        reading.accept(&frame, std::time::Instant::now()).unwrap();
        if reading.closed() {
            return reading.clone();
        }
    }
}
