//! `kill -9` at each step from webhook to reply. Every accepted event ends answered, or shown as failed.

use super::*;
use synapse_client::reaction::{Document, RunStatus};

#[tokio::test]
async fn an_event_is_answered_although_the_hub_is_killed_at_every_step() {
    let (mut world, bot, model) = bot_with_model("").await;
    world.hub.owner.save_instructions(Document::Routing, "Parcels go to the assistant.").await.unwrap();
    let limited = Fate::saying(429, json!({"ok": false, "parameters": {"retry_after": 1}}));
    world.services.will(ANN, [limited, Fate::Taken, Fate::unanswered()]);
    let asked = update(ANN, "Where is my parcel?");

    // Stored, and waiting for the dispatcher's model.
    let event = world.deliver(&bot, &asked).await;
    let deciding = model.call().await;
    world.hub.crash_and_resume().await;
    drop(deciding);
    assert_eq!(world.deliver(&bot, &asked).await, event);
    model.call().await.refuse(400, "No decision");

    // Routed, and half answered.
    let mut answering = model.call().await;
    answering.say("Half of an ");
    world.hub.crash_and_resume().await;
    model.call().await.answer(&three_parts());

    // Answered, and waiting for a rate limit to pass.
    eventually(async || world.items("").await.pop().filter(|item| item.error.is_some() || item.parts_sent > 0)).await;
    world.hub.crash_and_resume().await;

    // One part sent, and the second taken by Telegram but not confirmed. Only that one can come twice.
    world.services.taken(ANN, 2).await;
    world.hub.crash_and_resume().await;
    world.item("sent").await;

    world.hub.crash_and_resume().await;
    world.deliver(&bot, &update(ANN, "Thanks")).await;
    model.call().await.refuse(400, "No decision");
    model.call().await.answer("done");
    world.settled().await;
    eventually(async || initials(&world.services.texts(ANN, 1).await).ends_with('d').then_some(())).await;
    assert_eq!(initials(&world.services.texts(ANN, 5).await), "abbcd");
}

#[tokio::test]
async fn a_run_that_is_killed_after_a_tool_call_shows_as_failed_and_its_retry_is_sent() {
    let (mut world, bot, model) = bot_with_model("").await;
    let session = world.dispatch(&bot, &update(ANN, "Remind me")).await.session_id.unwrap();
    model.call().await.use_tool("recall", json!({"in_seconds": 86_400, "note": "Remind her"}));
    let _cut_off = model.call().await;
    world.hub.crash_and_resume().await;

    let last_run = async || world.hub.owner.session(session).await.unwrap().last_run;
    eventually(async || last_run().await.filter(|run| run.status == RunStatus::Failed)).await;
    world.hub.owner.retry_session(session).await.unwrap();
    model.call().await.answer("I will");
    assert_eq!(world.services.texts(ANN, 1).await, ["I will"]);
}

#[tokio::test]
async fn no_event_is_left_unanswered_when_the_hub_is_killed_under_load() {
    const CHATS: i64 = 40;
    let model = Model::answering("Noted").await;
    let mut world = World::with(&model.settings()).await;
    let bot = world.source("telegram", "assistant").await;
    for first in (1..=CHATS).step_by(10) {
        let updates: Vec<_> = (first..first + 10).map(|chat| update(chat, "Hello?")).collect();
        futures_util::future::join_all(updates.iter().map(|update| world.deliver(&bot, update))).await;
        world.services.taken(first, (first % 20 == 1).into()).await;
        world.hub.crash_and_resume().await;
    }
    for chat in 1..=CHATS {
        assert_eq!(world.services.texts(chat, 1).await[0], "Noted");
    }
    world.settled().await;
    assert_eq!(world.items("status=sent").await.len(), CHATS as usize);
}

#[tokio::test]
async fn a_part_that_is_under_way_at_a_shutdown_is_not_sent_again() {
    let (mut world, bot) = bot().await;
    let release = tokio_util::sync::CancellationToken::new();
    world.services.will(ANN, [Fate::Held(release.clone())]);
    world.answer(&world.ask(&bot, &update(ANN, "Hello?")).await, &three_parts()).await;
    world.services.taken(ANN, 1).await;

    let client = world.hub.stranger.clone();
    tokio::join!(world.hub.stop("TERM"), async {
        eventually(async || client.health().await.err()).await;
        release.cancel();
    });
    world.hub.resume().await;
    assert_eq!(initials(&world.services.texts(ANN, 3).await), "abc");
}
