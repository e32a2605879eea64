//! What a person has not seen reaches them through ntfy or Web Push.

use super::*;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use synapse_client::chat::Ask;
use synapse_client::notifications::{NewNotifier, NotifierInfo, PushKeys};
use web_push_native::p256::SecretKey;
use web_push_native::p256::ecdsa::{Signature, VerifyingKey, signature::Verifier};

/// The browser of RFC 8291's example.
const BROWSER_PRIVATE: &str = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94";
const BROWSER_PUBLIC: &str = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
const BROWSER_AUTH: &str = "BTBZMqHH6r4Tts7J_aSIgg";

fn bytes(base64: &str) -> Vec<u8> {
    BASE64.decode(base64).unwrap()
}

fn decrypted(body: &[u8]) -> Vec<u8> {
    let auth: [u8; 16] = bytes(BROWSER_AUTH).try_into().unwrap();
    web_push_native::decrypt(body.into(), &SecretKey::from_slice(&bytes(BROWSER_PRIVATE)).unwrap(), &auth.into())
        .unwrap()
}

fn asking(content: &str) -> Ask {
    Ask { content: content.into(), ..Ask::default() }
}

impl World {
    async fn notifying_after(seconds: f64) -> Self {
        let world = Self::with("allow_private_urls = true\npublic_url = 'https://hub.example.org'").await;
        let patch = json!({"notify_after_seconds": seconds});
        world.hub.request(&world.hub.owner, "PATCH /settings").json(&patch).expect(200).await;
        world
    }

    async fn ntfy(&self, person: &Client, topic: &str) -> NotifierInfo {
        person.add_notifier(&NewNotifier::Ntfy { url: format!("{}{topic}", self.services.url) }).await.unwrap()
    }

    fn browser(&self) -> NewNotifier {
        let keys = PushKeys { p256dh: BROWSER_PUBLIC.into(), auth: BROWSER_AUTH.into() };
        NewNotifier::Push { endpoint: format!("{}/push/1", self.services.url), keys }
    }

    /// All that a topic has got, once nothing is left to send.
    async fn published(&self, topic: &str) -> Vec<String> {
        self.settled().await;
        self.services.received(topic).iter().map(|it| String::from_utf8(it.bytes.to_vec()).unwrap()).collect()
    }
}

#[tokio::test]
async fn a_question_is_told_at_once_and_a_message_waits() {
    let world = World::notifying_after(3600.0).await;
    world.ntfy(&world.hub.owner, "/mine").await;
    world.scout.reply("Half done").await.unwrap();
    let question = world.hub.mind("café/日本").await.ask(&asking("Deploy?")).await.unwrap();

    let told = world.services.taken("/mine", 1).await.remove(0);
    let fields: Value = url::form_urlencoded::parse(told.uri.query().unwrap().as_bytes()).collect();
    let link = format!("https://hub.example.org/#/messages/{}", question.id);
    assert_eq!(fields, json!({"title": "café/日本 asks", "priority": "high", "click": link}));
    assert_eq!((&*told.bytes, &*world.items("").await[1].to), (&b"Deploy?"[..], "owner, by ntfy"));
    assert_eq!(world.items("").await[1].status, OutboxStatus::Pending);
}

#[tokio::test]
async fn only_those_who_have_not_read_it_are_told_and_of_a_burst_only_once_even_across_a_crash() {
    let mut world = World::notifying_after(4.0).await;
    let colleague = world.hub.person("colleague").await;
    world.ntfy(&world.hub.owner, "/reader").await;
    world.ntfy(&colleague, "/away").await;
    for text in ["One", "Two", "Three"] {
        world.scout.reply(text).await.unwrap();
    }
    world.hub.owner.mark_read(&ReadRequest::default()).await.unwrap();
    world.hub.crash_and_resume().await;

    assert_eq!(world.published("/away").await, ["Three"]);
    assert_eq!(world.published("/reader").await, NOTHING);
}

#[tokio::test]
async fn one_agents_message_does_not_replace_anothers() {
    let world = World::notifying_after(3600.0).await;
    world.ntfy(&world.hub.owner, "/mine").await;
    world.scout.reply("Half done").await.unwrap();
    let others = world.hub.mind("other").await.reply("Stuck").await.unwrap();
    let newest = world.scout.reply("Done").await.unwrap();

    let waiting: Vec<_> = world.items("status=pending").await.iter().map(|item| item.message_id).collect();
    assert_eq!(waiting, [Some(newest.id), Some(others.id)]);
}

#[tokio::test]
async fn a_person_is_told_only_of_what_is_for_them() {
    let world = World::notifying_after(0.0).await;
    let (colleague, scout) = (world.hub.person("colleague").await, &world.scout);
    world.hub.mind("other").await;
    world.ntfy(&world.hub.owner, "/mine").await;
    let mine = world.hub.owner.send("Status?").await.unwrap();
    colleague.send(Draft::from("Lunch?").to("owner")).await.unwrap();
    for target in ["all", "other", "colleague"] {
        scout.reply(Draft::from("Chatter").to(target)).await.unwrap();
    }
    scout.ask(&Ask { target: Some("colleague".into()), ..asking("Yours?") }).await.unwrap();
    assert!(world.items("").await.is_empty());

    let for_me = [
        Draft::from("Green").replying_to(mine.id),
        Draft::from("Direct").to("owner"),
        Draft::from("Look, @owner").to("all"),
    ];
    for draft in for_me {
        scout.reply(draft).await.unwrap();
        world.settled().await;
    }
    assert_eq!(world.published("/mine").await, ["Green", "Direct", "Look, @owner"]);
}

#[tokio::test]
async fn a_question_that_closes_while_the_server_is_down_is_not_told() {
    let world = World::notifying_after(0.0).await;
    world.ntfy(&world.hub.owner, "/mine").await;
    world.services.will("/mine", vec![Fate::status(503); 10]);
    let question = world.scout.ask(&asking("Deploy?")).await.unwrap();
    world.scout.withdraw_question(question.id).await.unwrap();
    world.settled().await;
    assert!(world.items("").await.is_empty());
}

#[tokio::test]
async fn a_failure_is_told() {
    let world = World::notifying_after(0.0).await;
    world.ntfy(&world.hub.owner, "/mine").await;
    world.services.will(ANN, [Fate::status(403)]);
    world.answer(&world.ask(&world.source("telegram", "scout").await, &update(ANN, "Hello?")).await, "Hello").await;
    assert_eq!(world.published("/mine").await, ["Telegram answered HTTP 403: Refused by the test"]);
}

#[test]
fn the_tests_browser_reads_the_example_of_rfc_8291() {
    let body = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_\
                yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
    assert_eq!(decrypted(&bytes(body)), b"When I grow up, I want to be a watermelon");
}

#[tokio::test]
async fn a_push_is_encrypted_for_the_browser_and_signed_with_a_key_that_lasts() {
    let mut world = World::notifying_after(0.0).await;
    let key = world.hub.request(&world.hub.owner, "GET /push-key").expect(200).await["public_key"].take();
    world.hub.owner.add_notifier(&world.browser()).await.unwrap();
    world.hub.crash_and_resume().await;
    let question = world.scout.ask(&asking(&"\u{1}🙂".repeat(5000))).await.unwrap();

    let push = world.services.taken("/push/1", 1).await.remove(0);
    assert!(push.bytes.len() <= 4096 && push.bytes[16..21] == [0, 0, 16, 0, 65]);
    let expected = json!({"kind": "question", "title": "scout asks", "link": format!("#/messages/{}", question.id)});
    assert_has(&serde_json::from_slice(&decrypted(&push.bytes)).unwrap(), expected);
    assert_eq!(["content-encoding", "ttl", "urgency"].map(|name| &push.headers[name]), ["aes128gcm", "86400", "high"]);

    let proof = push.headers["authorization"].to_str().unwrap().strip_prefix("vapid t=").unwrap();
    let (token, signer) = proof.split_once(", k=").unwrap();
    let (signed, signature) = token.rsplit_once('.').unwrap();
    let signature = Signature::from_slice(&bytes(signature)).unwrap();
    VerifyingKey::from_sec1_bytes(&bytes(signer)).unwrap().verify(signed.as_bytes(), &signature).unwrap();
    let claims: Value = serde_json::from_slice(&bytes(signed.split_once('.').unwrap().1)).unwrap();
    assert_has(&claims, json!({"aud": world.services.url, "sub": "https://hub.example.org"}));
    assert!(key == signer && (1.0..86_400.0).contains(&(claims["exp"].as_f64().unwrap() - Timestamp::now().seconds())));
}

#[tokio::test]
async fn a_dead_subscription_is_removed() {
    let world = World::notifying_after(0.0).await;
    for status in [404, 410] {
        let notifier = world.hub.owner.add_notifier(&world.browser()).await.unwrap();
        world.services.will("/push/1", [Fate::status(status)]);
        let item = world.hub.owner.test_notifier(notifier.id).await.unwrap();
        world.settled().await;
        assert_eq!(world.hub.owner.outbox_item(item.id).await.unwrap().status, OutboxStatus::Failed);
        assert!(world.hub.owner.notifiers().await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn a_notifier_is_one_persons_and_ends_with_them() {
    let world = World::notifying_after(0.0).await;
    let (owner, colleague) = (&world.hub.owner, world.hub.person("colleague").await);
    let mine = world.ntfy(owner, "/secret-topic").await;
    assert_eq!(world.ntfy(owner, "/secret-topic").await.id, mine.id);
    assert_eq!(mine.to, world.services.url);
    assert_eq!(refusal(colleague.test_notifier(mine.id).await).status, 404);
    assert_eq!(refusal(colleague.remove_notifier(mine.id).await).status, 404);
    assert_eq!(refusal(world.scout.notifiers().await).status, 403);

    owner.add_notifier(&world.browser()).await.unwrap();
    colleague.add_notifier(&world.browser()).await.unwrap();
    owner.remove_notifier(mine.id).await.unwrap();
    assert!(owner.notifiers().await.unwrap().is_empty());
    owner.remove_person("colleague").await.unwrap();
    world.scout.ask(&asking("Anyone?")).await.unwrap();
    assert!(world.items("").await.is_empty());
}

#[tokio::test]
async fn a_notifier_that_cannot_work_is_refused_with_the_cause() {
    let world = World::start().await;
    world.source("slack", "scout").await;
    let (url, keys) =
        (format!("{}/topic", world.services.url), json!({"p256dh": BROWSER_PUBLIC, "auth": BROWSER_AUTH}));
    for (notifier, cause) in [
        (json!({"kind": "ntfy", "url": url}), "allow_private_urls"),
        (json!({"kind": "ntfy", "url": "topic"}), "https://"),
        (json!({"kind": "push", "endpoint": url, "expirationTime": null, "keys": keys}), "allow_private_urls"),
        (json!({"kind": "push", "endpoint": url, "keys": {"p256dh": "AAAA", "auth": BROWSER_AUTH}}), "p256dh"),
        (json!({"kind": "telegram", "source": "slack", "user_id": "501"}), "not a Telegram source"),
        (json!({"kind": "telegram", "source": "slack", "user_id": "@ann"}), "an id"),
    ] {
        let refused = world.hub.request(&world.hub.owner, "POST /me/notifiers").json(&notifier).problem().await;
        assert!(refused.status == 400 && refused.detail.contains(cause), "{notifier}: {refused:?}");
    }
}
