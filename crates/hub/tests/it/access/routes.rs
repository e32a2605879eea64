use super::{Kind::*, *};
use reqwest::multipart::{Form, Part};
use std::collections::{BTreeMap, BTreeSet};

const ANYONE: &[Kind] = &[Stranger, Guest, Mind, Seat, Person, Owner];
const MEMBERS: &[Kind] = &[Mind, Seat, Person, Owner];
const MINDS: &[Kind] = &[Mind, Seat];
const PEOPLE: &[Kind] = &[Person, Owner];
const OWNER: &[Kind] = &[Owner];
/// The route takes another credential: a source's secret, or the operator's token.
const NO_ONE: &[Kind] = &[];

/// The route, the kinds that it admits, what those get in turn, and the body.
///
/// `{name}` is a real thing of our workspace, so to the other workspace's callers such a route is a 404.
/// The last status also holds for the callers after it.
type Row = (&'static str, &'static [Kind], &'static [u16], &'static str);

const CONTENT: &str = r#"{"content": "Hello"}"#;
const PROFILE: &str = r#"{"model": "default", "prompt": "Help"}"#;

#[rustfmt::skip]
const TABLE: &[Row] = &[
    ("GET /health", ANYONE, &[200], ""),
    ("GET /ready", ANYONE, &[200], ""),
    ("GET /openapi.json", ANYONE, &[200], ""),
    ("GET /llms.txt", ANYONE, &[200], ""),
    ("POST /register", ANYONE, &[403], r#"{"name": "a", "email": "a@example.org", "password": "long enough", "code": "x"}"#),
    ("POST /login", ANYONE, &[200], r#"{"email": "other@example.org", "password": "correct horse"}"#),
    ("POST /hooks/{hook}", NO_ONE, &[], "Hello"),
    ("OPTIONS /hooks/{hook}", NO_ONE, &[], ""),
    ("GET /metrics", NO_ONE, &[], ""),

    ("GET /me", MEMBERS, &[200], ""),
    ("POST /me/password", PEOPLE, &[400], r#"{"current": "correct horse", "new": ""}"#),
    ("POST /invitations", OWNER, &[201], ""),
    ("GET /invitations", OWNER, &[200], ""),
    ("GET /people", PEOPLE, &[200], ""),
    ("POST /minds", PEOPLE, &[201, 409], r#"{"name": "new"}"#),
    ("GET /minds", PEOPLE, &[200], ""),
    ("POST /minds/{mind_id}/key", PEOPLE, &[200], ""),
    ("POST /bus-tokens", PEOPLE, &[201], ""),
    ("GET /bus-tokens", PEOPLE, &[200], ""),
    ("GET /settings", PEOPLE, &[200], ""),
    ("PATCH /settings", PEOPLE, &[200], "{}"),
    ("PUT /seats/right", MINDS, &[200], ""),
    ("DELETE /seats/right", MINDS, &[204], ""),
    ("POST /agents/{mind}/pause", PEOPLE, &[204], ""),
    ("POST /agents/{mind}/resume", PEOPLE, &[204], ""),

    ("POST /chat/send", PEOPLE, &[201], CONTENT),
    ("POST /chat/send", PEOPLE, &[201], r#"{"content": "Hello", "reply_to_id": {message}}"#),
    ("POST /chat/send", PEOPLE, &[201], r#"{"content": "Hello", "thread_id": {session}}"#),
    ("POST /chat/reply", MINDS, &[201], CONTENT),
    ("POST /chat/reply", MINDS, &[201], r#"{"content": "Hello", "reply_to_id": {message}}"#),
    ("POST /chat/reply", MINDS, &[404], r#"{"content": "Hello", "thread_id": {session}}"#),
    ("GET /chat/poll", MINDS, &[200], ""),
    ("GET /chat/poll?since=0", MINDS, &[200], ""),
    ("GET /chat/history", MEMBERS, &[200], ""),
    ("GET /chat/history?q=confid", MEMBERS, &[200], ""),
    ("GET /chat/history?id={message}", MEMBERS, &[200], ""),
    ("GET /chat/history?around_id={message}", MEMBERS, &[200], ""),
    ("GET /chat/history?thread_id={session}", MEMBERS, &[404, 404, 200], ""),
    ("GET /chat/unread", MEMBERS, &[200], ""),
    ("GET /chat/unread/messages", MEMBERS, &[200], ""),
    ("POST /chat/read", MEMBERS, &[200], ""),
    ("GET /chat/status", MEMBERS, &[200], ""),
    ("GET /chat/threads", MEMBERS, &[200], ""),
    ("POST /chat/upload", MEMBERS, &[403, 403, 403, 201], "{message}"),
    ("GET /chat/files/{message}", MEMBERS, &[200], ""),
    ("GET /chat/file/{file}", MEMBERS, &[200], ""),
    ("PATCH /chat/messages/{message}", MEMBERS, &[403, 403, 403, 200], CONTENT),
    ("GET /chat/messages/{message}/deliveries", MEMBERS, &[403, 403, 200], ""),
    ("POST /chat/ask", MINDS, &[201], CONTENT),
    ("GET /chat/ask/{question}", MEMBERS, &[200], ""),
    ("GET /chat/questions", PEOPLE, &[200], ""),

    ("GET /tasks", MEMBERS, &[200], ""),
    ("POST /tasks", MEMBERS, &[201], r#"{"task_id": "new", "title": "New"}"#),
    ("POST /tasks", MEMBERS, &[404, 404, 201], r#"{"task_id": "told", "title": "New", "thread_id": {session}}"#),
    ("GET /tasks/{task}", MEMBERS, &[200], ""),
    ("PATCH /tasks/{task}", MEMBERS, &[200], r#"{"status": "blocked"}"#),
    ("POST /tasks/new/notes", MEMBERS, &[201], r#"{"text": "Begun"}"#),
    ("POST /tasks/new/claim", MEMBERS, &[200, 409], r#"{"paths": ["new"]}"#),
    ("PATCH /tasks/new/claim", MEMBERS, &[200, 409], r#"{"note": "Begun"}"#),
    ("POST /tasks/new/checkpoint", MEMBERS, &[200, 409], r#"{"checkpoint": "Half"}"#),
    ("POST /tasks/new/handoff", MEMBERS, &[200, 400, 409], r#"{"to_agent": "api/1"}"#),
    ("POST /tasks/new/release", MEMBERS, &[409, 200, 409], ""),
    ("GET /claims", MEMBERS, &[200], ""),
    ("GET /log", PEOPLE, &[200], ""),

    ("POST /sources", PEOPLE, &[201, 409], r#"{"name": "new", "kind": "generic"}"#),
    ("GET /sources", PEOPLE, &[200], ""),
    ("PATCH /sources/{source}", PEOPLE, &[200], "{}"),
    ("POST /sources/{source}/test", PEOPLE, &[200], ""),
    ("GET /events", PEOPLE, &[200], ""),
    ("GET /events/{event}", MEMBERS, &[404, 404, 200], ""),
    ("POST /events/{event}/retry", PEOPLE, &[409], ""),
    ("POST /events/{event}/approve", PEOPLE, &[409], ""),
    ("POST /sessions", PEOPLE, &[201], CONTENT),
    ("GET /sessions", PEOPLE, &[200], ""),
    ("GET /sessions/{session}", PEOPLE, &[200], ""),
    ("GET /sessions/{session}/runs", PEOPLE, &[200], ""),
    ("POST /sessions/{session}/stop", PEOPLE, &[200], ""),
    ("POST /sessions/{session}/retry", PEOPLE, &[409], ""),
    ("GET /usage", PEOPLE, &[200], ""),
    ("GET /profiles", PEOPLE, &[200], ""),
    ("PUT /profiles/fresh", PEOPLE, &[200], PROFILE),
    ("GET /instructions/reaction", PEOPLE, &[200], ""),
    ("GET /instructions/reaction/versions", PEOPLE, &[200], ""),
    ("POST /instructions/reaction/versions/{version}/restore", PEOPLE, &[200], ""),
    ("PUT /instructions/reaction", PEOPLE, &[200], CONTENT),
    ("POST /routing/preview", PEOPLE, &[200], r#"{"source": "{source}", "payload": {}}"#),
    ("GET /outbox", PEOPLE, &[200], ""),
    ("GET /outbox/{item}", PEOPLE, &[200], ""),
    ("POST /outbox/{item}/retry", PEOPLE, &[200], ""),
    ("GET /webhooks", PEOPLE, &[200], ""),
    ("POST /webhooks", PEOPLE, &[400], r#"{"url": "no address"}"#),
    ("GET /push-key", PEOPLE, &[200], ""),
    ("GET /me/notifiers", PEOPLE, &[200], ""),
    ("POST /me/notifiers", PEOPLE, &[400], r#"{"kind": "ntfy", "url": "no address"}"#),
    ("POST /me/notifiers/{notifier}/test", PEOPLE, &[404, 201], ""),

    ("POST /mcp", MINDS, &[200], r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "history"}}"#),
    ("GET /a2a/{mind}", MEMBERS, &[200], ""),
    ("POST /a2a/api", MEMBERS, &[200], r#"{"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "1"}}"#),

    ("DELETE /chat/ask/{question}", MINDS, &[204], ""),
    ("DELETE /chat/messages/{message}", MEMBERS, &[403, 403, 403, 204], ""),
    ("DELETE /events/{event}", PEOPLE, &[409], ""),
    ("DELETE /sessions/{session}", PEOPLE, &[204, 404], ""),
    ("DELETE /me/notifiers/{notifier}", PEOPLE, &[404, 204], ""),
    ("DELETE /webhooks/{webhook}", PEOPLE, &[204, 404], ""),
    ("DELETE /sources/{source}", PEOPLE, &[204, 404], ""),
    ("DELETE /profiles/{profile}", PEOPLE, &[204, 404], ""),
    ("DELETE /minds/{mind_id}", PEOPLE, &[204, 404], ""),
    ("DELETE /bus-tokens/{bus_token}", PEOPLE, &[204, 404], ""),
    ("DELETE /invitations/{invitation}", OWNER, &[204], ""),
    ("DELETE /people/{person}", OWNER, &[200], ""),
];

/// One of each thing in our workspace, by its name in the table.
async fn things(hub: &Hub, ours: &Team, receiver: &str) -> BTreeMap<&'static str, String> {
    let owner = &ours.owner;
    let post =
        async |path: &str, body: Value| hub.request(owner, &format!("POST {path}")).json(&body).expect(201).await;
    let [mind, person, profile] = ["mind", "person", "profile"].map(|kind| format!("{PRIVATE}-{kind}"));
    hub.person(&person).await;
    let mind_id = owner.create_mind(&mind).await.unwrap().id;
    hub.request(owner, &format!("PUT /profiles/{profile}")).body(PROFILE).expect(200).await;
    owner.save_instructions(reaction::Document::Reaction, PRIVATE).await.unwrap();
    post("/tasks", json!({"task_id": PRIVATE, "title": PRIVATE})).await;
    hub.request(owner, &format!("POST /tasks/{PRIVATE}/claim")).json(&json!({"paths": [PRIVATE]})).expect(200).await;

    let webhook = post("/webhooks", json!({"url": receiver})).await;
    let message = owner.send_files(PRIVATE, vec![Attachment::from_bytes(PRIVATE, PRIVATE)]).await.unwrap();
    let question = hub.request(&ours.mind, "POST /chat/ask").json(&json!({"content": PRIVATE})).expect(201).await;
    let source = post("/sources", json!({"name": PRIVATE, "kind": "generic", "profile": mind})).await;
    let (hook, poster) = (source["path"].as_str().unwrap(), owner.with_token(source["secret"].as_str().unwrap()));
    let event = poster.post_event(hook, &json!(PRIVATE)).await.unwrap().event_id;
    BTreeMap::from([
        ("bus_token", owner.create_bus_token().await.unwrap().id.to_string()),
        ("event", event.to_string()),
        ("file", message.files[0].id.to_string()),
        ("hook", hook.replace("/hooks/", "")),
        ("invitation", owner.invite().await.unwrap().id.to_string()),
        ("item", owner.outbox(&Default::default()).await.unwrap().items[0].id.to_string()),
        ("message", message.id.to_string()),
        ("mind", mind),
        ("mind_id", mind_id),
        ("notifier", post("/me/notifiers", json!({"kind": "ntfy", "url": receiver})).await["id"].to_string()),
        ("person", person),
        ("profile", profile),
        ("question", question["id"].to_string()),
        ("session", eventually(async || owner.event(event).await.unwrap().session_id).await.to_string()),
        ("source", PRIVATE.into()),
        ("task", PRIVATE.into()),
        ("version", "1".into()),
        ("webhook", webhook["id"].to_string()),
    ])
}

async fn call(request: reqwest::RequestBuilder, route: &str, body: &str) -> (u16, String) {
    let file = Part::text("bytes").file_name("a.txt");
    let request = match route {
        "POST /chat/upload" => request.multipart(Form::new().text("message_id", body.to_owned()).part("file", file)),
        _ => request.header("content-type", "application/json").body(body.to_owned()),
    };
    let response = soon(request.header("accept", "application/json, text/event-stream").send()).await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test]
async fn each_route_admits_only_its_kinds_and_shows_nothing_to_another_workspace() {
    let model = Model::answering("Done").await;
    let (hub, ours, theirs) = neighbours(&format!(
        "allow_private_urls = true\nmetrics_token = 'the-operators-own-token'\n{}",
        model.settings()
    ))
    .await;
    // The hub has no such route, so what is sent there fails, and can be retried.
    let things = things(&hub, &ours, &format!("{}/nowhere", hub.url)).await;
    let real =
        |text: &str| things.iter().fold(text.to_owned(), |text, (name, id)| text.replace(&format!("{{{name}}}"), id));
    let mut faults = Vec::new();
    for &(written, admitted, statuses, written_body) in TABLE {
        let (route, body) = (real(written), real(written_body));
        let names_ours = route != written || body != written_body;
        for (team, is_ours) in [(&theirs, false), (&ours, true)] {
            for &kind in ANYONE {
                let expected = match admitted.iter().position(|&admitted| admitted == kind) {
                    None if admitted.is_empty() || kind == Stranger => 401,
                    None => 403,
                    Some(_) if names_ours && !is_ours => 404,
                    Some(turn) => statuses[turn.min(statuses.len() - 1)],
                };
                let (status, answer) = call(team.request(&hub, kind, &route), &route, &body).await;
                let leaks = !is_ours && answer.contains(PRIVATE) && !format!("{route}{body}").contains(PRIVATE);
                if status != expected || leaks {
                    let whose = if is_ours { "our" } else { "their" };
                    faults
                        .push(format!("{written} {body} by {whose} {kind:?}: {status} for {expected}, {answer:.200}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn every_route_has_a_row() {
    let rows: BTreeSet<_> = TABLE.iter().map(|(route, ..)| route.replace("{hook}", "{workspace}/{source}")).collect();
    let fits = |route: &str, row: &str| {
        let (route, row) = (route.split('/'), row.split('?').next().unwrap().split('/'));
        route.clone().count() == row.clone().count() && route.zip(row).all(|(part, own)| part == "*" || part == own)
    };
    let mut routes = Hub::start().await.routes("*").await;
    routes.extend(["POST /mcp", "GET /a2a/*", "POST /a2a/*"].map(String::from));
    routes.retain(|route| !rows.iter().any(|row| fits(route, row)));
    assert_eq!(routes, NOTHING);
}
