//! From a webhook to a session, and to the mind that answers it.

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
        let source = NewSource {
            name: name.into(),
            kind: SourceKind::Generic,
            secret: None,
            on_busy: None,
            debounce_seconds: None,
            profile: profile.map(Into::into),
        };
        let issued = hub.owner.create_source(&source).await.unwrap();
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

#[tokio::test]
async fn two_events_of_one_chat_are_one_conversation_which_a_polling_mind_answers() {
    let (hub, hook, support) = shop().await;
    hub.owner.save_instructions(Document::Reaction, "Be brief.").await.unwrap();
    let first = hook.post(json!({"chat": 7, "text": "Where is my order?", "locale": "unlisted"})).await;
    let second = hook.post(json!({"chat": 7, "text": "Hello?"})).await;
    assert_eq!((first.status, first.session_key.as_deref()), (EventStatus::Routed, Some("chat:7")));
    assert_eq!(second.session_id, first.session_id);

    let [opening, follow_up] = &support.poll().await.unwrap()[..] else { panic!("not two records") };
    assert_eq!(opening.role, Role::System);
    assert_eq!(json!([opening.metadata["source"], opening.metadata["event_id"]]), json!(["synapse_event", first.id]));
    let (framing, later) = (opening.reaction.as_ref().unwrap(), follow_up.reaction.as_ref().unwrap());
    assert_eq!(framing.envelope.as_ref().unwrap().payload, first.payload);
    assert!(later.envelope.is_none() && later.instructions == "Be brief." && !later.notice.is_empty());

    support.reply(Draft::from("On its way.").replying_to(follow_up.id)).await.unwrap();
    assert_eq!(
        transcript(&hub.owner, &first).await,
        ["Customer: Where is my order?", "Customer: Hello?", "On its way."]
    );
    assert_eq!(history(&hub.owner, "q=order").await, ["Customer: Where is my order?"]);
    for hidden in ["", "q=brief", "q=unlisted"] {
        assert_eq!(history(&hub.owner, hidden).await, NOTHING);
    }
    assert_eq!(hub.owner.threads(Paging::default()).await.unwrap().threads[0].id, opening.thread_id);
}

#[tokio::test]
async fn a_session_is_open_to_the_people_and_its_mind_alone() {
    let (hub, hook, support) = shop().await;
    let outsider = hub.mind("outsider").await;
    let event = hook.post(json!({"chat": 7, "text": "private"})).await;
    let session = event.session_id.unwrap();
    hub.owner.send(Draft::from("Offer a refund.").in_thread(session)).await.unwrap();

    assert_eq!(polled(&support).await, ["Customer: private", "Offer a refund."]);
    assert_eq!(support.event(event.id).await.unwrap().payload, event.payload);
    assert_eq!(polled(&outsider).await, NOTHING);
    assert_eq!(history(&outsider, "q=private").await, NOTHING);
    assert_eq!(refusal(outsider.event(event.id).await).status, 404);
    assert_eq!(refusal(outsider.reply(Draft::from("me too").in_thread(session)).await).status, 404);
}

#[tokio::test]
async fn a_connected_mind_gets_the_record_live_and_can_stream_its_answer() {
    let (hub, hook, support) = shop().await;
    let (agent, mut inbox) = hub.joining_as("support", &support).connect().await.unwrap();
    let event = hook.post(json!({"chat": 7, "text": "Hello?"})).await;
    let record = next_chat(&mut inbox).await;
    assert!(record.reaction.is_some() && record.thread_id() == event.session_id, "{record:?}");

    let keep = StreamOptions { keep: true, ..StreamOptions::default() };
    agent.stream_reply_with(["Hi ", "there"], Destination::reply_to(record.msg_id), keep).await.unwrap();
    assert_eq!(transcript(&hub.owner, &event).await, ["Customer: Hello?", "Hi there"]);
}

#[tokio::test]
async fn another_key_another_source_no_key_or_an_idle_session_starts_afresh() {
    let (hub, hook, _) = shop().await;
    let other = Hook::new(&hub, "other shop", None).await;
    for (hook, chat) in
        [(&hook, json!(7)), (&hook, json!(8)), (&other, json!(7)), (&hook, json!(null)), (&hook, json!(null))]
    {
        hook.post(json!({"chat": chat, "text": "hi"})).await;
    }
    hub.owner.change_settings(&query("reaction_session_ttl_minutes=0")).await.unwrap();
    let newest = hook.post(json!({"chat": 7, "text": "hi"})).await;
    hub.owner.change_settings(&query("reaction_session_ttl_minutes=0.5")).await.unwrap();
    assert_eq!(hook.post(json!({"chat": 7, "text": "hi"})).await.session_id, newest.session_id);

    let sessions = hub.owner.sessions(&query("")).await.unwrap().sessions;
    assert_eq!((sessions.len(), Some(sessions[0].id)), (6, newest.session_id));
    assert_eq!(hub.owner.sessions(&query("source=other shop")).await.unwrap().sessions.len(), 1);
}

#[tokio::test]
async fn another_profile_takes_over_a_session_which_keeps_its_name_and_history() {
    let (hub, hook, support) = shop().await;
    let manager = hub.mind("manager").await;
    let first = hook.post(json!({"chat": 7, "text": "late"})).await;
    let before = hub.owner.session(first.session_id.unwrap()).await.unwrap();
    hook.post(json!({"chat": 7, "text": "very late", "urgent": true})).await;
    hook.post(json!({"chat": 7, "text": "well?"})).await;

    let after = hub.owner.session(before.id).await.unwrap();
    assert_eq!((after.name, &*after.profile), (before.name, "manager"));
    let records = manager.poll().await.unwrap();
    assert_eq!(texts(&records), ["very late", "Customer: well?"]);
    assert!(records[0].reaction.as_ref().unwrap().envelope.is_some());
    assert_eq!(transcript(&manager, &first).await.len(), 3);
    assert!(!polled(&support).await.contains(&"very late".into()));
}

#[tokio::test]
async fn a_mind_gets_events_only_where_a_person_named_it() {
    let hub = Hub::start().await;
    let (mind, hook) = (hub.mind("support").await, Hook::new(&hub, "cron", None).await);
    let unanswered = hook.post(json!({"text": "for no one", "profile": "support"})).await;
    assert_eq!(unanswered.profile.as_deref(), Some("assistant"));
    assert_eq!(transcript(&hub.owner, &unanswered).await, ["for no one"]);

    hub.owner.change_settings(&query("default_profile=support")).await.unwrap();
    hook.post(json!({"text": "by default"})).await;
    assert_eq!(polled(&mind).await, ["by default"]);
}

#[tokio::test]
async fn an_event_is_ignored_by_rule_or_fails_in_view_and_can_be_retried() {
    let (hub, hook, _) = shop().await;
    let ignored = hook.post(json!({"type": "typing"})).await;
    assert_eq!((ignored.status, ignored.session_id), (EventStatus::Ignored, None));
    let failed = hook.post(json!({"chat": 7, "text": "help", "urgent": true})).await;
    assert!(failed.status == EventStatus::Failed && failed.reason.as_ref().unwrap().contains("manager"), "{failed:?}");
    for (parameters, expected) in [("source=shop", &[failed.id, ignored.id][..]), ("status=ignored", &[ignored.id])] {
        let events = hub.owner.events(&query(parameters)).await.unwrap().events;
        assert_eq!(events.iter().map(|event| event.id).collect::<Vec<_>>(), expected);
    }

    let manager = hub.mind("manager").await;
    hub.owner.retry_event(failed.id).await.unwrap();
    assert_eq!(texts(&manager.poll_with(&query("wait=20")).await.unwrap().messages), ["help"]);
    assert_eq!(refusal(hub.owner.retry_event(failed.id).await).status, 409);
}

#[tokio::test]
async fn accepted_events_are_dispatched_once_and_in_order_across_a_crash() {
    let (mut hub, hook, support) = shop().await;
    let post = async |number: usize| {
        let payload = json!({"chat": 7, "text": number});
        hook.poster.post_event_once(&number.to_string(), &hook.path, &payload).await.unwrap()
    };
    let mut accepted = Vec::new();
    for number in 0..20 {
        accepted.push(post(number).await.event_id);
    }
    hub.crash_and_resume().await;

    let repeat = post(3).await;
    assert_eq!((repeat.duplicate, repeat.event_id), (true, accepted[3]));
    hook.dispatched(accepted[19]).await;
    assert_eq!(polled(&support).await, (0..20).map(|number| format!("Customer: {number}")).collect::<Vec<_>>());
    assert_eq!(hub.owner.sessions(&query("")).await.unwrap().sessions.len(), 1);
}

#[tokio::test]
async fn a_generic_source_takes_json_forms_and_text() {
    let hub = Hub::start().await;
    let hook = Hook::new(&hub, "cron", None).await;
    for (content_type, body, request) in [
        ("text/plain", r#"{"message": "a\u0000", "session_key": "disk"}"#, &["a\u{FFFD}"][..]),
        ("application/x-www-form-urlencoded", "text=b+c&session_key=disk", &["a\u{FFFD}", "b c"]),
        ("text/plain", "disk\0full", &["disk\u{FFFD}full"]),
        ("application/json", r#""\u0000""#, &["\u{FFFD}"]),
        ("application/json", r#"{"load": 9}"#, &[r#"{"load":9}"#]),
    ] {
        let accepted = hook.request(&hub).header("content-type", content_type).body(body).expect(202).await;
        let event = hook.dispatched(EventId(accepted["event_id"].as_i64().unwrap())).await;
        assert_eq!(transcript(&hub.owner, &event).await, request);
    }
}

#[tokio::test]
async fn a_source_stores_nothing_without_its_present_secret_or_over_the_limit() {
    let hub = Hub::with("[limits]\nwebhook_bytes = 100").await;
    let hook = Hook::new(&hub, "cron", None).await;
    let large = hook.request(&hub).body("x".repeat(101)).problem().await;
    assert!(large.status == 413 && large.detail.contains("webhook_bytes"), "{large:?}");
    hub.owner.change_source("cron", &query("secret=a-new-and-long-secret")).await.unwrap();
    for poster in [&hub.stranger, &hub.owner, &hook.poster] {
        assert_eq!(refusal(poster.post_event(&hook.path, &json!({})).await).status, 401);
    }
    assert!(hub.owner.events(&query("")).await.unwrap().events.is_empty());

    let poster = hub.stranger.with_token("a-new-and-long-secret");
    poster.post_event(&hook.path, &json!({})).await.unwrap();
    assert!(!hub.request(&hub.owner, "GET /sources").expect(200).await.to_string().contains("long-secret"));
    assert_eq!(refusal(hub.owner.create_source(&query("name=CRON&kind=generic")).await).status, 409);
    hub.owner.remove_source("cron").await.unwrap();
    assert!(matches!(refusal(poster.post_event(&hook.path, &json!({})).await).status, 401 | 404));
    assert!(hub.owner.sources().await.unwrap().is_empty());
}

#[tokio::test]
async fn each_document_counts_its_own_versions_and_a_broken_rule_is_not_saved() {
    let (hub, ..) = shop().await;
    let broken = refusal(hub.owner.save_instructions(Document::Routing, "Prose\n```route\nwhen = 'a =='\n```").await);
    assert_eq!((broken.status, broken.line), (400, Some(3)));
    assert_eq!(hub.owner.save_instructions(Document::Routing, "Prose").await.unwrap().version, 2);

    let unwritten = hub.owner.instructions(Document::Reaction).await.unwrap();
    assert_eq!((unwritten.version, &*unwritten.content), (0, ""));
}

#[tokio::test]
async fn a_preview_tries_saved_or_unsaved_rules_and_changes_nothing() {
    let (hub, ..) = shop().await;
    for (content, expected) in [
        (None, json!(["chat:7", "support", "Customer: hi", "rule"])),
        (Some("No rules.".into()), json!([null, "support", "hi", "built_in"])),
    ] {
        let request = PreviewRequest { source: "shop".into(), payload: json!({"chat": 7, "text": "hi"}), content };
        let preview = hub.owner.preview_routing(&request).await.unwrap();
        assert_eq!(json!([preview.session_key, preview.profile, preview.request, preview.decided_by]), expected);
    }
    assert!(hub.owner.events(&query("")).await.unwrap().events.is_empty());
    assert!(hub.owner.sessions(&query("")).await.unwrap().sessions.is_empty());
}
