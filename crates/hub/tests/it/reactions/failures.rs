//! Runs that are refused, cut off, stopped or overdue.

use super::*;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use std::time::{Duration, Instant};

fn retry_after(seconds: u32) -> HeaderMap {
    HeaderMap::from_iter([(RETRY_AFTER, seconds.into())])
}

#[tokio::test]
async fn a_refusal_shows_with_its_cause_and_the_run_can_be_retried() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        for (status, cause) in [(401, "refused the API key"), (404, "no such model"), (400, "refused the request")] {
            let event = hook.post(json!({"text": "Hello?"})).await;
            model.call().await.refuse(status, "in its own words");
            let error = failure(&hub, &event).await;
            assert!(error.contains(cause) && error.ends_with("in its own words"), "{error}");

            hub.owner.retry_session(event.session_id.unwrap()).await.unwrap();
            model.call().await.answer("Hi.");
            assert_eq!(answered(&hub, &event).await, ["Hello?", "Hi."]);
            assert_eq!(refusal(hub.owner.retry_session(event.session_id.unwrap()).await).status, 409);
        }
    }
}

#[tokio::test]
async fn a_server_that_is_down_or_keeps_failing_is_given_up() {
    let (hub, hook, model) = desk().await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    for _ in 0..4 {
        model.call().await.refuse(503, "overloaded");
    }
    assert!(failure(&hub, &event).await.contains("its server failed (HTTP 503): overloaded"));

    let (hub, hook, model) = desk().await;
    drop(model);
    assert!(failure(&hub, &hook.post(json!({"text": "Hello?"})).await).await.contains("cannot be reached"));
}

#[tokio::test]
async fn a_missing_key_is_named_and_a_present_one_is_never_shown() {
    let model = Model::start().await;
    let mut hub = Hub::with(&(model.settings() + "api_key_env = 'MODEL_KEY'")).await;
    let event = Hook::new(&hub, "desk", None).await.post(json!({"text": "Hello?"})).await;
    assert!(failure(&hub, &event).await.contains("MODEL_KEY"));

    hub.site.variables.push(("MODEL_KEY", "a-made-up-key\n".into()));
    hub.crash_and_resume().await;
    hub.owner.retry_session(event.session_id.unwrap()).await.unwrap();
    model.call().await.refuse(401, "a-made-up-key is wrong");
    assert!(failure(&hub, &event).await.ends_with("[the key] is wrong"));
    assert!(!hub.site.log().contains("made-up"));
}

#[tokio::test]
async fn retry_after_is_obeyed_unless_it_is_past_the_deadline() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        let event = hook.post(json!({"text": "Hello?"})).await;
        let (call, refused_at) = (model.call().await, Instant::now());
        call.refuse_with(429, "slow down", retry_after(2));
        let call = model.call().await;
        assert!(refused_at.elapsed() >= Duration::from_secs(2));

        call.refuse_with(429, "come back tomorrow", retry_after(86_400));
        assert!(failure(&hub, &event).await.contains("come back tomorrow"));
    }
}

#[tokio::test]
async fn an_answer_that_breaks_off_is_withdrawn_and_asked_for_again() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        let mut viewer = viewer(&hub).await;
        let event = hook.post(json!({"text": "Hello?"})).await;
        model.call().await.say("Half of");
        model.call().await.answer("All of it.");

        let (broken, whole) = (next_stream(&mut viewer).await, next_stream(&mut viewer).await);
        assert_eq!((broken.aborted(), whole.aborted(), whole.text()), (true, false, "All of it."));
        assert_eq!(answered(&hub, &event).await, ["Hello?", "All of it."]);
    }
}

#[tokio::test]
async fn an_empty_or_an_endless_answer_fails_its_run() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "[limits]\ncontent_bytes = 100").await;
    for (answer, cause) in [(" \n".into(), "empty answer"), ("word ".repeat(30), "past 100 bytes")] {
        let event = hook.post(json!({"text": "Hello?"})).await;
        model.call().await.answer(&answer);
        assert!(failure(&hub, &event).await.contains(cause));
        assert_eq!(transcript(&hub.owner, &event).await, ["Hello?"]);
    }
}

#[tokio::test]
async fn a_conversation_that_the_server_finds_too_long_is_shortened() {
    let (hub, hook, model) = desk().await;
    let event = hook.post(json!({"text": "word ".repeat(2000)})).await;
    let call = model.call().await;
    let bytes = call.asked.last().len();
    call.refuse(400, "The request exceeds the available context size");

    let call = model.call().await;
    assert!(call.asked.last().len() <= bytes / 2);
    call.answer("Noted.");
    answered(&hub, &event).await;
}

#[tokio::test]
async fn a_stop_hangs_up_on_the_model_and_drops_what_waited() {
    let (hub, hook, model) = desk().await;
    let (mut viewer, event) = (viewer(&hub).await, hook.post(json!({"text": "Hello?"})).await);
    let (session, mut call) = (event.session_id.unwrap(), model.call().await);
    call.say("Half of");
    next_stream_frame(&mut viewer).await;
    hub.owner.send(Draft::from("Also this.").in_thread(session)).await.unwrap();

    let stopped = hub.owner.stop_session(session).await.unwrap();
    assert_eq!((stopped.running, stopped.last_run.unwrap().status), (false, RunStatus::Stopped));
    call.abandoned().await;
    while next_stream_frame(&mut viewer).await["frame_type"] != "abort" {}

    hub.owner.retry_session(session).await.unwrap();
    model.call().await.answer("Both.");
    assert_eq!(answered(&hub, &event).await, ["Hello?", "Also this.", "Both."]);
}

#[tokio::test]
async fn a_run_fails_at_its_deadline() {
    let (hub, hook, _silent) = desk().await;
    hub.owner.change_settings(&query("run_timeout_seconds=0.2")).await.unwrap();
    assert!(failure(&hub, &hook.post(json!({"text": "Hello?"})).await).await.contains("run_timeout_seconds"));
}

#[tokio::test]
async fn a_run_whose_request_or_profile_was_deleted_fails_without_a_call() {
    let (hub, hook, model) = desk().await;
    save_profile(&hub, "support", "", &[]).await;
    hub.owner.change_source("desk", &query("profile=support")).await.unwrap();
    let event = hook.post(json!({"text": "Hello?"})).await;
    let (session, busy) = (event.session_id.unwrap(), model.call().await);
    let regretted = hub.owner.send(Draft::from("Never mind.").in_thread(session)).await.unwrap();
    hub.owner.delete_message(regretted.id).await.unwrap();
    busy.answer("Hi.");
    assert!(failure(&hub, &event).await.contains("request has been deleted"));

    hub.owner.remove_profile("support").await.unwrap();
    hub.owner.send(Draft::from("Anyone?").in_thread(session)).await.unwrap();
    assert!(failure(&hub, &event).await.contains("\"support\" has been deleted"));
    assert_eq!(model.asked().len(), 1);
}

#[tokio::test]
async fn a_run_that_a_crash_cut_off_starts_again_but_not_for_ever() {
    let (mut hub, hook, model) = desk().await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    let mut call = model.call().await;
    call.say("Half of");
    hub.crash_and_resume().await;
    model.call().await.answer("All of it.");
    assert_eq!(answered(&hub, &event).await, ["Hello?", "All of it."]);

    let event = hook.post(json!({"text": "Fatal"})).await;
    for _ in 0..5 {
        let _held = model.call().await;
        hub.crash_and_resume().await;
    }
    assert!(failure(&hub, &event).await.contains("cut off 5 times"));
}

#[tokio::test]
async fn a_run_that_had_called_a_tool_fails_in_a_crash_and_its_retry_knows_the_result() {
    let (mut hub, hook, model) = desk().await;
    save_profile(&hub, "assistant", "", &["read_events"]).await;
    let event = hook.post(json!({"text": "Hello?"})).await;
    model.call().await.use_tool("read_events", json!({}));
    let cut_off = model.call().await;
    hub.crash_and_resume().await;
    assert!(failure(&hub, &event).await.contains("after it had called a tool"));

    hub.owner.retry_session(event.session_id.unwrap()).await.unwrap();
    assert_eq!(model.call().await.asked.turns(), cut_off.asked.turns());
}

#[tokio::test]
async fn calls_that_break_off_or_are_stopped_spend_the_budget_and_refused_ones_do_not() {
    let (hub, hook, model) = desk().await;
    let today = async || hub.owner.usage(query("days=1")).await.unwrap().days[0].usage;
    let mut viewer = viewer(&hub).await;
    let session = hook.post(json!({"text": "Hello?"})).await.session_id.unwrap();
    model.call().await.refuse(400, "no");
    assert_eq!((ended(&hub, session).await.usage, today().await), Default::default());

    hub.owner.retry_session(session).await.unwrap();
    let ten_tokens = &"x".repeat(10 * BYTES_PER_TOKEN);
    model.call().await.say(ten_tokens);
    next_stream(&mut viewer).await;
    let mut call = model.call().await;
    call.say(ten_tokens);
    next_stream_frame(&mut viewer).await;
    let first = eventually(async || Some(today().await).filter(|spent| spent.output_tokens == 10)).await;
    hub.owner.stop_session(session).await.unwrap();

    let both = eventually(async || Some(today().await).filter(|spent| spent.output_tokens == 20)).await;
    assert!(first.input_tokens > 0 && both.input_tokens == 2 * first.input_tokens);
    assert_eq!(ended(&hub, session).await.usage, both);
}

#[tokio::test]
async fn an_answer_that_the_server_cuts_says_so_and_one_that_it_filters_fails() {
    for (api, cut, filtered) in [(Api::OpenAi, "length", "content_filter"), (Api::Anthropic, "max_tokens", "refusal")] {
        let (hub, hook, model) = desk_with(api, "").await;
        let ending = async |text, reason| {
            let (event, mut call) = (hook.post(json!({"text": "Hello?"})).await, model.call().await);
            call.say(text);
            call.stop(reason);
            event
        };
        let shown = answered(&hub, &ending("Half of", cut).await).await;
        assert_eq!(shown[1], "Half of\n\n[Cut off: the model ran out of tokens.]");
        assert!(failure(&hub, &ending("", cut).await).await.contains("max_output_tokens"));
        let event = ending("Half of", filtered).await;
        assert!(failure(&hub, &event).await.contains(filtered));
        assert_eq!(transcript(&hub.owner, &event).await, ["Hello?"]);
    }
}
