use super::*;
use SourceKind::Telegram;

/// From the user 1, in the group -5.
fn message(fields: Value) -> Value {
    let (from, chat) = (json!({"id": 1, "first_name": "Ann"}), json!({"id": -5, "type": "supergroup"}));
    with(json!({"message_id": 7, "date": 1, "from": from, "chat": chat, "text": "hello"}), fields)
}

fn update(fields: Value) -> Value {
    json!({"update_id": 3, "message": message(fields)})
}

fn wordless(fields: Value) -> Meaning {
    let mut update = update(fields);
    update["message"].as_object_mut().unwrap().remove("text");
    read(Telegram, &update)
}

#[test]
fn a_conversation_is_a_chat_or_a_topic() {
    let key_of = |fields| key(Telegram, &update(fields)).unwrap();
    assert_eq!(key_of(json!({"message_thread_id": 4})), "-5");
    assert_eq!(key_of(json!({"message_thread_id": 4, "is_topic_message": true})), "-5:4");
    assert_eq!(key_of(json!({"business_connection_id": "b"})), "business:b:-5");
    assert_eq!(key_of(json!({"guest_query_id": "q"})), "guest:1:-5");
    for kind in ["edited_message", "channel_post", "edited_channel_post"] {
        assert_eq!(key(Telegram, &json!({kind: message(json!({}))})).unwrap(), "-5");
    }
    assert_eq!(key(Telegram, &json!({"inline_query": {"from": {"id": 1}, "query": "x"}})), None);
}

#[test]
fn a_press_is_from_the_person_and_not_from_the_bot_whose_button_it_is() {
    let keyboard = json!({"inline_keyboard": [[{"text": "Refund", "callback_data": "r"}]]});
    let ours = message(json!({"from": {"id": 99}, "reply_markup": keyboard}));
    let press = json!({"id": "c", "from": {"id": 1, "first_name": "Ann"}, "data": "r", "message": ours});
    let meaning = read(Telegram, &json!({"callback_query": press}));
    assert_eq!((meaning.ignored, meaning.sender.as_deref()), (None, Some("1")));
    assert_eq!(meaning.reading.request, "Ann pressed the button Refund (r)\n\nUnder: hello");
    assert!(matches!(meaning.reply_to, Some(ReplyTo::Telegram { chat: -5, callback: Some(_), .. })));
}

#[test]
fn who_posts_as_a_chat_is_that_chat() {
    let anonymous = update(json!({"from": {"id": 1_087_968_824}, "sender_chat": {"id": -8}}));
    assert_eq!(read(Telegram, &anonymous).sender.unwrap(), "-8");
}

#[test]
fn echoes_and_service_messages_are_ignored_but_unknown_content_is_not() {
    assert!(read(Telegram, &update(json!({"from": {"id": 99}}))).ignored.is_some());
    assert!(read(Telegram, &update(json!({"sender_business_bot": {"id": 99}}))).ignored.is_some());
    for field in
        ["new_chat_members", "pinned_message", "forum_topic_closed", "group_chat_created", "community_chat_added"]
    {
        assert!(wordless(json!({field: {}})).ignored.is_some(), "{field}");
    }
    assert_eq!(wordless(json!({"hologram": {}})).ignored, None);
}

#[test]
fn a_photo_is_its_largest_size_and_its_caption() {
    let sizes = json!([{"file_id": "big", "width": 900}, {"file_id": "small", "width": 90}]);
    let meaning = wordless(json!({"photo": sizes, "caption": "Broken?"}));
    assert_eq!((&*meaning.media.unwrap().id, &*meaning.reading.request), ("big", "Ann: [photo] Broken?"));
}

#[test]
fn a_group_message_is_for_us_if_it_names_or_answers_the_bot() {
    let is_for_us = |fields| read(Telegram, &update(fields)).audience == Audience::Us;
    let ours = message(json!({"message_id": 4, "from": {"id": 99}}));
    assert!(is_for_us(json!({"text": "😀 @desk_BOT, hi"})) && is_for_us(json!({"text": "/help@Desk_bot"})));
    assert!(is_for_us(json!({"reply_to_message": ours})));
    assert!(is_for_us(json!({"direct_messages_topic": {"topic_id": 1}})));
    assert!(!is_for_us(json!({"text": "@desk_bot2 hi"})) && !is_for_us(json!({})));
    assert!(!is_for_us(json!({"reply_to_message": ours, "message_thread_id": 4, "is_topic_message": true})));
}

#[test]
fn a_strangers_words_are_left_out_wherever_they_are_quoted() {
    let by = |id: i64| message(json!({"from": {"id": id, "first_name": "SECRET"}, "text": "SECRET"}));
    let (origin, quote) = (json!({"sender_user": {"id": 2}}), json!({"text": "SECRET"}));
    for fields in [
        json!({"reply_to_message": by(2), "quote": quote}),
        json!({"external_reply": {"origin": origin, "poll": {"question": "SECRET"}}, "quote": quote}),
        json!({"forward_origin": origin, "text": "SECRET", "document": {"file_id": "f", "file_name": "SECRET"}}),
    ] {
        let seen = seen_by_an_agent(Telegram, update(fields));
        assert!(!seen.contains("SECRET") && seen.contains("Ann: "), "{seen}");
    }
    for trusted in [1, 99] {
        let seen = seen_by_an_agent(Telegram, update(json!({"reply_to_message": by(trusted)})));
        assert!(seen.ends_with("In reply to: SECRET"), "{seen}");
    }
}
