//! The handshake, names and presence.

use crate::support::*;

async fn refused(joining: AgentBuilder) -> Close {
    close_of(joining.connect().await.unwrap_err())
}

#[tokio::test]
async fn the_hub_welcomes_a_name_and_announces_it_coming_and_going() {
    let hub = Hub::start().await;
    let mut first = Socket::open(&hub, "p/a").await;
    first.send(json!({"type": "heartbeat", "token": hub.bus_token, "lease": true, "protocol_version": 7})).await;
    assert_eq!(first.next().await["type"], "lease_granted");
    let welcome = first.next().await;
    assert_eq!(
        json!([welcome["type"], welcome["sender"], welcome["protocol_version"]]),
        json!(["welcome", "SynapseHub", 2])
    );

    hub.guest("p/b").await.0.close().await;
    for expected in
        [json!(["joined", "p/a", ["p/a"]]), json!(["joined", "p/b", ["p/a", "p/b"]]), json!(["left", "p/b", ["p/a"]])]
    {
        let update = first.next_of("presence_update").await;
        assert_eq!(json!([update["event"], update["agent"], update["online_agents"]]), expected);
    }
    first.send(json!({"type": "heartbeat"})).await;
    assert!(first.drain().await.is_empty());
}

#[tokio::test]
async fn the_first_frame_needs_a_good_token() {
    let hub = Hub::start().await;
    for (first, answer, close) in [
        (r#"{"type": "heartbeat", "sender": "a", "token": "made-up"}"#, "auth_denied", Close::AUTH_DENIED),
        (r#"{"type": "who_request", "sender": "a"}"#, "auth_denied", Close::AUTH_DENIED),
        ("not JSON", "error", Close::AUTH_REQUIRED),
    ] {
        let mut socket = Socket::open(&hub, "a").await;
        socket.send_text(first).await;
        assert_eq!(socket.next().await["type"], answer);
        assert_eq!(close_of(socket.closed().await), close);
    }
}

#[tokio::test]
async fn a_socket_that_never_speaks_is_told_nothing_and_closed() {
    let hub = Hub::start().await;
    assert_eq!(close_of(Socket::open(&hub, "a").await.receive().await.unwrap_err()), Close::AUTH_TIMEOUT);
}

#[tokio::test]
async fn the_first_frame_may_be_a_chat() {
    let hub = Hub::start().await;
    let mut socket = Socket::open(&hub, "a").await;
    socket.send(json!({"token": hub.bus_token, "target": "all", "payload": "hello"})).await;
    assert_eq!(socket.next().await["type"], "welcome");
    let echo = socket.next().await;
    assert!(echo["payload"] == "hello" && echo.get("token").is_none(), "{echo}");
}

#[tokio::test]
async fn only_the_hubs_own_pages_may_open_a_socket() {
    let hub = Hub::start().await;
    let upgrade = |origin: &str| {
        let headers = [("connection", "upgrade"), ("upgrade", "websocket"), ("sec-websocket-version", "13")];
        let request = hub.request(&hub.stranger, "GET /").header("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA==");
        headers.into_iter().fold(request.header("origin", origin), |request, (name, value)| request.header(name, value))
    };
    assert_eq!(upgrade(&hub.url).send().await.unwrap().status(), 101);
    assert_eq!(upgrade("https://elsewhere.example").problem().await.status, 403);
}

#[tokio::test]
async fn a_credential_takes_only_the_names_that_are_its_own() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    for name in ["SynapseHub", "system", "all", "people", "a@hub"] {
        assert_eq!(refused(hub.joining(name)).await, Close::RESERVED, "{name}");
    }
    for name in ["owner", "Deployer", "deployer-rx", "deployer-pane-rx"] {
        assert_eq!(refused(hub.joining(name).takeover()).await.code, 4009, "{name}");
    }
    for (name, member) in [("owner", &mind), ("free", &mind), ("deployer", &hub.owner)] {
        assert_eq!(refused(hub.joining_as(name, member)).await.code, 4009, "{name}");
    }

    let mut held = Vec::new();
    for (name, member) in [("deployer", &mind), ("deployer-rx", &mind), ("owner", &hub.owner), ("owner", &hub.owner)] {
        held.push(hub.joining_as(name, member).connect().await.unwrap());
    }
    assert_eq!(held[0].0.who().await.unwrap().online_agents, ["deployer", "deployer-rx", "owner"]);
}

#[tokio::test]
async fn a_guest_gives_way_to_a_new_mind_of_its_name() {
    let hub = Hub::start().await;
    let (guest, _inbox) = hub.guest("deployer").await;
    hub.mind("deployer").await;
    assert_eq!(close_of(guest.closed().await).code, 4009);
}

#[tokio::test]
async fn a_name_has_one_holder_and_is_free_as_soon_as_that_leaves() {
    let hub = Hub::start().await;
    for _ in 0..20 {
        hub.guest("a").await.0.close().await;
    }
    let mut holder = hub.socket("a").await;
    assert_eq!(refused(hub.joining("a")).await, Close::NAME_CONFLICT);

    holder.send(json!({"sender": "b", "payload": "as another"})).await;
    assert_eq!(holder.next().await["type"], "name_conflict");
    assert_eq!(close_of(holder.closed().await), Close::NAME_SWITCH);
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn a_takeover_evicts_the_holder_unannounced_but_not_twice_in_a_row() {
    let hub = Hub::start().await;
    let (evicted, _inbox) = hub.guest("a").await;
    let mut onlooker = hub.socket("onlooker").await;
    let _holder = hub.joining("a").takeover().connect().await.unwrap();
    assert_eq!(refused(hub.joining("a").takeover()).await, Close::TAKEOVER_COOLDOWN);
    assert_eq!(close_of(evicted.closed().await), Close::SUPERSEDED);

    let _last = hub.guest("last").await;
    for announced in ["onlooker", "last"] {
        assert_eq!(onlooker.next_of("presence_update").await["agent"], announced);
    }
}

#[tokio::test]
async fn a_lease_reserves_a_name_while_its_holder_is_away() {
    let hub = Hub::start().await;
    let (holder, _) = hub.joining("a").lease(None).connect().await.unwrap();
    holder.close().await;

    assert_eq!(refused(hub.joining("a").takeover()).await, Close::NAME_OWNED);
    assert_eq!(refused(hub.joining("a").lease(Some("made-up"))).await, Close::NAME_OWNED);
    hub.joining("a").lease(holder.lease()).connect().await.unwrap();
    hub.joining("never-leased").lease(Some("ignored")).connect().await.unwrap();
}

#[tokio::test]
async fn a_full_hub_says_so() {
    let hub = Hub::with("[limits]\nconnections = 8").await;
    let mut held = Vec::new();
    for guest in 0..8 {
        held.push(hub.guest(&format!("guest-{guest}")).await);
    }
    assert_eq!(refused(hub.joining("one more")).await, Close::FULL);
}

#[tokio::test]
async fn in_a_crowd_presence_goes_only_to_those_who_ask() {
    rlimit::increase_nofile_limit(1024).unwrap();
    let hub = Hub::start().await;
    let mut crowd = Vec::new();
    for guest in 0..257 {
        crowd.push(hub.socket(&format!("guest-{guest}")).await);
    }
    let (_, mut indifferent) = hub.guest("indifferent").await;
    let mut curious = hub.socket_with("curious", json!({"presence": true})).await;
    hub.guest("passer-by").await.0.close().await;
    curious.sees_leave("passer-by").await;

    curious.send(json!({"target": "indifferent", "payload": "hi"})).await;
    assert!(matches!(soon(indifferent.recv()).await, Some(Inbound::Chat(_))));
}
