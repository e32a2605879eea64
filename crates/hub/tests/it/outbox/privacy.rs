//! Only the answer to an event leaves the hub.

use super::*;
use synapse_client::chat::Ask;

#[tokio::test]
async fn of_a_minds_messages_only_those_that_answer_an_event_leave() {
    let (world, bot) = bot().await;
    let record = world.ask(&bot, &update(ANN, "Where is my parcel?")).await;
    let (scout, session) = (&world.scout, record.thread_id);
    let in_session = |text: &str| Draft::from(text).in_thread(session);
    assert!(world.hub.owner.session(session).await.unwrap().replies_outward);

    let first = scout.reply(in_session("One moment")).await.unwrap();
    scout.ask(&Ask { content: "May I refund her?".into(), thread_id: Some(session), ..Ask::default() }).await.unwrap();
    scout.reply(Draft::from("For the staff").replying_to(record.id).to("people")).await.unwrap();
    scout.reply(Draft::from("A note to myself").replying_to(first.id)).await.unwrap();
    let aside = world.hub.owner.send(Draft::from("Is she a regular?").replying_to(record.id)).await.unwrap();
    scout.reply(in_session("She is")).await.unwrap();
    world.answer(&aside, "Since May").await;
    world.answer(&record, "In Oslo").await;

    assert_eq!(world.services.texts(ANN, 2).await, ["One moment", "In Oslo"]);
    assert_eq!(world.items("").await.len(), 2);
}

#[tokio::test]
async fn a_mind_cannot_send_one_sessions_words_to_anothers_chat() {
    let (world, bot) = bot().await;
    let (ann, bob) = (world.ask(&bot, &update(ANN, "Hello?")).await, world.ask(&bot, &update(BOB, "Hello?")).await);
    world.scout.reply(Draft::from("Mixed up").replying_to(ann.id).in_thread(bob.thread_id)).await.unwrap();
    assert!(world.items("").await.is_empty());
}

#[tokio::test]
async fn what_a_person_writes_during_a_run_gets_a_run_of_its_own_whose_answer_stays() {
    let (world, bot, model) = bot_with_model("").await;
    let session = world.dispatch(&bot, &update(ANN, "Where is my parcel?")).await.session_id.unwrap();
    let running = model.call().await;
    world.hub.owner.send(Draft::from("Her card was declined").in_thread(session)).await.unwrap();
    world.dispatch(&bot, &update(ANN, "Any news?")).await;
    running.use_tool("recall", json!({"in_seconds": 86_400, "note": "Ask again"}));

    let resumed = model.call().await;
    assert!(!resumed.asked.body.to_string().contains("declined"));
    resumed.answer("First for Ann");
    for (request, answer) in [("declined", "For the staff"), ("Any news?", "Second for Ann")] {
        let call = model.call().await;
        assert!(call.asked.last().contains(request));
        call.answer(answer);
    }
    assert_eq!(world.services.texts(ANN, 2).await, ["First for Ann", "Second for Ann"]);
}

#[tokio::test]
async fn the_answer_to_a_recall_stays() {
    let (world, bot, model) = bot_with_model("").await;
    let session = world.dispatch(&bot, &update(ANN, "Hello?")).await.session_id.unwrap();
    model.call().await.use_tool("recall", json!({"in_seconds": 0, "note": "Think again"}));
    model.call().await.answer("For Ann");
    model.call().await.answer("Thought again");

    let transcript = async || history(&world.hub.owner, &format!("thread_id={session}")).await;
    eventually(async || transcript().await.contains(&"Thought again".into()).then_some(())).await;
    assert_eq!(world.items("").await.len(), 1);
    assert_eq!(world.services.texts(ANN, 1).await, ["For Ann"]);
}

#[tokio::test]
async fn the_answer_to_what_a_group_has_not_seen_is_not_posted_there() {
    let (world, bot) = bot().await;
    let mut asked = update(ANN, "/balance");
    let message = &mut asked["message"];
    message["chat"] = json!({"id": -5, "type": "group"});
    (message["message_id"], message["ephemeral_message_id"]) = (json!(0), json!(1));
    world.answer(&world.ask(&bot, &asked).await, "Overdrawn").await;
    assert!(world.items("").await.is_empty());
}
