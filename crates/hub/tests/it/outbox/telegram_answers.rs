//! A person who is notified in Telegram answers there.

use super::*;
use synapse_client::chat::{Ask, QuestionStatus};

/// The owner is `ANN` in Telegram.
async fn linked() -> (World, String) {
    let (world, bot) = bot().await;
    let notifier = json!({"kind": "telegram", "source": "telegram", "user_id": ANN});
    world.hub.request(&world.hub.owner, "POST /me/notifiers").json(&notifier).expect(201).await;
    (world, bot)
}

fn reply(user: i64, to: i64, text: &str) -> Value {
    let mut reply = update(user, text);
    reply["message"]["reply_to_message"] = json!({"message_id": to, "from": {"id": 4242, "is_bot": true}});
    reply
}

impl World {
    /// Returns once the question is in Telegram.
    async fn question(&self, content: &str, options: &[&str]) -> MessageId {
        let options = Some(options.iter().map(|&option| option.into()).collect());
        let asked = self.scout.ask(&Ask { content: content.into(), options, ..Ask::default() }).await.unwrap();
        self.settled().await;
        asked.id
    }

    /// Who has answered, and what.
    async fn answer_to(&self, question: MessageId) -> Option<String> {
        let state = self.scout.question(question, Duration::ZERO).await.unwrap();
        assert_eq!(state.status == QuestionStatus::Answered, state.answer.is_some());
        state.answer.map(|answer| format!("{}: {}", answer.sender, answer.content))
    }
}

#[tokio::test]
async fn a_button_answers_the_question_once_and_only_for_its_person() {
    let (world, bot) = linked().await;
    let long_option = "Not today, ".repeat(15) + "thanks";
    let question = world.question(&"Deploy this? ".repeat(400), &["Yes", &long_option]).await;
    let shown = world.services.taken(ANN, 2).await;
    let buttons = &shown[1].body["reply_markup"]["inline_keyboard"];
    assert_has(buttons, json!([[{"text": "Yes"}], [{"text": long_option}]]));
    let (yes, no) = (&buttons[0][0]["callback_data"], &buttons[1][0]["callback_data"]);

    world.dispatch(&bot, &press(BOB, yes)).await;
    assert_eq!(world.answer_to(question).await, None);
    for (count, button, toast) in [(2, no, "Sent: Not today"), (3, yes, "Not sent: the question")] {
        world.services.taken("answerCallbackQuery", count - 1).await;
        assert_eq!(world.dispatch(&bot, &press(ANN, button)).await.status, EventStatus::Ignored);
        let confirmed = world.services.texts("answerCallbackQuery", count).await.pop().unwrap();
        assert!(confirmed.starts_with(toast), "{confirmed}");
    }
    assert_eq!(world.answer_to(question).await, Some(format!("owner: {long_option}")));
}

#[tokio::test]
async fn a_reply_answers_the_question_that_it_is_under_and_is_no_event() {
    let (mut world, bot) = linked().await;
    let (first, second) = (world.question("When?", &[]).await, world.question("Deploy?", &["Yes", "No"]).await);
    world.hub.crash_and_resume().await;

    world.deliver(&bot, &reply(ANN, 2, "Maybe")).await;
    assert!(world.services.texts(ANN, 3).await[2].contains("must be one of"));
    let answer = reply(ANN, 1, "After lunch");
    for update in [&answer, &answer, &reply(ANN, 2, " yes")] {
        assert_eq!(world.dispatch(&bot, update).await.status, EventStatus::Ignored);
    }
    assert_eq!(world.answer_to(first).await.unwrap(), "owner: After lunch");
    assert_eq!(world.answer_to(second).await.unwrap(), "owner: Yes");
    assert_eq!(polled(&world.scout).await, ["After lunch", "Yes"]);
}

#[tokio::test]
async fn a_reply_to_an_agents_message_goes_to_that_agent_and_all_else_is_an_event() {
    let (world, bot) = linked().await;
    world.hub.request(&world.hub.owner, "PATCH /settings").json(&json!({"notify_after_seconds": 0})).expect(200).await;
    let builder = world.hub.mind("builder").await;
    builder.reply("The build is red").await.unwrap();
    world.settled().await;

    world.deliver(&bot, &reply(ANN, 1, "Revert it")).await;
    assert_eq!(polled(&builder).await, ["Revert it"]);
    for other in [update(ANN, "Hello"), reply(ANN, 99, "To an answer"), reply(BOB, 1, "Not mine")] {
        assert_eq!(world.dispatch(&bot, &other).await.status, EventStatus::Routed);
    }
    assert_eq!(polled(&builder).await, NOTHING);
}

#[tokio::test]
async fn a_button_from_before_a_restore_does_not_answer_the_question_that_has_its_id() {
    let (mut world, bot) = linked().await;
    world.hub.site.succeeds("admin backup backup").await;
    let lost = world.question("Run the tests?", &["Allow"]).await;
    let shown = world.services.taken(ANN, 1).await;
    let allow = &shown[0].body["reply_markup"]["inline_keyboard"][0][0]["callback_data"];

    world.hub.restore().await;
    assert_eq!(world.question("Drop the table?", &["Allow"]).await, lost);
    world.dispatch(&bot, &press(ANN, allow)).await;
    assert_eq!(world.services.texts("answerCallbackQuery", 1).await, ["Not sent: the hub no longer has this question"]);
    assert_eq!(world.answer_to(lost).await, None);
}
