//! Order, retries and failures, whichever the service.

use super::*;
use synapse_client::reaction::SourcePatch;
use tokio_util::sync::CancellationToken;

#[tokio::test]
async fn a_rate_limit_is_waited_out_and_the_order_kept() {
    let (world, bot) = bot().await;
    let limited = Fate::saying(429, json!({"ok": false, "parameters": {"retry_after": 2}}));
    world.services.will(ANN, [Fate::Taken, limited, Fate::Taken, Fate::status(502)]);
    let record = world.ask(&bot, &update(ANN, "Hello?")).await;
    world.answer(&record, &three_parts()).await;
    world.answer(&record, "done").await;

    assert_eq!(initials(&world.services.texts(ANN, 4).await), "abcd");
    let tries = world.services.received(ANN);
    assert!(tries.len() == 6 && tries[2].at - tries[1].at >= 2 * SECOND - SECOND / 100);
}

#[tokio::test]
async fn a_refusal_fails_at_once_blocks_nothing_and_is_retried_from_its_part() {
    let (world, bot) = bot().await;
    world.services.will(ANN, [Fate::Taken, Fate::status(403)]);
    let record = world.ask(&bot, &update(ANN, "Hello?")).await;
    world.answer(&record, &three_parts()).await;
    world.answer(&record, "done").await;

    let (sent, failed) = (world.item("sent").await, world.item("failed").await);
    assert_eq!(failed.error.as_deref(), Some("Telegram answered HTTP 403: Refused by the test"));
    assert_eq!((failed.parts_sent, failed.parts), (1, 3));
    assert_eq!(refusal(world.hub.owner.retry_outbox_item(sent.id).await).status, 409);
    world.hub.owner.retry_outbox_item(failed.id).await.unwrap();
    world.settled().await;
    assert_eq!(initials(&world.services.texts(ANN, 4).await), "adbc");
    assert_eq!(world.items("status=sent").await.len(), 2);
}

#[tokio::test]
async fn a_server_that_keeps_failing_is_given_up() {
    let world = World::with("[limits]\noutbox_tries = 2").await;
    world.services.will(ANN, vec![Fate::status(500); 3]);
    world.answer(&world.ask(&world.source("telegram", "scout").await, &update(ANN, "Hello?")).await, "Hello").await;
    assert!(world.item("failed").await.error.unwrap().contains("HTTP 500"));
    assert_eq!(world.services.received(ANN).len(), 2);
}

#[tokio::test]
async fn a_slow_chat_or_source_holds_up_no_other() {
    let (world, bot) = bot().await;
    let release = CancellationToken::new();
    world.services.will(ANN, [Fate::Held(release.clone())]);
    let record = world.ask(&bot, &update(ANN, "Hello?")).await;
    world.answer(&record, "First").await;
    world.answer(&record, "Second").await;
    world.answer(&world.ask(&bot, &update(BOB, "Hello?")).await, "For Bob").await;

    assert_eq!(world.services.texts(BOB, 1).await, ["For Bob"]);
    assert_eq!(world.services.texts(ANN, 1).await, ["First"]);
    release.cancel();
    assert_eq!(world.services.texts(ANN, 2).await, ["First", "Second"]);
}

#[tokio::test]
async fn a_wrong_token_shows_nowhere_and_a_corrected_one_serves_the_retry() {
    let (world, bot) = bot().await;
    let set_token = async |token: &str| {
        let patch: SourcePatch = serde_json::from_value(json!({"reply_token": token})).unwrap();
        world.hub.owner.change_source("telegram", &patch).await.unwrap();
    };
    set_token("4242:mistyped").await;
    world.answer(&world.ask(&bot, &update(ANN, "Hello?")).await, "Hello").await;
    let failed = world.item("failed").await;
    assert_eq!(failed.error.as_deref(), Some("Telegram answered HTTP 401: Unauthorized: …"));
    assert!(!world.hub.site.log().contains("mistyped"));

    set_token(TOKEN).await;
    world.hub.owner.retry_outbox_item(failed.id).await.unwrap();
    assert_eq!(world.services.texts(ANN, 1).await, ["Hello"]);
}

#[tokio::test]
async fn a_deleted_answer_goes_no_further_and_a_deleted_source_fails_the_rest() {
    let (world, bot) = bot().await;
    let limited = Fate::saying(429, json!({"ok": false, "parameters": {"retry_after": 3600}}));
    world.services.will(ANN, [limited.clone(), Fate::Taken, limited]);
    let record = world.ask(&bot, &update(ANN, "Hello?")).await;
    let waiting =
        async || eventually(async || world.items("status=pending").await.pop().filter(|it| it.error.is_some())).await;
    let regretted = world.answer(&record, "Regretted").await;
    world.answer(&record, "Kept").await;
    waiting().await;
    world.scout.delete_message(regretted.id).await.unwrap();
    assert_eq!(world.services.texts(ANN, 1).await, ["Kept"]);

    world.answer(&record, "Too late").await;
    let late = waiting().await;
    world.hub.owner.remove_source("telegram").await.unwrap();
    world.hub.owner.retry_outbox_item(late.id).await.unwrap();
    assert!(world.item("failed").await.error.unwrap().contains("source has been deleted"));
}

#[tokio::test]
async fn the_outbox_is_for_the_people_of_its_workspace() {
    let world = World::with("open_registration = true").await;
    world.answer(&world.ask(&world.source("telegram", "scout").await, &update(ANN, "Hello?")).await, "Hello").await;
    let (item, outsider) = (world.item("sent").await, world.hub.register("outsider", None).await);
    assert!(outsider.outbox(&query("")).await.unwrap().items.is_empty());
    assert_eq!(refusal(outsider.outbox_item(item.id).await).status, 404);
    assert_eq!(refusal(outsider.retry_outbox_item(item.id).await).status, 404);
    assert_eq!(refusal(world.scout.outbox(&query("")).await).status, 403);
}
