//! Each mistake gets an error that names it, and changes nothing.

use crate::support::*;

#[tokio::test]
async fn a_wrong_body_is_refused_with_its_cause() {
    let hub = Hub::with("[limits]\ncontent_bytes = 100").await;
    let deep = format!(r#"{{"content": "a", "metadata": {{"a": {}{}}}}}"#, "[".repeat(70), "]".repeat(70));
    let (long, vast) = (json!({"content": "é".repeat(51)}).to_string(), " ".repeat(70_000));
    for (body, status, cause) in [
        (&b"{\"content\": "[..], 400, "JSON"),
        (b"", 400, "empty"),
        (b"[\"hello\"]", 400, "object"),
        (b"{\"content\": \"\xFF\"}", 400, "UTF-8"),
        (br#"{"content": "\ud800"}"#, 400, "content"),
        (br#"{"content": 5}"#, 400, "content"),
        (br#"{"content": ""}"#, 400, "content"),
        (br#"{"content": "a", "target": ["b"]}"#, 400, "target"),
        (br#"{"content": "a", "target": "nobody"}"#, 400, "nobody"),
        (br#"{"content": "a", "reply_to_id": -1}"#, 400, "reply_to_id"),
        (br#"{"content": "a", "reply_to_id": 999}"#, 404, "999"),
        (br#"{"content": "a", "thread_id": 999}"#, 404, "999"),
        (deep.as_bytes(), 400, "json_depth"),
        (long.as_bytes(), 413, "content_bytes"),
        (vast.as_bytes(), 413, "content_bytes"),
    ] {
        let problem = hub.request(&hub.owner, "POST /chat/send").body(body.to_vec()).problem().await;
        assert!(problem.status == status && problem.detail.contains(cause), "expected {cause}: {problem:?}");
    }
    assert_eq!(history(&hub.owner, "").await, NOTHING);
    hub.owner.send("é".repeat(50)).await.unwrap();
}

#[tokio::test]
async fn a_wrong_parameter_is_named() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    hub.owner.send("waiting").await.unwrap();
    for (route, parameters) in [
        ("history", "limit=0 limit=501 limit=ten offset=-1 since=x id=1.5 before_id=99999999999999999999 from=NaN"),
        ("history", "mine=perhaps to=yesterday"),
        ("poll", "wait=301 wait=-1 wait=NaN limit=0 ack=never since=x"),
        ("unread", "role=robot"),
    ] {
        for parameter in parameters.split(' ') {
            let problem = hub.request(&mind, &format!("GET /chat/{route}?{parameter}")).problem().await;
            let name = parameter.split('=').next().unwrap();
            assert!(problem.status == 400 && problem.detail.contains(name), "{parameter}: {problem:?}");
        }
    }
    assert_eq!(mind.unread().await.unwrap(), 1);
}

#[tokio::test]
async fn what_does_not_exist_is_not_found() {
    let hub = Hub::start().await;
    for route in [
        "GET /chat/nothing",
        "GET /chat/history?id=999",
        "GET /chat/history?around_id=999",
        "GET /chat/history?thread_id=999",
        "GET /chat/files/msg_999",
        "GET /chat/file/9223372036854775807",
        "GET /chat/messages/999/deliveries",
        "DELETE /chat/messages/999",
        "DELETE /minds/999",
        "DELETE /bus-tokens/999",
        "DELETE /invitations/999",
        "DELETE /people/no%00body",
        "DELETE /sources/nothing",
        "GET /events/999",
        "GET /sessions/999",
    ] {
        assert_eq!(hub.request(&hub.owner, route).problem().await.status, 404, "{route}");
    }
    assert_eq!(hub.request(&hub.owner, "PUT /chat/send").problem().await.status, 405);
}

#[tokio::test]
async fn no_route_fails_on_odd_ids_queries_or_bodies() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let nul = r#"{"name": "\u0000", "email": "\u0000@a", "password": "\u0000", "content": "\u0000", "source": "\u0000",
        "profile": "\u0000", "default_profile": "\u0000", "payload": "\u0000", "ids": [9223372036854775807]}"#;
    for (id, parameters, body) in [
        ("%00", "source=%00&q=%00&offset=4294967295", nul),
        ("%FF", "%FF=%&from=1e300&to=-1e300", "null"),
        ("9223372036854775807", "since=9223372036854775807&before_id=0", r#"{"up_to": 9223372036854775807}"#),
    ] {
        for route in hub.routes(id).await {
            for caller in [&hub.owner, &mind] {
                let response = hub.request(caller, &format!("{route}?{parameters}")).body(body).send().await.unwrap();
                assert!(!response.status().is_server_error(), "{route} with {body}: {response:?}");
            }
        }
    }
}

#[tokio::test]
async fn a_wrong_setting_changes_no_setting() {
    let hub = Hub::start().await;
    for mut patch in [json!({"redeliver_after_seconds": 0}), json!({"colour": 1}), json!({"default_profile": "x"})] {
        patch["reaction_session_ttl_minutes"] = json!(5);
        assert_eq!(hub.request(&hub.owner, "PATCH /settings").json(&patch).problem().await.status, 400);
    }
    assert_eq!(hub.owner.settings().await.unwrap().reaction_session_ttl_minutes, 1440.0);
}

#[tokio::test]
async fn a_wrong_frame_gets_one_error_and_the_connection_stays() {
    let hub = Hub::with("[limits]\ncontent_bytes = 100").await;
    let mut socket = hub.socket("a").await;
    let deep = format!(r#"{{"type": "chat", "sender": "a", "x": {}{}}}"#, "[".repeat(70), "]".repeat(70));
    for frame in [
        "{",
        "[]",
        r#"{"sender": "a", "type": 5}"#,
        r#"{"sender": 5, "type": "chat", "payload": "x"}"#,
        r#"{"sender": "a", "type": "no_such_verb"}"#,
        r#"{"sender": "a", "type": "chat", "payload": "x", "target": ["b"]}"#,
        r#"{"sender": "a", "type": "chat", "payload": "x", "channel": 5}"#,
        r#"{"sender": "a", "type": "chat", "payload": "\ud800"}"#,
        r#"{"sender": "a", "type": "chat", "payload": "x", "own": 1e999}"#,
        r#"{"sender": "a", "type": "chat", "kind": "stream", "stream_id": "s", "seq": "0", "frame_type": "open"}"#,
        r#"{"sender": "a", "type": "history_request", "limit": "many"}"#,
        &json!({"sender": "a", "type": "chat", "payload": "x".repeat(101)}).to_string(),
        &json!({"sender": "a", "type": "chat", "payload": "x", "client_msg_id": "x".repeat(257)}).to_string(),
        &deep,
    ] {
        socket.send_text(frame).await;
        let answers = socket.drain().await;
        assert!(matches!(&answers[..], [only] if only["type"] == "error"), "{frame} got {answers:?}");
    }
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn a_frame_over_the_limit_ends_the_connection() {
    let hub = Hub::with("[limits]\nframe_bytes = 1000").await;
    let (guest, _inbox) = hub.guest("a").await;
    assert_eq!(close_of(guest.send(&"x".repeat(1000), "all").await.unwrap_err()), Close::FRAME_TOO_LARGE);
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}
