use crate::support::*;
use futures_util::future::try_join_all;

#[tokio::test]
async fn a_message_has_one_shape_and_plain_curl_can_send_it() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let request =
        hub.request(&hub.owner, "POST /chat/send").header("content-type", "application/x-www-form-urlencoded");
    let sent = request.body(r#"{"content": "100% <b>é</b>\u0000"}"#).expect(201).await;

    let expected = json!({
        "id": sent["id"].as_i64(), "thread_id": sent["thread_id"].as_i64(), "role": "human", "sender": "owner",
        "target": null, "content": "100% <b>é</b>\u{FFFD}", "created_at": sent["created_at"].as_str(),
        "edited_at": null, "reply_to_id": null, "metadata": {}, "files": [],
    });
    assert_eq!(sent, expected);
    assert_eq!(hub.request(&mind, "GET /chat/poll").expect(200).await, json!({"messages": [sent]}));
    let page = json!({"messages": [sent], "count": 1, "has_more": false, "next_offset": null});
    assert_eq!(hub.request(&mind, "GET /chat/history").expect(200).await, page);
}

#[tokio::test]
async fn the_key_decides_who_speaks_and_only_the_hub_marks_events() {
    let hub = Hub::start().await;
    let forged =
        json!({"content": "hi", "sender": "owner", "role": "human", "metadata": {"source": "task_note", "a": 1}});
    let sent = hub.request(&hub.mind("deployer").await, "POST /chat/reply").json(&forged).expect(201).await;
    assert_eq!(json!([sent["sender"], sent["role"], sent["metadata"]]), json!(["deployer", "agent", {"a": 1}]));
}

#[tokio::test]
async fn the_target_decides_who_gets_a_message_and_who_can_read_it() {
    let hub = Hub::start().await;
    let (web, api, ops) = (hub.mind("web/a").await, hub.mind("api").await, hub.mind("ops").await);
    hub.owner.send("to every mind").await.unwrap();
    hub.owner.send(Draft::from("to a project").to("web")).await.unwrap();
    hub.owner.send(Draft::from("to a list, not @ops").to("api, web/*")).await.unwrap();
    assert_eq!(api.reply("to the people").await.unwrap().target.as_deref(), Some("people"));
    api.reply(Draft::from("to all").to("all")).await.unwrap();
    let private = api.reply(Draft::from("to a mind").to("web/a")).await.unwrap();

    assert_eq!(polled(&web).await, ["to every mind", "to a project", "to a list, not @ops", "to a mind"]);
    assert_eq!(polled(&ops).await, ["to every mind"]);
    assert_eq!(history(&ops, "").await, ["to every mind", "to all"]);
    assert_eq!(history(&ops, "q=to").await, ["to every mind", "to all"]);
    assert_eq!(refusal(ops.history(&query(&format!("id={}", private.id))).await).status, 404);
    assert_eq!(refusal(ops.reply(Draft::from("overheard").replying_to(private.id)).await).status, 404);
    assert_eq!(history(&hub.owner, "").await.len(), 6);
    assert_eq!(hub.owner.unread().await.unwrap(), 2);
}

#[tokio::test]
async fn a_reply_is_as_public_as_what_it_quotes() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    let public = hub.owner.send("é".repeat(400)).await.unwrap();
    let private = hub.owner.send(Draft::from("in private").to("api")).await.unwrap();
    let open = api.reply(Draft::from("open answer").replying_to(public.id)).await.unwrap();
    let closed = api.reply(Draft::from("closed answer").replying_to(private.id)).await.unwrap();
    api.reply(Draft::from("passed on").replying_to(private.id).to("ops")).await.unwrap();

    assert_eq!((open.quoted_id, open.quoted_role), (Some(public.id), Some(Role::Human)));
    assert_eq!((open.quoted_sender, open.quoted_content), (Some("owner".into()), Some("é".repeat(300))));
    assert_eq!(closed.target.as_deref(), Some("owner"));
    let seen = ops.history(&query("")).await.unwrap().messages;
    assert_eq!(texts(&seen[1..]), ["open answer", "passed on"]);
    assert_eq!((seen[1].quoted_id, &seen[2].quoted_content), (Some(public.id), &None));
    let polled = ops.poll().await.unwrap();
    assert_eq!((polled.len(), &polled[1].quoted_content), (2, &None));
}

#[tokio::test]
async fn an_idempotency_key_stores_one_message_for_each_sender() {
    let hub = Hub::start().await;
    let repeats = try_join_all((0..8).map(|_| hub.owner.send_once("key", "once"))).await.unwrap();
    assert!(repeats.iter().all(|repeat| repeat.id == repeats[0].id));
    assert_eq!(refusal(hub.owner.send_once("key", "something else").await).status, 409);

    hub.mind("deployer").await.reply_once("key", "its own").await.unwrap();
    assert_eq!(history(&hub.owner, "").await, ["once", "its own"]);
}

#[tokio::test]
async fn an_edit_is_unread_again_under_the_same_id() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let sent = hub.owner.send("deploy on Friday").await.unwrap();
    assert_eq!(history(&mind, "q=friday").await.len(), 1);
    mind.mark_read(&ReadRequest::default()).await.unwrap();
    assert!(hub.owner.edit_message(sent.id, "deploy on Monday").await.unwrap().edited_at.is_some());

    assert_eq!(mind.unread().await.unwrap(), 1);
    let again = mind.poll().await.unwrap();
    assert_eq!((again[0].id, &*again[0].content), (sent.id, "deploy on Monday"));
    assert_eq!(history(&mind, "q=friday").await, NOTHING);
    assert_eq!(history(&mind, "q=monday").await, ["deploy on Monday"]);
}

#[tokio::test]
async fn only_its_author_changes_a_message() {
    let hub = Hub::start().await;
    let sent = hub.owner.send("mine").await.unwrap();
    for other in [hub.person("colleague").await, hub.mind("deployer").await] {
        assert_eq!(refusal(other.edit_message(sent.id, "theirs").await).status, 403);
        assert_eq!(refusal(other.upload(sent.id, Attachment::from_bytes("a", "a")).await).status, 403);
        assert_eq!(refusal(other.delete_message(sent.id).await).status, 403);
    }
    assert_eq!(history(&hub.owner, "").await, ["mine"]);
}

#[tokio::test]
async fn deleting_a_message_removes_its_text_files_and_search_terms() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let sent = hub.owner.send_files("leaked", vec![Attachment::from_bytes("key.txt", "leaked")]).await.unwrap();
    hub.owner.send(Draft::from("oops").replying_to(sent.id)).await.unwrap();
    hub.owner.delete_message(sent.id).await.unwrap();

    assert_eq!(history(&hub.owner, "q=leaked").await, NOTHING);
    assert_eq!(refusal(hub.owner.download(sent.files[0].id).await).status, 404);
    assert_eq!(mind.unread().await.unwrap(), 1);
    for route in ["GET /chat/history", "GET /chat/poll"] {
        assert!(!hub.request(&mind, route).expect(200).await.to_string().contains("leaked"));
    }
}
