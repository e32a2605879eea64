use super::*;

#[tokio::test]
async fn what_a_stranger_sent_is_dispatched_in_order_once_they_are_allowed() {
    let mut desk = Desk::start().await;
    let bot = desk.bot(json!({})).await;
    let first = desk.send(&bot, &said(1, BOB, "One")).await;
    let second = desk.send(&bot, &said(2, BOB, "Two")).await;
    let other = desk.send(&bot, &said(3, 503, "Three")).await;
    assert_eq!((first.status, first.sender.as_deref()), (EventStatus::Held, Some("502")));
    desk.hub.crash_and_resume().await;
    assert_eq!(refusal(desk.mind.event(first.id).await).status, 404);

    desk.hub.owner.approve_event(second.id).await.unwrap();
    desk.dispatched(second.id).await;
    assert_eq!(polled(&desk.mind).await, ["User: One", "User: Two"]);
    assert_eq!(refusal(desk.hub.owner.approve_event(first.id).await).status, 409);
    assert_eq!(desk.dispatched(other.id).await.status, EventStatus::Held);

    let everyone = SourcePatch { allow_senders: Some(vec!["*".into()]), ..SourcePatch::default() };
    desk.hub.owner.change_source("telegram", &everyone).await.unwrap();
    assert_eq!(desk.dispatched(other.id).await.status, EventStatus::Routed);
}

fn answering_a_stranger(id: i64) -> Value {
    update(id, ANN, json!({"text": "Is that so?", "reply_to_message": said(0, BOB, "SECRET")["message"]}))
}

#[tokio::test]
async fn a_person_can_read_a_quoted_stranger_but_neither_a_rule_nor_a_mind_can() {
    let desk = Desk::start().await;
    let rule = "```route\nrequest = 'Quoted: {{ payload.message.reply_to_message.text }}'\n```";
    desk.hub.owner.save_instructions(Document::Routing, rule).await.unwrap();
    let event = desk.send(&desk.bot(json!({})).await, &answering_a_stranger(1)).await;
    assert_eq!(event.payload, answering_a_stranger(1));

    let mail = desk.hub.request(&desk.mind, "GET /chat/poll").expect(200).await;
    let seen = format!("{mail} {:?}", desk.mind.event(event.id).await.unwrap());
    assert!(seen.contains("Quoted: ") && seen.contains("Is that so?") && !seen.contains("SECRET"), "{seen}");
}

#[tokio::test]
async fn no_model_is_shown_a_strangers_words() {
    let model = Model::start().await;
    let desk = Desk::with(&(model.settings() + &model.table("dispatcher", Api::OpenAi))).await;
    desk.hub.owner.save_instructions(Document::Routing, "One chat is one conversation.").await.unwrap();
    let reader = NewProfile { model: "default".into(), tools: Some(vec!["read_events".into()]), ..Default::default() };
    desk.hub.owner.save_profile("assistant", &reader).await.unwrap();
    let bot = desk.bot(json!({"profile": null, "reply_token": null})).await;
    desk.send(&bot, &said(1, BOB, "SECRET")).await;
    desk.delivery(&bot).json(&answering_a_stranger(2)).expect(202).await;

    model.call().await.answer(r#"{"key_fields": []}"#);
    model.call().await.use_tool("read_events", json!({}));
    assert!(model.call().await.asked.last().contains("reply_to_message"));
    for asked in model.asked().iter().map(|asked| asked.body.to_string()) {
        assert!(asked.contains("Is that so?") && !asked.contains("SECRET"), "{asked}");
    }
}

#[tokio::test]
async fn what_was_held_shows_as_failed_when_its_source_is_deleted() {
    let desk = Desk::start().await;
    let held = desk.send(&desk.bot(json!({})).await, &said(1, BOB, "Hello")).await;
    desk.hub.owner.remove_source("telegram").await.unwrap();
    assert_eq!(desk.dispatched(held.id).await.status, EventStatus::Failed);
}
