//! Each service gets its answer in the place that asked, and its refusals are understood.

use super::*;
use synapse_client::reaction::RunStatus;

fn slack_message(ts: &str) -> Value {
    let event =
        json!({"type": "message", "channel": "C1", "channel_type": "channel", "user": "U1", "ts": ts, "text": "Hi"});
    json!({"type": "event_callback", "team_id": "T1", "event_id": ts, "event": event})
}

fn github_comment(thread: &str, number: u64) -> Value {
    let writing = |id: u64| {
        json!({
            "id": id, "node_id": format!("N{id}"), "number": number, "body": "Why?", "user": {"id": 1},
            "author_association": "OWNER",
        })
    };
    let repository = json!({"id": 9, "full_name": "acme/shop"});
    json!({"action": "created", "repository": repository, "sender": {"id": 1}, thread: writing(70), "comment": writing(71)})
}

fn review_comment(first_of_thread: u64) -> Value {
    let mut comment = github_comment("pull_request", 12);
    comment["comment"]["in_reply_to_id"] = first_of_thread.into();
    comment
}

impl World {
    /// What the session shows, once its newest run has ended.
    async fn outcome(&self, session: ThreadId) -> RunStatus {
        let owner = &self.hub.owner;
        eventually(async || owner.runs(session, Paging::default()).await.unwrap().runs[0].ended_at).await;
        owner.session(session).await.unwrap().last_run.unwrap().status
    }
}

#[tokio::test]
async fn events_share_a_run_only_if_they_are_answered_in_the_same_place() {
    let (world, bot, model) = bot_with_model("").await;
    let (slack, github) = (world.source("slack", "assistant").await, world.source("github", "assistant").await);
    let in_thread = |ts: &str| {
        let mut message = slack_message(ts);
        message["event"]["thread_ts"] = "1.1".into();
        message
    };
    let item = json!({"type": "message", "channel": "C1", "ts": "1.1"});
    let event = json!({"type": "reaction_added", "user": "U1", "reaction": "eyes", "item": item});
    let reaction = json!({"type": "event_callback", "team_id": "T1", "event_id": "R1", "event": event});

    for (source, [first, second, third], answers) in [
        (&bot, ["One", "Two", "Three"].map(|text| update(ANN, text)), &["Both"][..]),
        (&slack, [slack_message("1.1"), in_thread("1.2"), reaction], &["Second", "Stays"]),
        (&github, [1, 2, 3].map(review_comment), &["Second", "Third"]),
    ] {
        let session = world.dispatch(source, &first).await.session_id.unwrap();
        let running = model.call().await;
        for waiting in [second, third] {
            assert_eq!(world.dispatch(source, &waiting).await.session_id, Some(session));
        }
        running.answer("First");
        for answer in answers {
            model.call().await.answer(answer);
        }
        assert_eq!(world.outcome(session).await, RunStatus::Done);
    }
    assert_eq!(world.services.texts(ANN, 2).await, ["First", "Both"]);
    assert_eq!(world.services.texts("C1", 2).await, ["First", "Second"]);
    for (thread, answer) in [(1, "First"), (2, "Second"), (3, "Third")] {
        let sent = world.services.taken(&*format!("/repos/acme/shop/pulls/12/comments/{thread}/replies"), 1).await;
        assert!(sent[0].body["body"].as_str().unwrap().starts_with(answer));
    }
}

#[tokio::test]
async fn a_failed_answer_is_shown_and_retried_after_a_run_from_inside() {
    let (world, bot, model) = bot_with_model("").await;
    let (owner, session) = (&world.hub.owner, world.dispatch(&bot, &update(ANN, "Hello?")).await.session_id.unwrap());
    model.call().await.refuse(400, "no");
    owner.send(Draft::from("Try again").in_thread(session)).await.unwrap();
    model.call().await.answer("For the staff");
    assert_eq!(world.outcome(session).await, RunStatus::Failed);

    owner.retry_session(session).await.unwrap();
    let call = model.call().await;
    assert!(call.asked.last().contains("Hello?"));
    call.answer("For Ann");
    assert_eq!(world.services.texts(ANN, 1).await, ["For Ann"]);
    assert_eq!(world.outcome(session).await, RunStatus::Done);
    assert_eq!(refusal(owner.retry_session(session).await).status, 409);
}

#[tokio::test]
async fn only_a_run_for_the_same_place_makes_up_for_a_failed_answer() {
    let (world, _, model) = bot_with_model("").await;
    let github = world.source("github", "assistant").await;
    let session = world.dispatch(&github, &review_comment(1)).await.session_id.unwrap();
    model.call().await.refuse(400, "no");
    for (thread, outcome) in [(2, RunStatus::Failed), (1, RunStatus::Done)] {
        let mut comment = review_comment(thread);
        comment["comment"]["id"] = (80 + thread).into();
        world.dispatch(&github, &comment).await;
        model.call().await.answer("Because");
        assert_eq!(world.outcome(session).await, outcome);
    }
}

#[tokio::test]
async fn telegram_gets_the_answer_in_the_topic_and_under_the_message_that_asked() {
    let (world, bot) = bot().await;
    let mut asked = update(ANN, "Hello?");
    let message = &mut asked["message"];
    message["chat"] = json!({"id": -1001234567890_i64, "type": "supergroup", "is_forum": true});
    (message["is_topic_message"], message["message_thread_id"]) = (json!(true), json!(7));
    let answer = world.answer(&world.ask(&bot, &asked).await, "**Hello** <you>").await;

    let item = world.item("sent").await;
    assert_eq!((&*item.to, item.message_id), ("Telegram chat -1001234567890, topic 7", Some(answer.id)));
    let expected = json!({
        "text": "Hello <you>", "entities": [{"type": "bold", "offset": 0, "length": 5}], "message_thread_id": 7,
        "reply_parameters": {"message_id": asked["message"]["message_id"]},
    });
    assert_has(&world.services.received(-1001234567890_i64)[0].body, expected);
}

#[tokio::test]
async fn telegram_is_shown_typing_during_a_run_and_told_of_a_pressed_button() {
    let (world, bot, model) = bot_with_model("").await;
    world.deliver(&bot, &press(ANN, &json!("refund"))).await;
    let call = model.call().await;
    assert_has(&world.services.taken("answerCallbackQuery", 1).await[0].body, json!({"callback_query_id": "press-1"}));
    assert_has(&world.services.taken("sendChatAction", 1).await[0].body, json!({"chat_id": ANN, "action": "typing"}));
    call.answer("Refunded");
    assert_eq!(world.services.texts(ANN, 1).await, ["Refunded"]);
}

#[tokio::test]
async fn slack_gets_the_answer_in_the_thread_with_no_mention() {
    let world = World::start().await;
    let record = world.ask(&world.source("slack", "scout").await, &slack_message("1700000000.000100")).await;
    world.answer(&record, &format!("**Look** <!channel>\n\n{}", "<&> ".repeat(600))).await;

    assert_eq!(world.item("sent").await.parts, 3);
    let parts = world.services.taken("C1", 3).await;
    parts
        .iter()
        .for_each(|part| assert_has(&part.body, json!({"thread_ts": "1700000000.000100", "unfurl_links": false})));
    assert!(parts[0].body["text"].as_str().unwrap().starts_with("*Look* &lt;!channel&gt;"));
}

#[tokio::test]
async fn slacks_errors_count_although_their_status_is_200() {
    let world = World::start().await;
    let record = world.ask(&world.source("slack", "scout").await, &slack_message("1.1")).await;
    let error = |name: &str| Fate::saying(200, json!({"ok": false, "error": name}));
    let limited = Fate::Refused(429, vec![("retry-after", "2".into())], json!({"ok": false, "error": "ratelimited"}));
    world.services.will("C1", [error("not_in_channel"), error("internal_error"), limited]);
    world.answer(&record, "First").await;
    world.answer(&record, "Second").await;

    assert_eq!(world.services.texts("C1", 1).await, ["Second"]);
    assert!(world.item("failed").await.error.unwrap().contains("not_in_channel"));
    let tries = world.services.received("C1");
    assert!(tries[3].at - tries[2].at >= 2 * SECOND - SECOND / 100);
}

#[tokio::test]
async fn github_gets_the_answer_in_each_kind_of_thread_and_its_echo_is_ignored() {
    let world = World::start().await;
    let github = world.source("github", "scout").await;
    for thread in ["issue", "pull_request", "discussion"] {
        world.answer(&world.ask(&github, &github_comment(thread, thread.len() as u64)).await, "Because").await;
    }
    let on_the_issue = world.services.taken("/repos/acme/shop/issues/5/comments", 1).await.remove(0);
    let on_the_line = world.services.taken("/repos/acme/shop/pulls/12/comments/71/replies", 1).await.remove(0);
    let comment = &on_the_issue.body["body"];
    assert!(comment.as_str().unwrap().starts_with("Because\n") && on_the_line.body["body"] == *comment);
    assert!(on_the_line.at - on_the_issue.at >= SECOND - SECOND / 100);
    let in_the_discussion = &world.services.taken("/graphql", 1).await[0].body["variables"]["input"];
    assert_eq!(*in_the_discussion, json!({"discussionId": "N70", "replyToId": "N71", "body": comment}));

    let mut echo = github_comment("issue", 5);
    echo["comment"]["body"] = comment.clone();
    assert_eq!(world.dispatch(&github, &echo).await.status, EventStatus::Ignored);
}

#[tokio::test]
async fn githubs_403_is_waited_out_on_every_issue_if_it_is_a_rate_limit_and_else_is_final() {
    let world = World::start().await;
    let github = world.source("github", "scout").await;
    let (first, second) = ("/repos/acme/shop/issues/1/comments", "/repos/acme/shop/issues/2/comments");
    let reset = (Timestamp::now().seconds() as i64 + 4).to_string();
    let spent = vec![("x-ratelimit-remaining", "0".into()), ("x-ratelimit-reset", reset.clone())];
    world.services.will(first, [Fate::Refused(403, spent, json!({"message": "API rate limit exceeded"}))]);
    world.services.will(second, [Fate::saying(403, json!({"message": "Issue is locked"}))]);
    world
        .services
        .will("/graphql", [Fate::saying(200, json!({"errors": [{"message": "Could not resolve to a node"}]}))]);
    for (thread, number) in [("issue", 1), ("issue", 2), ("discussion", 3)] {
        world.answer(&world.ask(&github, &github_comment(thread, number)).await, "Because").await;
    }

    world.settled().await;
    let [discussion, locked, limited] = &world.items("").await[..] else { panic!("not three items") };
    assert_eq!(limited.status, OutboxStatus::Sent);
    assert_eq!(locked.error.as_deref(), Some("GitHub answered HTTP 403: Issue is locked"));
    assert!(locked.ended_at.unwrap().seconds() >= reset.parse::<f64>().unwrap());
    assert!(discussion.error.as_ref().unwrap().contains("Could not resolve"));
}

#[tokio::test]
async fn a_redirect_is_followed_only_if_it_keeps_the_comment() {
    let world = World::start().await;
    let record = world.ask(&world.source("github", "scout").await, &github_comment("issue", 1)).await;
    let moved = |status| Fate::Refused(status, vec![("location", "/repos/acme/renamed".into())], json!({}));
    world.services.will("/repos/acme/shop/issues/1/comments", [moved(301), moved(307)]);
    world.answer(&record, "First").await;
    world.answer(&record, "Second").await;

    world.item("sent").await;
    assert!(world.item("failed").await.error.unwrap().contains("HTTP 301"));
    assert_eq!(world.services.received("/repos/acme/renamed").len(), 1);
}

#[tokio::test]
async fn each_user_who_writes_to_a_telegram_channel_is_answered_in_their_own_topic() {
    let (world, bot) = bot().await;
    for user in [ANN, BOB] {
        let mut asked = update(user, "Hello?");
        asked["message"]["chat"] = json!({"id": -207, "type": "supergroup", "is_direct_messages": true});
        asked["message"]["direct_messages_topic"] = json!({"topic_id": user});
        world.answer(&world.ask(&bot, &asked).await, "Hello").await;
        world.settled().await;
        let sent = world.services.received(-207).pop().unwrap().body;
        assert_eq!(json!([sent["direct_messages_topic_id"], sent["message_thread_id"]]), json!([user, null]));
        assert_eq!(world.item("sent").await.to, format!("Telegram chat -207, topic {user}"));
    }
}

#[tokio::test]
async fn telegram_gets_an_answers_files_after_its_text_and_one_that_is_refused_fails_alone() {
    let (world, bot) = bot().await;
    let mut asked = update(ANN, "The reports?");
    asked["message"]["chat"] = json!({"id": -5, "type": "group"});
    let record = world.ask(&bot, &asked).await;
    world.services.will(-5, [Fate::Taken, Fate::status(400), Fate::status(502)]);
    let files = [("may.csv", "5"), ("отчёт.csv", "6"), ("empty.csv", "")];
    let files = files.map(|(name, text)| Attachment::from_bytes(name, text)).into();
    world.scout.reply_files(Draft::from("Here").replying_to(record.id), files).await.unwrap();

    world.settled().await;
    let [text, document] = &world.services.taken(-5, 2).await[..] else { panic!("not two messages") };
    assert_eq!(text.body["text"], "Here\n\nThe file empty.csv could not be sent here.");
    let quote = json!({"message_id": asked["message"]["message_id"]});
    assert_has(&document.body, json!({"document": {"name": "отчёт.csv", "text": "6"}, "reply_parameters": quote}));
    let [empty, refused] = &world.items("status=failed").await[..] else { panic!("not two failures") };
    assert_eq!(empty.error.as_deref(), Some("Telegram takes no empty file"));
    assert_eq!(refused.to, "Telegram chat -5 (the file may.csv)");

    world.hub.owner.retry_outbox_item(refused.id).await.unwrap();
    assert_eq!(world.services.taken(-5, 3).await[2].body["document"], json!({"name": "may.csv", "text": "5"}));
}

#[tokio::test]
async fn an_answer_of_only_a_file_is_sent_to_telegram_and_elsewhere_is_named_and_shown_as_failed() {
    let world = World::start().await;
    let asked =
        [("telegram", update(ANN, "Hi")), ("slack", slack_message("1.1")), ("github", github_comment("issue", 1))];
    for (kind, payload) in asked {
        let record = world.ask(&world.source(kind, "scout").await, &payload).await;
        let files = vec![Attachment::from_bytes("a.log", "ok")];
        world.scout.reply_files(Draft::from("").replying_to(record.id), files).await.unwrap();
        world.settled().await;
    }

    let note = "The file `a.log` could not be sent here.";
    let [document] = &world.services.received(ANN)[..] else { panic!("not one message") };
    assert_eq!(document.body["document"]["text"], "ok");
    assert_eq!(world.services.texts("C1", 1).await, [note]);
    let comment = world.services.received("/repos/acme/shop/issues/1/comments").remove(0).body;
    assert!(comment["body"].as_str().unwrap().starts_with(note));
    let [github, slack] = &world.items("status=failed").await[..] else { panic!("not two failures") };
    assert!(github.error.as_ref().unwrap().contains("GitHub") && slack.error.as_ref().unwrap().contains("Slack"));
}

#[tokio::test]
async fn githubs_422_shows_its_cause_and_is_waited_out_if_comments_came_too_quickly() {
    let world = World::start().await;
    let record = world.ask(&world.source("github", "scout").await, &github_comment("issue", 1)).await;
    let invalid = |why| Fate::saying(422, json!({"message": "Validation Failed", "errors": [{"message": why}]}));
    let fates = [invalid("Commenting is disabled"), invalid("was submitted too quickly")];
    world.services.will("/repos/acme/shop/issues/1/comments", fates);
    world.answer(&record, "First").await;
    world.answer(&record, "Second").await;

    assert!(world.item("failed").await.error.unwrap().ends_with("Commenting is disabled"));
    let waiting = eventually(async || world.items("status=pending").await.pop().filter(|it| it.error.is_some())).await;
    assert!(waiting.next_try_at.unwrap() >= waiting.created_at + 60 * SECOND);
}
