//! A task to a mind is a message, which its reply answers.

use super::*;
use futures_util::stream;
use tokio::sync::mpsc;

#[tokio::test]
async fn a_task_outlasts_a_crash_and_only_its_minds_reply_to_its_caller_completes_it() {
    let mut hub = Hub::start().await;
    let (api, web) = (hub.mind("api").await, hub.mind("web").await);
    let (remote, params) = (Remote::new(&web, "api"), saying("Which port?"));
    let task = remote.give(params.clone()).await;
    assert_eq!(state(&task), "SUBMITTED");
    hub.crash_and_resume().await;
    assert_eq!(remote.give(params).await, task);
    assert_eq!(polled(&api).await, ["Which port?"]);

    let reply = |text: &str| Draft::from(text).replying_to(request_of(&task));
    hub.owner.send(reply("Not that one")).await.unwrap();
    api.reply(reply("For your eyes only").to("people")).await.unwrap();
    assert_eq!(state(&remote.get(&task).await), "WORKING");

    api.reply_files(reply("8876"), vec![Attachment::from_bytes("hub.toml", "listen")]).await.unwrap();
    let done = remote.get(&task).await;
    assert_eq!((state(&done), answer(&done)), ("COMPLETED", &json!("8876")));
    assert_eq!(done["artifacts"][0]["parts"][1]["filename"], "hub.toml");
    assert_eq!(remote.error("CancelTask", json!({"id": task["id"]})).await, -32002);

    remote.give(following(&task, "And the host?")).await;
    assert_eq!(api.poll().await.unwrap()[0].quoted_content.as_deref(), Some("8876"));
}

#[tokio::test]
async fn a_send_waits_for_the_answer_of_any_of_the_minds_windows() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    api.take_seat("left", &Default::default()).await.unwrap();
    let (window, remote, mut params) = (api.in_window("left"), Remote::new(&hub.owner, "api"), saying(""));
    params["message"]["parts"] = json!([{"text": "Sum"}, {"data": [1, 2]}, {"raw": "aGk=", "filename": "hi.txt"}]);
    let (sent, ()) = tokio::join!(remote.call("SendMessage", params), async {
        let request = eventually(async || window.poll().await.unwrap().pop()).await;
        assert_eq!((&*request.content, request.files[0].size), ("Sum\n\n```json\n[1,2]\n```", 2));
        window.reply(Draft::from("3").replying_to(request.id)).await.unwrap();
    });
    assert_eq!(answer(&sent["task"]), "3");
}

#[tokio::test]
async fn a_stream_answers_piece_by_piece_and_one_that_breaks_off_does_not() {
    let hub = Hub::start().await;
    let (writer, _inbox) = hub.joining_as("api", &hub.mind("api").await).connect().await.unwrap();
    let remote = Remote::new(&hub.owner, "api");
    let task = remote.give(saying("Explain")).await;
    let mut events = remote.stream("SubscribeToTask", json!({"id": task["id"]})).await;
    events.expect(&["SUBMITTED"]).await;
    let write = || {
        let (chunks, mut read) = mpsc::unbounded_channel::<&str>();
        let text = stream::poll_fn(move |context| read.poll_recv(context));
        (chunks, writer.stream_reply(text, Destination::reply_to(request_of(&task))))
    };

    let (chunks, writing) = write();
    chunks.send("Er").unwrap();
    tokio::select! { _ = writing => panic!("it ended"), () = events.expect(&["WORKING", "=Er"]) => {} }

    let (chunks, writing) = write();
    let (written, ()) = tokio::join!(writing, async {
        chunks.send("It ").unwrap();
        events.expect(&["=It "]).await;
        chunks.send("works").unwrap();
        events.expect(&["+works"]).await;
        drop(chunks);
    });
    written.unwrap();
    events.expect(&["+", "COMPLETED"]).await;
    assert_eq!(events.next().await, None);
    assert_eq!(answer(&remote.get(&task).await), "It works");

    // With the task answered, a stream is transient again.
    writer.stream_reply(["More"], Destination::reply_to(request_of(&task))).await.unwrap();
    assert_eq!(history(&hub.owner, "").await, ["Explain", "It works"]);
}

#[tokio::test]
async fn a_stream_that_is_too_long_to_keep_leaves_its_task_open() {
    let hub = Hub::with("[limits]\ncontent_bytes = 100").await;
    let (writer, _inbox) = hub.joining_as("api", &hub.mind("api").await).connect().await.unwrap();
    let remote = Remote::new(&hub.owner, "api");
    let task = remote.give(saying("Explain")).await;
    _ = writer.stream_reply(["x".repeat(101)], Destination::reply_to(request_of(&task))).await;
    writer.stream_reply(["In short"], Destination::reply_to(request_of(&task))).await.unwrap();

    let done = eventually(async || Some(remote.get(&task).await).filter(|task| state(task) == "COMPLETED")).await;
    assert_eq!(answer(&done), "In short");
    assert_eq!(history(&hub.owner, "").await, ["Explain", "In short"]);
}

#[tokio::test]
async fn cancelling_tells_the_mind_and_is_final() {
    let hub = Hub::start().await;
    let (api, remote) = (hub.mind("api").await, Remote::new(&hub.owner, "api"));
    let mut events = remote.stream("SendStreamingMessage", saying("Rewrite it all")).await;
    let task = events.next().await.unwrap()["result"]["task"].take();
    for _ in 0..2 {
        assert_eq!(state(&remote.call("CancelTask", json!({"id": task["id"]})).await), "CANCELED");
    }
    events.expect(&["CANCELED"]).await;

    let quoted: Vec<_> = api.poll().await.unwrap().iter().map(|message| message.reply_to_id).collect();
    assert_eq!(quoted, [None, Some(request_of(&task))]);
    api.reply(Draft::from("Done anyway").replying_to(request_of(&task))).await.unwrap();
    assert_eq!(state(&remote.get(&task).await), "CANCELED");
}

#[tokio::test]
async fn a_task_is_its_callers_alone() {
    let hub = Hub::start().await;
    let (api, web, ops) = (hub.mind("api").await, hub.mind("web").await, hub.mind("ops").await);
    let task = Remote::new(&web, "api").give(saying("Private")).await;
    for (caller, agent) in [(&ops, "api"), (&api, "api"), (&hub.owner, "api"), (&web, "ops")] {
        for method in ["GetTask", "CancelTask", "SubscribeToTask"] {
            assert_eq!(Remote::new(caller, agent).error(method, json!({"id": task["id"]})).await, -32001);
        }
    }
    Remote::new(&ops, "api").give(following(&task, "Go on")).await;
    assert_eq!(api.poll().await.unwrap()[1].reply_to_id, None);
}

#[tokio::test]
async fn removing_the_agent_fails_its_task_and_removing_the_caller_ends_its_stream() {
    let hub = Hub::start().await;
    let (api, web) = (hub.owner.create_mind("api").await.unwrap(), hub.owner.create_mind("web").await.unwrap());
    let mut kept = Remote::new(&hub.owner, "api").stream("SendStreamingMessage", saying("One")).await;
    let mut lost =
        Remote::new(&hub.owner.with_token(web.key), "api").stream("SendStreamingMessage", saying("Two")).await;
    lost.expect(&["SUBMITTED"]).await;
    hub.owner.remove_mind(&web.id).await.unwrap();
    assert_eq!(lost.next().await.unwrap()["error"]["code"], -32600);
    assert_eq!(lost.next().await, None);

    hub.owner.remove_mind(&api.id).await.unwrap();
    kept.expect(&["SUBMITTED", "FAILED"]).await;
}
