//! The default limits, crossed. Each refusal names its limit, and comes before the hub has held much.

use crate::support::*;
use reqwest::multipart::{Form, Part};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const MIB: usize = 1 << 20;

/// Only Linux tells a process's peak.
fn assert_memory_stayed_under(hub: &Hub, most: usize) {
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string(format!("/proc/{}/status", hub.pid)).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        assert!(peak.parse::<usize>().unwrap() << 10 < most, "the hub held {peak} KiB");
    }
}

/// The answer to a body that begins with `start` and never ends.
async fn endless(hub: &Hub, caller: &Client, path: &str, content_type: &str, start: &str) -> String {
    let (mut from_hub, mut to_hub) = TcpStream::connect(hub.address()).await.unwrap().into_split();
    let chunk = |text: &str| format!("{:x}\r\n{text}\r\n", text.len());
    let head = format!(
        "POST {path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\ncontent-type: {content_type}\r\n\
         accept: application/json, text/event-stream\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n{}",
        caller.token().unwrap(),
        chunk(start),
    );
    to_hub.write_all(head.as_bytes()).await.unwrap();
    let (more, mut answer) = (chunk(&"x".repeat(MIB)), Vec::new());
    let sending = async {
        for _ in 0..256 {
            if to_hub.write_all(more.as_bytes()).await.is_err() {
                return;
            }
        }
        panic!("{path} goes on reading after {start:?}");
    };
    // The hub hangs up on what it has not read, so the end of the answer may be an error.
    _ = soon(async { tokio::join!(sending, from_hub.read_to_end(&mut answer)) }).await;
    String::from_utf8(answer).unwrap()
}

#[tokio::test]
async fn an_endless_body_is_refused_at_every_door() {
    const JSON: &str = "application/json";
    const FORM: &str = "multipart/form-data; boundary=b";
    let hub = Hub::start().await;
    let (owner, mind) = (&hub.owner, &hub.mind("api").await);
    let source = owner.create_source(&reaction::NewSource::new("shop", reaction::SourceKind::Generic)).await.unwrap();
    let part = |rest: &str| format!("--b\r\ncontent-disposition: form-data; name={rest}");
    let mut faults = Vec::new();
    for (caller, path, content_type, start, limit) in [
        (owner, "/chat/send", JSON, "{\"content\": \"", "content_bytes"),
        (owner, "/login", JSON, "{\"email\": \"", "content_bytes"),
        (owner, "/a2a/api", JSON, "{\"method\": \"", "content_bytes"),
        (mind, "/mcp", JSON, "{\"method\": \"", "content_bytes"),
        (&owner.with_token(source.secret), &source.source.path, JSON, "\"", "webhook_bytes"),
        (owner, "/chat/send", FORM, &part("content\r\n\r\n"), "content_bytes"),
        (owner, "/chat/send", FORM, &part("file; filename=a\r\n\r\n"), "file_bytes"),
        (owner, "/chat/send", FORM, &part("file; filename="), "outside its parts"),
        (owner, "/chat/send", FORM, "no boundary", "outside its parts"),
    ] {
        let answer = endless(&hub, caller, path, content_type, start).await;
        if !answer.starts_with("HTTP/1.1 413") || !answer.contains(limit) {
            faults.push(format!("{path} after {start:?}: {answer}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(history(owner, "").await, NOTHING);
    assert_memory_stayed_under(&hub, 256 * MIB);
}

#[tokio::test]
async fn a_message_may_reach_each_limit_but_not_cross_it() {
    let hub = Hub::start().await;
    let send = || hub.request(&hub.owner, "POST /chat/send");
    let long = |bytes: usize| send().json(&json!({"content": " ".repeat(bytes - 1) + "x"}));
    let deep = |depth: usize| {
        send().body(format!(
            r#"{{"content": "a", "metadata": {{"a": {}{}}}}}"#,
            "[".repeat(depth - 2),
            "]".repeat(depth - 2)
        ))
    };
    let files = |count| {
        send().multipart((0..count).fold(Form::new(), |form, _| form.part("file", Part::text("x").file_name("a"))))
    };
    let noted = |bytes: usize| {
        send().json(&json!({"content": "a", "metadata": {"a": "x".repeat(bytes - r#"{"a":""}"#.len())}}))
    };
    for (at, over, limit) in [
        (noted(MIB), noted(MIB + 1), "content_bytes"),
        (long(MIB), long(MIB + 1), "content_bytes"),
        (deep(64), deep(65), "json_depth"),
        (files(20), files(21), "files_per_message"),
    ] {
        at.expect(201).await;
        let problem = over.problem().await;
        assert!(problem.detail.contains(&format!("limits.{limit}")), "{problem:?}");
    }
    assert_eq!(history(&hub.owner, "").await.len(), 4);
    assert_memory_stayed_under(&hub, 256 * MIB);
}

#[tokio::test]
async fn json_of_a_great_many_small_parts_is_refused_before_it_is_built() {
    let hub = Hub::start().await;
    let source =
        hub.owner.create_source(&reaction::NewSource::new("shop", reaction::SourceKind::Generic)).await.unwrap();
    let (poster, mind) = (hub.owner.with_token(source.secret), hub.mind("api").await);
    for parts in [r#"{"":0},"#.repeat(800_000), "0,".repeat(1_000_000)] {
        for (caller, path) in [(&poster, &*source.source.path), (&mind, "/chat/reply"), (&mind, "/mcp")] {
            let request =
                hub.request(caller, &format!("POST {path}")).body(format!(r#"{{"metadata": {{"a": [{parts}0]}}}}"#));
            let problem = request.problem().await;
            assert!(problem.status == 413 && problem.detail.contains("values"), "{path}: {problem:?}");
        }
    }
    assert_memory_stayed_under(&hub, 256 * MIB);
}

#[tokio::test]
async fn a_stream_may_declare_the_ceiling_but_no_more_and_64_may_be_open() {
    let hub = Hub::start().await;
    let (mut writer, _reader) = (hub.socket("writer").await, hub.socket("reader").await);
    let mut opened = 0;
    let mut refusal_of = async |bounds: Value| {
        opened += 1;
        let id = opened.to_string();
        writer.send(json!({"target": "reader", "kind": "stream", "stream_id": id, "frame_type": "open", "seq": 0, "bounds": bounds})).await;
        writer.drain().await.pop().map(|error| error.to_string())
    };
    for (bound, most) in
        [("max_chunks", 65_536), ("max_chunk_bytes", 64 << 10), ("max_total_bytes", 16 * MIB), ("ttl_seconds", 3600)]
    {
        assert_eq!(refusal_of(json!({bound: most})).await, None);
        assert!(refusal_of(json!({bound: most + 1})).await.unwrap().contains(bound));
    }
    for _ in 4..64 {
        assert_eq!(refusal_of(Value::Null).await, None);
    }
    assert!(refusal_of(Value::Null).await.unwrap().contains("limits.streams_per_connection"));
}

#[tokio::test]
async fn a_full_hub_turns_a_connection_away_until_another_leaves() {
    let hub = Hub::with("[limits]\nconnections = 2").await;
    let (first, _second) = (hub.socket("first").await, hub.socket("second").await);
    assert_eq!(close_of(Socket::open(&hub, "third").await.closed().await), Close::FULL);
    hub.owner.send("HTTP is still served").await.unwrap();
    drop(first);
    eventually(async || hub.joining("third").connect().await.ok()).await;
}

#[tokio::test]
async fn no_rule_of_a_routing_document_exhausts_the_stack_or_the_memory() {
    let hub = Hub::start().await;
    hub.owner.create_source(&reaction::NewSource::new("shop", reaction::SourceKind::Generic)).await.unwrap();
    let preview = |template: String| {
        let content = format!("```route\nrequest = \"{template}\"\n```");
        hub.request(&hub.owner, "POST /routing/preview")
            .json(&json!({"source": "shop", "payload": {}, "content": content}))
    };
    for link in ["+1", ".a", "|d", "()", " or 1", " if 1"] {
        preview(format!("{{{{ type{} }}}}", link.repeat(240))).expect(200).await;
        let problem = preview(format!("{{{{ type{} }}}}", link.repeat(20_000))).problem().await;
        assert!(problem.detail.contains("line 2") && problem.detail.contains("operators"), "{problem:?}");
    }
    let deeper = format!("{{% set x = {}x{} %}}", "[".repeat(50), "]".repeat(50)).repeat(4);
    for template in [
        "{% set n = namespace(x=1) %}{% for i in range(2000) %}{% set n.x = [[[[n.x]]]] %}{% endfor %}{{ n.x }}".into(),
        format!("{{% for x in [1] recursive %}}{deeper}{{{{ x }}}}{{{{ loop([x]) }}}}{{% endfor %}}"),
        format!("{{% macro again(x) %}}{deeper}{{{{ x }}}}{{{{ again(x) }}}}{{% endmacro %}}{{{{ again(1) }}}}"),
        "{{ ('x' * 100000) | replace('x', 'x' * 100000) }}".into(),
    ] {
        assert_eq!(preview(template).expect(200).await["decided_by"], "built_in");
    }
    assert_memory_stayed_under(&hub, 256 * MIB);
}
