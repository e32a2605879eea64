//! Outgoing webhooks, and the guard on their addresses.

use super::*;
use synapse_client::work::Declaration;
use synapse_core::DAY;
use synapse_store::{Access, Store, outbox::items};

const ALLOWED: &str = "allow_private_urls = true";

impl World {
    async fn subscribe(&self, path: &str, topics: Option<WebhookTopic>) -> IssuedWebhook {
        let webhook = NewWebhook { url: format!("{}{path}", self.services.url), topics: topics.map(|one| vec![one]) };
        self.hub.owner.create_webhook(&webhook).await.unwrap()
    }

    async fn news(&self, path: &str, count: usize) -> Value {
        self.services.taken(path, count).await.into_iter().map(|received| received.body).collect()
    }
}

#[tokio::test]
async fn a_subscriber_gets_its_topics_in_order_and_a_retry_keeps_its_id() {
    let world = World::with(ALLOWED).await;
    world.subscribe("/chat", Some(WebhookTopic::Messages)).await;
    world.subscribe("/work", Some(WebhookTopic::Tasks)).await;
    world.services.will("/chat", [Fate::status(503)]);
    world.hub.owner.send("First").await.unwrap();
    world.scout.reply("Second").await.unwrap();
    world.scout.declare_task("docs", Declaration { title: "Write".into(), ..Declaration::default() }).await.unwrap();

    let message = |content| json!({"type": "message.created", "data": {"content": content}});
    assert_has(&world.news("/chat", 2).await, json!([message("First"), message("Second")]));
    let declared = json!({"task_id": "docs", "actor": "scout", "kind": "task_declared", "data": {"title": "Write"}});
    assert_has(&world.news("/work", 1).await, json!([{"type": "task.changed", "data": declared}]));
    let ids: Vec<_> = world.services.received("/chat").iter().map(|it| it.headers["webhook-id"].clone()).collect();
    assert!(ids[0] == ids[1] && ids[1] != ids[2]);
}

#[tokio::test]
async fn no_webhook_id_comes_again_after_a_restore() {
    let mut world = World::with(ALLOWED).await;
    world.subscribe("/chat", Some(WebhookTopic::Messages)).await;
    world.hub.site.succeeds("admin backup backup").await;
    world.hub.owner.send("Lost").await.unwrap();
    let lost = world.item("sent").await;

    world.hub.restore().await;
    world.hub.owner.send("New").await.unwrap();
    assert_eq!(world.item("sent").await.id, lost.id);
    let received = world.services.taken("/chat", 2).await;
    assert_ne!(received[0].headers["webhook-id"], received[1].headers["webhook-id"]);
}

#[tokio::test]
async fn a_failed_run_reply_and_event_are_each_told() {
    let (world, bot, model) = bot_with_model(ALLOWED).await;
    world.subscribe("/alarm", Some(WebhookTopic::Failures)).await;
    world.services.will(ANN, [Fate::status(403)]);
    let session = world.dispatch(&bot, &update(ANN, "Hello?")).await.session_id;
    model.call().await.refuse(401, "No key");
    world.news("/alarm", 1).await;
    world.deliver(&bot, &update(ANN, "Anyone?")).await;
    model.call().await.answer("Hello");
    world.news("/alarm", 2).await;
    let to_a_removed_mind = "```route\nprofile = 'scout'\n```";
    world.hub.owner.save_instructions(reaction::Document::Routing, to_a_removed_mind).await.unwrap();
    world.hub.owner.remove_mind(&world.hub.owner.minds().await.unwrap()[0].id).await.unwrap();
    let event = world.deliver(&bot, &update(ANN, "Hello?")).await;

    let expected = json!([
        {"type": "run.failed", "data": {"session_id": session}},
        {"type": "reply.failed", "data": {"session_id": session, "error": "Telegram answered HTTP 403: Refused by the test"}},
        {"type": "event.failed", "data": {"id": event}},
    ]);
    assert_has(&world.news("/alarm", 3).await, expected);
}

#[tokio::test]
async fn of_what_ended_a_month_ago_only_a_failed_reply_is_kept() {
    let world = World::with(ALLOWED).await;
    let record = world.ask(&world.source("telegram", "scout").await, &update(ANN, "Hello?")).await;
    world.subscribe("/chat", Some(WebhookTopic::Messages)).await;
    world.services.will(ANN, [Fate::status(403)]);
    world.services.will("/chat", [Fate::status(410)]);
    world.answer(&record, "Refused").await;
    world.settled().await;
    world.answer(&record, "Taken").await;
    world.settled().await;
    assert_eq!([world.items("status=failed").await.len(), world.items("status=sent").await.len()], [2, 1]);

    // The hub's own first round of tidying is a minute away.
    let (data, url) = (world.hub.site.path("data"), world.hub.site.database.url().map(String::from));
    let store = tokio::task::spawn_blocking(move || Store::open(&data, url.as_deref(), Access::Administer));
    store.await.unwrap().unwrap().write_hub(|db, now| items::forget_old(db, now + 31 * DAY)).await.unwrap();
    let [kept] = &world.items("").await[..] else { panic!("not exactly one item") };
    world.hub.request(&world.hub.owner, &format!("POST /outbox/{}/retry", kept.id)).expect(200).await;
    assert_eq!(world.services.texts(ANN, 2).await, ["Taken", "Refused"]);
}

#[tokio::test]
async fn a_server_that_hangs_on_every_request_holds_up_no_other() {
    let world = World::with(ALLOWED).await;
    world.subscribe("/slow", Some(WebhookTopic::Messages)).await;
    world.subscribe("/quick", Some(WebhookTopic::Messages)).await;
    world.services.will("/slow", vec![Fate::unanswered(); 20]);
    for _ in 0..20 {
        let session = json!({"profile": "scout", "content": "Hello"});
        world.hub.request(&world.hub.owner, "POST /sessions").json(&session).expect(201).await;
    }
    world.news("/quick", 20).await;
    assert_eq!(world.services.taken("/slow", 8).await.len(), 8);
}

#[tokio::test]
async fn a_redirect_is_not_followed_and_a_410_disables_the_webhook() {
    let world = World::with(ALLOWED).await;
    let issued = world.subscribe("/hook?key=hidden", None).await;
    let elsewhere = vec![("location", format!("{}/elsewhere", world.services.url))];
    world.services.will("/hook", [Fate::Refused(307, elsewhere, json!({})), Fate::status(410)]);
    for text in ["Redirected", "Gone"] {
        world.hub.owner.send(text).await.unwrap();
    }
    world.settled().await;
    world.hub.owner.send("Not even queued").await.unwrap();

    let (items, listed) = (world.items("").await, world.hub.owner.webhooks().await.unwrap());
    assert!(items.len() == 2 && items[1].error.as_ref().unwrap().contains("redirects are not followed"));
    assert!(world.services.received("/elsewhere").is_empty() && listed[0].disabled);
    let shown = json!([items, listed]).to_string();
    assert!(!shown.contains("hidden") && !shown.contains(&issued.secret));
    world.hub.owner.remove_webhook(issued.webhook.id).await.unwrap();
    assert_eq!(refusal(world.hub.owner.remove_webhook(issued.webhook.id).await).status, 404);
}

#[tokio::test]
async fn a_loopback_url_is_refused_however_it_is_written() {
    let world = World::start().await;
    for host in ["127.0.0.1", "LOCALHOST", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "user:word@127.0.0.1"] {
        let url = world.services.url.replace("127.0.0.1", host);
        let refused = refusal(world.hub.owner.create_webhook(&NewWebhook { url, topics: None }).await);
        assert!(refused.status == 400 && refused.detail.contains("allow_private_urls"), "{host}: {refused:?}");
    }
    for url in ["", "/hook", "mailto:ann@example.org"] {
        assert_eq!(
            refusal(world.hub.owner.create_webhook(&NewWebhook { url: url.into(), topics: None }).await).status,
            400
        );
    }
}

#[tokio::test]
async fn the_address_is_checked_again_for_each_call() {
    let mut world = World::with(ALLOWED).await;
    for host in ["127.0.0.1", "localhost"] {
        let url = world.services.url.replace("127.0.0.1", host) + "/hook";
        world.hub.owner.create_webhook(&NewWebhook { url, topics: None }).await.unwrap();
    }
    let settings = world.hub.site.path("hub.toml");
    std::fs::write(&settings, std::fs::read_to_string(&settings).unwrap().replace(ALLOWED, "")).unwrap();
    world.hub.crash_and_resume().await;
    world.hub.owner.send("Hello").await.unwrap();

    world.settled().await;
    let failed = world.items("status=failed").await;
    assert!(failed.len() == 2 && failed.iter().all(|item| item.error.as_ref().unwrap().contains("allow_private_urls")));
    assert!(world.services.received("/hook").is_empty());
}
