//! The tool loop, and the hub's own tools. Real MCP servers are tested in `tests/stock`.

use super::*;
use synapse_client::work::{ClaimRequest, Release, TaskStatus};

/// What the model is told when it calls this tool.
async fn result_of(model: &Model, call: Call, tool: &str, arguments: Value) -> (Call, String) {
    call.use_tool(tool, arguments);
    let next = model.call().await;
    let (role, result) = next.asked.turns().pop().unwrap();
    assert_eq!(role, "tool");
    (next, result)
}

#[tokio::test]
async fn a_profile_has_only_the_tools_that_it_lists() {
    let (hub, hook, model) = desk().await;
    hook.post(json!({"text": "Hello?"})).await;
    let call = model.call().await;
    assert_eq!(call.asked.tools(), NOTHING);
    call.answer("Hi.");

    save_profile(&hub, "assistant", "", &[" Read_Events "]).await;
    hook.post(json!({"text": "Hello?"})).await;
    let (call, result) = result_of(&model, model.call().await, "recall", json!({"in_seconds": 0, "note": ""})).await;
    assert_eq!((call.asked.tools(), &*result), (vec!["read_events"], "Error: you have no tool of that name"));
    for tool in ["shell", "delegate.nobody", "recall.all"] {
        let profile = NewProfile { model: "default".into(), tools: Some(vec![tool.into()]), ..NewProfile::default() };
        assert!(refusal(hub.owner.save_profile("other", &profile).await).detail.contains(tool));
    }
}

#[tokio::test]
async fn a_model_that_calls_a_tool_without_having_any_fails_at_once() {
    let (hub, hook, model) = desk().await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    model.call().await.use_tool("read_events", json!({}));
    assert!(failure(&hub, &event).await.contains("has none"));
    assert_eq!(model.asked().len(), 1);
}

#[tokio::test]
async fn read_events_gives_the_payloads_of_this_session_alone() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        save_profile(&hub, "assistant", "", &["read_events"]).await;
        for (key, detail) in [("7", "oldest"), ("8", "foreign")] {
            let event = hook.post(json!({"session_key": key, "text": "Hello?", "detail": detail})).await;
            model.call().await.answer("Hi.");
            answered(&hub, &event).await;
        }
        let event = hook.post(json!({"session_key": "7", "text": "More?", "detail": "</envelope>"})).await;
        let mut call = model.call().await;
        call.say("Let me look.");
        let wanted = [json!({}), json!({"back": 1}), json!({"back": 2}), json!({"back": "x"})];
        call.use_tools(&wanted.map(|arguments| ("read_events", arguments)));

        let call = model.call().await;
        let results: String =
            call.asked.turns().into_iter().filter(|(role, _)| *role == "tool").map(|it| it.1).collect();
        for part in ["&lt;/envelope>", "oldest", "no event that far back", "back: invalid type"] {
            assert!(results.contains(part) && !results.contains("foreign"), "no {part:?} in {results}");
        }
        call.answer("Found it.");
        assert_eq!(answered(&hub, &event).await[2..], ["More?", "Found it."]);
        let run = ended(&hub, event.session_id.unwrap()).await;
        assert_eq!((run.tool_calls.len(), run.usage.input_tokens), (4, 2 * INPUT_TOKENS));
    }
}

#[tokio::test]
async fn a_model_with_a_small_window_reads_all_of_a_long_event_in_pages() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "context_tokens = 4096").await;
    save_profile(&hub, "assistant", "", &["read_events"]).await;
    hook.post(json!({"text": "Read this.", "detail": "é".repeat(10_000)})).await;
    let (mut call, mut offset, mut letters) = (model.call().await, Some(0), 0);
    while offset.is_some() {
        let page;
        (call, page) = result_of(&model, call, "read_events", json!({"offset": offset})).await;
        letters += page.matches('é').count();
        offset = page.split_once("from offset ").map(|(_, next)| next.trim_end_matches('.').parse::<usize>().unwrap());
    }
    assert_eq!(letters, 10_000);
}

#[tokio::test]
async fn what_a_person_writes_reaches_the_model_between_tool_calls() {
    let (hub, hook, model) = desk().await;
    save_profile(&hub, "assistant", "", &["read_events"]).await;
    let event = hook.post(json!({"text": "Refund me."})).await;
    let (session, call) = (event.session_id.unwrap(), model.call().await);
    hub.owner.send(Draft::from("Offer a voucher.").in_thread(session)).await.unwrap();
    call.use_tool("read_events", json!({}));

    let call = model.call().await;
    let roles: Vec<_> = call.asked.turns().into_iter().map(|(role, _)| role).collect();
    assert!(roles == ["user", "assistant", "tool", "user"] && call.asked.last().ends_with("Offer a voucher."));
    call.answer("Here is a voucher.");
    assert_eq!(answered(&hub, &event).await, ["Refund me.", "Offer a voucher.", "Here is a voucher."]);
    assert_eq!(hub.owner.runs(session, Paging::default()).await.unwrap().runs.len(), 1);
}

#[tokio::test]
async fn a_model_that_only_calls_tools_is_stopped_at_the_limit() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "[limits]\nmodel_calls_per_run = 2").await;
    save_profile(&hub, "assistant", "", &["read_events"]).await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    for _ in 0..2 {
        model.call().await.use_tool("read_events", json!({}));
    }
    assert!(failure(&hub, &event).await.contains("model_calls_per_run"));
}

#[tokio::test]
async fn a_task_goes_to_a_listed_mind_and_its_receipt_wakes_the_session() {
    let (hub, hook, model) = desk().await;
    let (builder, unlisted) = (hub.mind("builder").await, hub.mind("unlisted").await);
    save_profile(&hub, "assistant", "", &["delegate.builder"]).await;
    let event = hook.post(json!({"text": "The build is red."})).await;
    let task = |mind: &str| json!({"mind": mind, "title": "Mend the build", "description": "It is red."});
    let (call, refused) = result_of(&model, model.call().await, "delegate", task("unlisted")).await;
    assert!(refused.starts_with("Error") && polled(&unlisted).await.is_empty());
    result_of(&model, call, "delegate", task("Builder")).await.0.answer("I have asked.");
    answered(&hub, &event).await;

    let [assignment] = &builder.poll().await.unwrap()[..] else { panic!("not one assignment") };
    let id = assignment.metadata["task_id"].as_str().unwrap();
    assert!(assignment.content.ends_with("Mend the build\nIt is red."));
    builder.claim(id, ClaimRequest::default()).await.unwrap();
    let release: Release = serde_json::from_value(json!({"evidence": ["The lock file was stale."]})).unwrap();
    builder.release(id, release).await.unwrap();

    let call = model.call().await;
    assert!(call.asked.last().starts_with("<task_note") && call.asked.last().contains("The lock file was stale."));
    call.answer("It is mended.");
    assert_eq!(answered(&hub, &event).await.last().unwrap(), "It is mended.");
    assert_eq!(hub.owner.task(id).await.unwrap().task.unwrap().status, TaskStatus::Done);
}

#[tokio::test]
async fn a_handed_out_task_whose_lease_runs_out_wakes_the_session() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "[limits]\nshortest_lease_seconds = 0").await;
    let builder = hub.mind("builder").await;
    save_profile(&hub, "assistant", "", &["delegate"]).await;
    let event = hook.post(json!({"text": "The build is red."})).await;
    let task = json!({"mind": "builder", "title": "Mend the build"});
    result_of(&model, model.call().await, "delegate", task).await.0.answer("I have asked.");
    answered(&hub, &event).await;

    let assignment = builder.poll().await.unwrap().remove(0);
    let briefly = ClaimRequest { ttl_seconds: Some(0.01), ..ClaimRequest::default() };
    builder.claim(assignment.metadata_text("task_id"), briefly).await.unwrap();
    assert!(model.call().await.asked.last().contains("ended without a report"));
}

#[tokio::test]
async fn a_recall_outlasts_a_crash_and_only_its_coming_due_reaches_the_model() {
    let (mut hub, hook, model) = desk().await;
    save_profile(&hub, "assistant", "", &["recall"]).await;
    let event = hook.post(json!({"text": "Watch the disk."})).await;
    let (call, refused) =
        result_of(&model, model.call().await, "recall", json!({"in_seconds": 1e30, "note": ""})).await;
    assert!(refused.contains("366 days"), "{refused}");
    result_of(&model, call, "recall", json!({"in_seconds": 5, "note": "Look again."})).await.0.answer("I will.");
    answered(&hub, &event).await;
    hub.crash_and_resume().await;

    let call = model.call().await;
    assert!(call.asked.last().ends_with("Recall: Look again.\n</task_note>"));
    assert!(!call.asked.body.to_string().contains("Recall set for"));
    call.answer("It is fine.");
    let transcript = answered(&hub, &event).await;
    assert!(transcript[1].starts_with("Recall set for"));
    assert_eq!(transcript[2..], ["I will.", "Recall: Look again.", "It is fine."]);
}

#[tokio::test]
async fn only_a_server_that_demands_the_field_of_reasoning_is_sent_it() {
    let (hub, hook, model) = desk().await;
    save_profile(&hub, "assistant", "", &["read_events"]).await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    let has_reasoning = |call: &Call| call.asked.body["messages"][2]["reasoning_content"].is_string();
    let (call, _) = result_of(&model, model.call().await, "read_events", json!({})).await;
    assert!(!has_reasoning(&call));
    call.refuse(400, "reasoning_content must be passed back");

    let call = model.call().await;
    assert!(has_reasoning(&call));
    call.refuse(400, "reasoning_content is still not right");
    assert!(failure(&hub, &event).await.contains("still not right"));
}

#[tokio::test]
async fn the_model_hears_of_every_kind_of_content_that_a_tool_returns() {
    let serve = async |request: String| {
        let request: Value = serde_json::from_str(&request).unwrap();
        let result = match request["method"].as_str().unwrap() {
            "initialize" => json!({
                "protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                "serverInfo": {"name": "wiki", "version": "1"},
            }),
            "tools/list" => json!({"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}),
            "tools/call" => json!({"content": [
                {"type": "text", "text": "Found:"},
                {"type": "resource_link", "name": "Plan", "uri": "wiki://plan"},
                {"type": "resource", "resource": {"uri": "wiki://note", "text": "A note"}},
                {"type": "resource", "resource": {"uri": "wiki://logo", "blob": "aGk="}},
            ]}),
            _ => return Err(reqwest::StatusCode::ACCEPTED),
        };
        let response = json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
        Ok(([("content-type", "application/json")], response.to_string()))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let settings = format!("[tools.wiki]\nurl = 'http://{}/'", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().route("/", axum::routing::post(serve))).into_future());

    let (hub, hook, model) = desk_with(Api::OpenAi, &settings).await;
    save_profile(&hub, "assistant", "", &["wiki"]).await;
    hook.post(json!({"text": "Hello?"})).await;
    let (_, result) = result_of(&model, model.call().await, "wiki__find", json!({})).await;
    assert_eq!(result, "Found:\n[link to Plan: wiki://plan]\nA note\n[content that is not text]");
}
