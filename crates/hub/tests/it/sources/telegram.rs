use super::bot_api::PHOTO;
use super::*;

fn in_group(id: i64, chat: i64, fields: Value) -> Value {
    update(id, ANN, with(json!({"chat": {"id": chat, "type": "group"}}), fields))
}

#[tokio::test]
async fn polling_takes_over_from_a_webhook_and_stores_each_update_once_across_a_crash() {
    let mut desk = Desk::start().await;
    let state = desk.api.state.clone();
    *state.lock().unwrap() = bot_api::State {
        updates: vec![said(70, ANN, "One")],
        has_webhook: true,
        ignores_offsets: true,
        withholds_messages: true,
    };
    desk.bot(json!({"polling": true})).await;
    eventually(async || desk.events().await.pop()).await;
    desk.hub.crash_and_resume().await;

    state.lock().unwrap().updates.push(said(71, ANN, "Two"));
    state.lock().unwrap().ignores_offsets = false;
    eventually(async || state.lock().unwrap().updates.is_empty().then_some(())).await;
    // After a quiet week, the next id may be a lower one.
    state.lock().unwrap().updates.push(said(5, ANN, "Three"));
    let events = eventually(async || Some(desk.events().await).filter(|events| events.len() >= 3)).await;
    desk.dispatched(events[0].id).await;
    assert_eq!(polled(&desk.mind).await, ["User: One", "User: Two", "User: Three"]);
}

#[tokio::test]
async fn a_photo_becomes_a_file_and_one_that_cannot_be_fetched_a_note() {
    let desk = Desk::start().await;
    let bot = desk.bot(json!({})).await;
    desk.send(&bot, &update(1, ANN, json!({"photo": [{"file_id": "photo"}], "caption": "Look"}))).await;
    desk.send(&bot, &update(2, ANN, json!({"document": {"file_id": "huge", "file_name": "a.zip"}}))).await;

    let [photo, document] = &desk.mind.poll().await.unwrap()[..] else { panic!("not two records") };
    assert_eq!((&*photo.files[0].content_type, photo.files[0].size), ("image/jpeg", PHOTO.len() as u64));
    assert!(document.files.is_empty() && document.content.contains("file is too big"), "{document:?}");
}

#[tokio::test]
async fn in_a_group_a_source_can_take_only_mentions() {
    let desk = Desk::start().await;
    let bot = desk.bot(json!({"mentions_only": true})).await;
    assert_eq!(desk.send(&bot, &in_group(1, -5, json!({"text": "Lunch?"}))).await.status, EventStatus::Ignored);
    desk.send(&bot, &in_group(2, -5, json!({"text": "@desk_bot Lunch?"}))).await;
    desk.send(&bot, &said(3, ANN, "Hello")).await;
    assert_eq!(polled(&desk.mind).await, ["User: @desk_bot Lunch?", "User: Hello"]);
}

#[tokio::test]
async fn a_group_keeps_its_session_when_telegram_renumbers_it() {
    let desk = Desk::start().await;
    let bot = desk.bot(json!({})).await;
    let before = desk.send(&bot, &in_group(1, -5, json!({"text": "Before"}))).await;
    desk.send(&bot, &in_group(2, -5, json!({"migrate_to_chat_id": -1005}))).await;
    assert_eq!(desk.send(&bot, &in_group(3, -1005, json!({"text": "After"}))).await.session_id, before.session_id);
}

#[tokio::test]
async fn one_key_joins_two_chats_only_if_no_answer_goes_back() {
    let desk = Desk::start().await;
    desk.hub.owner.save_instructions(Document::Routing, "```route\nsession_key = 'all'\n```").await.unwrap();
    for (name, token) in [("replying", Some(TOKEN)), ("silent", None)] {
        let bot = desk.bot(json!({"name": name, "reply_token": token, "allow_senders": ["*"]})).await;
        let mut sessions = Vec::new();
        for (id, user) in [(1, ANN), (2, BOB), (3, ANN)] {
            sessions.push(desk.send(&bot, &said(id, user, "Hello")).await.session_id.unwrap());
        }
        assert_eq!((sessions[0] == sessions[1], sessions[0] == sessions[2]), (token.is_none(), true), "{name}");
    }
}

#[tokio::test]
async fn a_wrong_token_is_named_as_the_cause_and_shown_nowhere() {
    const WRONG: &str = "99:wrong-token";
    let desk = Desk::start().await;
    let refused = refusal(desk.try_source("telegram", json!({"reply_token": WRONG, "mentions_only": true})).await);
    let bot = desk.bot(json!({"reply_token": WRONG, "polling": true})).await;
    let trial = desk.hub.owner.test_source("telegram").await.unwrap();
    assert!(refused.detail.contains("Unauthorized") && trial.problem.as_ref().unwrap().contains("Unauthorized"));

    let log =
        eventually(async || Some(desk.hub.site.log()).filter(|log| log.contains("polling Telegram failed"))).await;
    let shown =
        format!("{log} {refused:?} {trial:?} {}", desk.hub.request(&desk.hub.owner, "GET /sources").expect(200).await);
    assert!(!shown.contains("wrong-token") && !shown.contains(&bot.secret), "{shown}");
}
