//! A task to a profile is a request in a session, which a run answers.

use super::*;

#[tokio::test]
async fn a_run_streams_its_answer_and_a_context_continues_its_session() {
    let model = Model::start().await;
    let hub = Hub::with(&model.settings()).await;
    let remote = Remote::new(&hub.owner, "assistant");
    let mut events = remote.stream("SendStreamingMessage", saying("Name a colour")).await;
    let task = events.next().await.unwrap()["result"]["task"].take();
    let mut call = model.call().await;
    call.say("Deep ");
    events.expect(&["WORKING", "=Deep "]).await;
    assert_eq!(remote.error("SendMessage", following(&task, "Too soon")).await, -32602);

    let mut late = remote.stream("SubscribeToTask", json!({"id": task["id"]})).await;
    late.expect(&["WORKING", "=Deep "]).await;
    call.answer("blue");
    let mut rest = String::new();
    while let Some(brief) = events.brief().await {
        rest += brief.trim_start_matches('+');
    }
    assert_eq!(rest, "blueCOMPLETED");

    let (next, ()) = tokio::join!(remote.call("SendMessage", following(&task, "Another")), async {
        let call = model.call().await;
        assert_eq!(call.asked.turns()[1], ("assistant", "Deep blue".into()));
        call.answer("Red");
    });
    assert_eq!([answer(&remote.get(&task).await), answer(&next["task"])], ["Deep blue", "Red"]);
}

#[tokio::test]
async fn cancelling_stops_the_run() {
    let model = Model::start().await;
    let hub = Hub::with(&model.settings()).await;
    let remote = Remote::new(&hub.owner, "assistant");
    let task = remote.give(saying("Count for ever")).await;
    let call = model.call().await;
    assert_eq!(state(&remote.call("CancelTask", json!({"id": task["id"]})).await), "CANCELED");
    call.abandoned().await;
    assert_eq!(state(&remote.get(&task).await), "CANCELED");
}

#[tokio::test]
async fn a_failed_run_fails_the_task_and_only_a_person_learns_why() {
    let model = Model::start().await;
    let hub = Hub::with(&model.settings()).await;
    for (caller, learns) in [(hub.owner.clone(), true), (hub.mind("api").await, false)] {
        let remote = Remote::new(&caller, "assistant");
        let refusing = async { model.call().await.refuse(401, "wrong key") };
        let (sent, ()) = tokio::join!(remote.call("SendMessage", saying("Hello")), refusing);
        assert_eq!(state(&sent["task"]), "FAILED");
        let reason = sent["task"]["status"]["message"]["parts"][0]["text"].as_str().unwrap();
        assert_eq!(reason.contains("401"), learns, "{reason}");
    }
}

#[tokio::test]
async fn a_mind_gets_its_answer_and_no_prompt_no_other_context_and_no_tool_server() {
    let model = Model::answering("Noted").await;
    let hub = Hub::with(&format!("{}\n[tools.files]\ncommand = ['true']", model.settings())).await;
    let api = hub.mind("api").await;
    let secret = Remote::new(&hub.owner, "assistant").call("SendMessage", saying("The code is 4711")).await;
    let own = Remote::new(&api, "assistant").call("SendMessage", following(&secret["task"], "Which code?")).await;
    assert_eq!(answer(&own["task"]), "Noted");
    let asked = model.asked().pop().unwrap();
    assert!(asked.turns().len() == 1 && asked.last().contains("Which code?") && !asked.last().contains("a person"));
    assert_eq!(history(&api, "q=noted").await, NOTHING);

    for (name, tool) in [("plain", "recall"), ("reader", "files")] {
        let profile = json!({"model": "default", "prompt": "Hidden", "description": "Shown", "tools": [tool]});
        hub.owner.save_profile(name, &serde_json::from_value(profile).unwrap()).await.unwrap();
    }
    let card = hub.request(&api, "GET /a2a/plain").expect(200).await;
    assert!(card["description"] == "Shown" && !card.to_string().contains("Hidden"));
    assert_eq!(Remote::new(&api, "reader").error("SendMessage", saying("Read the files")).await, -32600);
    hub.request(&hub.owner, "GET /a2a/reader").expect(200).await;
}
