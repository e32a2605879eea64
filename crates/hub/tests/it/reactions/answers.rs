//! What a model is shown of a session, and what becomes of its answer.

use super::*;

#[tokio::test]
async fn a_model_answers_through_either_api_and_its_tokens_are_counted() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        let event = hook.post(json!({"text": "Where is my order?"})).await;
        model.call().await.answer("On its way.");

        let run = ended(&hub, event.session_id.unwrap()).await;
        let spent = TokenUse { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
        assert_eq!((run.status, run.usage), (RunStatus::Done, spent));
        assert_eq!(hub.owner.usage(query("days=1")).await.unwrap().days[0].usage, spent);
        let messages = hub.owner.history(&query(&format!("thread_id={}", run.session_id))).await.unwrap().messages;
        let [request, answer] = &messages[..] else { panic!("{messages:?}") };
        assert_eq!((answer.role, &*answer.sender, &*answer.content), (Role::Agent, "assistant", "On its way."));
        assert_eq!(answer.reply_to_id, Some(request.id));
        assert_eq!(model.asked().len(), 1);
    }
}

#[tokio::test]
async fn the_framing_comes_once_and_only_the_model_sees_it() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        let first = hook.post(json!({"session_key": "7", "text": "Where is my order?", "locale": "unlisted"})).await;
        model.call().await.answer("On its way.");
        answered(&hub, &first).await;
        let second = hook.post(json!({"session_key": "7", "text": "When?", "zone": "second envelope"})).await;
        model.call().await.answer("Today.");

        assert_eq!(answered(&hub, &second).await, ["Where is my order?", "On its way.", "When?", "Today."]);
        let asked = &model.asked()[1];
        let [("user", opening), ("assistant", answer), ("user", follow_up)] = &asked.turns()[..] else {
            panic!("{asked:?}")
        };
        assert!(opening.contains("<envelope>") && opening.contains("unlisted") && answer == "On its way.");
        assert!(follow_up.starts_with("<event source=\"desk\"") && follow_up.ends_with("\nWhen?\n</event>"));
        assert!(!asked.body.to_string().contains("second envelope") && !asked.system().contains("order"));
        assert_eq!(history(&hub.owner, "q=unlisted").await, NOTHING);
    }
}

#[tokio::test]
async fn the_instructions_of_the_moment_are_in_the_system_prompt_and_in_no_transcript() {
    let (hub, hook, model) = desk().await;
    hub.owner.save_instructions(Document::Routing, "```route\nsource = 'elsewhere'\n```").await.unwrap();
    for instructions in ["Be brief.", "Be thorough."] {
        hub.owner.save_instructions(Document::Reaction, instructions).await.unwrap();
        let event = hook.post(saying("7", "Hello?")).await;
        let call = model.call().await;
        let (system, all) = (call.asked.system(), call.asked.body.to_string());
        assert!(system.split_once("[Reaction session]").unwrap().1.ends_with(instructions), "{system}");
        assert!(all.matches("Be ").count() == 1 && !all.contains("elsewhere"), "{all}");
        call.answer("Hi.");
        assert!(!answered(&hub, &event).await.concat().contains("Be "));
    }
}

#[tokio::test]
async fn another_profile_answers_with_its_own_prompt_and_the_sessions_history() {
    let (hub, hook, model) = desk().await;
    save_profile(&hub, "support", "You are support.", &[]).await;
    save_profile(&hub, "manager", "You are the manager.", &[]).await;
    hub.owner.change_settings(&query("default_profile=support")).await.unwrap();
    hub.owner.save_instructions(Document::Routing, &BY_CHAT[BY_CHAT.find("```").unwrap()..]).await.unwrap();
    let first = hook.post(json!({"chat": 7, "text": "late"})).await;
    model.call().await.answer("Sorry.");
    answered(&hub, &first).await;
    let second = hook.post(json!({"chat": 7, "text": "very late", "urgent": true})).await;

    let call = model.call().await;
    assert!(call.asked.system().starts_with("You are the manager.") && call.asked.turns()[1].1 == "Sorry.");
    let session = hub.owner.session(second.session_id.unwrap()).await.unwrap();
    assert_eq!(
        (Some(session.id), &*session.name, &*session.profile),
        (first.session_id, "desk: Customer: late", "manager")
    );
}

#[tokio::test]
async fn people_read_an_answer_as_it_comes_and_from_its_start_however_late() {
    let (hub, hook, model) = desk().await;
    let (mut early, mut guest) = (viewer(&hub).await, hub.socket("guest").await);
    let event = hook.post(saying("7", "Where is my order?")).await;
    let mut call = model.call().await;
    call.say("On ");
    let open = next_stream_frame(&mut early).await;
    assert_has(&open, json!({"frame_type": "open", "sender": "assistant", "thread_id": event.session_id}));
    assert_eq!(next_stream_frame(&mut early).await["text"], "On ");

    let colleague = hub.person("colleague").await;
    let mut late = Socket::open(&hub, "colleague").await;
    late.send(json!({"type": "heartbeat", "token": colleague.token()})).await;
    late.next_of("welcome").await;
    call.answer("its way.");
    let stream = next_stream(&mut late).await;
    assert_eq!((stream.text(), stream.aborted()), ("On its way.", false));
    let stored = hub.owner.history(&query(&format!("thread_id={}", open["thread_id"]))).await.unwrap().messages;
    assert_eq!(stored[1].metadata["stream_id"], open["stream_id"]);
    assert!(guest.drain().await.is_empty());
}

#[tokio::test]
async fn an_answer_is_stored_even_if_its_stream_breaks_a_bound() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "[limits]\nstream_chunks = 2").await;
    let mut viewer = viewer(&hub).await;
    let event = hook.post(saying("7", "Count.")).await;
    model.call().await.answer("one two three four");

    assert!(next_stream(&mut viewer).await.aborted());
    assert_eq!(answered(&hub, &event).await[1], "one two three four");
}

#[tokio::test]
async fn a_person_starts_a_session_and_what_they_write_meanwhile_is_answered_next() {
    let (hub, _, model) = desk().await;
    hub.owner.save_instructions(Document::Reaction, "For events only.").await.unwrap();
    let session = hub.owner.start_session(&query("content=Name a colour.")).await.unwrap();
    let first = model.call().await;
    assert!(!first.asked.body.to_string().contains("For events only."));
    hub.owner.send(Draft::from("And a fruit.").in_thread(session.id)).await.unwrap();
    first.answer("Red.");

    let second = model.call().await;
    let turns = second.asked.turns();
    assert!(turns.len() == 3 && turns[1].1 == "Red." && turns[2].1.ends_with("And a fruit."), "{turns:?}");
    second.answer("Plum.");
    assert_eq!(ended(&hub, session.id).await.status, RunStatus::Done);
    assert_eq!(refusal(hub.owner.start_session(&query("content=Hi&profile=nobody")).await).status, 400);
}

#[tokio::test]
async fn an_image_is_shown_to_a_model_that_sees_and_named_to_one_that_does_not() {
    for (api, sees) in [(Api::OpenAi, true), (Api::Anthropic, true), (Api::OpenAi, false)] {
        let (hub, _, model) = desk_with(api, &format!("vision = {sees}")).await;
        let session = hub.owner.start_session(&query("content=A picture follows.")).await.unwrap();
        model.call().await.answer("Go on.");
        let image = Attachment::from_bytes("shot.png", "pixels").with_content_type("image/png").unwrap();
        let files = vec![image, Attachment::from_bytes("notes.bin", "bytes")];
        hub.owner.send_files(Draft::from("Here.").in_thread(session.id), files).await.unwrap();

        let asked = model.call().await.asked;
        let pixels_in_base64 = "cGl4ZWxz";
        assert_eq!(asked.body.to_string().contains(pixels_in_base64), sees);
        assert_eq!((asked.last().contains("shot.png"), asked.last().contains("notes.bin")), (!sees, true));
    }
}

#[tokio::test]
async fn a_long_session_stays_in_the_window_with_its_framing_and_its_newest_request() {
    let model = Model::answering("Noted.").await;
    let hub = Hub::with(&(model.settings() + "context_tokens = 2000")).await;
    let hook = Hook::new(&hub, "desk", None).await;
    for number in 0..12 {
        answered(&hub, &hook.post(saying("7", &format!("Request {number}: {}", "word ".repeat(150)))).await).await;
    }
    let asked = model.asked().pop().unwrap();
    let shown: String = asked.turns().into_iter().map(|(_, text)| text).chain([asked.system()]).collect();
    assert!(shown.len() < 2000 * BYTES_PER_TOKEN && !shown.contains("Request 1:"));
    assert!(["<envelope>", "Request 10:", "Request 11:"].iter().all(|kept| shown.contains(kept)), "{shown}");
}

#[tokio::test]
async fn a_models_name_reaches_its_server_whole() {
    for api in APIS {
        let model = Model::start().await;
        let hub = Hub::with(&model.table("default", api).replace("scripted-default", "qwen3-max")).await;
        Hook::new(&hub, "desk", None).await.post(json!({"text": "Hello?"})).await;
        let body = model.call().await.asked.body;
        assert_eq!(
            json!([body["model"], body["reasoning_effort"], body["thinking"]]),
            json!(["qwen3-max", null, null])
        );
    }
}
