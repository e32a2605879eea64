use super::*;
use SourceKind::Slack;

fn message(fields: Value) -> Value {
    with(json!({"type": "message", "user": "U1", "channel": "C1", "ts": "1.10", "text": "a &lt; b"}), fields)
}

fn body(fields: Value) -> Value {
    let us = json!([{"user_id": "UBOT", "is_bot": true}]);
    json!({"token": "SECRET", "team_id": "T", "api_app_id": "A", "event": message(fields), "authorizations": us})
}

fn change(now: Value) -> Value {
    let (now, before) = (message(now), message(json!({})));
    let event = json!({"type": "message", "subtype": "message_changed", "channel": "C1", "ts": "9.0"});
    with(body(json!({})), json!({"event": with(event, json!({"message": now, "previous_message": before}))}))
}

#[test]
fn a_conversation_is_a_thread_or_a_direct_chat() {
    let key_of = |fields| key(Slack, &body(fields)).unwrap();
    assert_eq!(key_of(json!({})), "T:C1:1.10");
    assert_eq!(key_of(json!({"ts": "2.0", "thread_ts": "1.10", "subtype": "thread_broadcast"})), "T:C1:1.10");
    assert_eq!(key(Slack, &change(json!({"text": "new"}))).unwrap(), "T:C1:1.10");
    assert_eq!(key_of(json!({"channel": "D1", "channel_type": "im"})), "T:D1");
    assert_eq!(key_of(json!({"channel": "D1", "channel_type": "im", "thread_ts": "0.5"})), "T:D1:0.5");
    assert_eq!(read(Slack, &body(json!({}))).reading.request, "<@U1>: a < b");
}

#[test]
fn a_mention_is_one_delivery_and_its_edit_another() {
    let key_of = |body| service(Slack).parcel(body).key.unwrap();
    let edited = json!({"text": "new", "edited": {"ts": "8.0"}});
    assert_eq!(key_of(body(json!({}))), key_of(body(json!({"type": "app_mention"}))));
    assert_ne!(key_of(body(json!({}))), key_of(change(edited.clone())));
    assert_eq!(key_of(change(edited.clone())), key_of(body(with(edited, json!({"type": "app_mention"})))));
}

#[test]
fn only_what_someone_else_wrote_is_a_request() {
    let ignored = [
        body(json!({"user": "UBOT"})),
        body(json!({"user": null, "subtype": "bot_message", "app_id": "A"})),
        body(json!({"subtype": "channel_join"})),
        body(json!({"subtype": "message_deleted"})),
        change(json!({"user": "UBOT", "text": "new"})),
        change(json!({"attachments": [{"text": "a preview"}]})),
    ];
    ignored.iter().for_each(|body| assert!(read(Slack, body).ignored.is_some(), "{body}"));
    let other_bot = read(Slack, &body(json!({"user": null, "subtype": "bot_message", "bot_id": "B2", "app_id": "A2"})));
    assert_eq!((other_bot.ignored, other_bot.sender.as_deref()), (None, Some("B2")));
}

#[test]
fn an_agent_sees_neither_strangers_nor_slacks_token() {
    let (root, shared) = (json!({"user": "U2", "text": "SECRET"}), json!({"is_share": true, "fallback": "SECRET"}));
    let seen = seen_by_an_agent(Slack, body(json!({"root": root, "attachments": [shared]})));
    assert!(!seen.contains("SECRET") && seen.contains("a < b"), "{seen}");
}

#[test]
fn a_press_comes_as_a_form_and_belongs_to_its_thread() {
    let press = json!({
        "type": "block_actions", "team": {"id": "T"}, "user": {"id": "U1"}, "channel": {"id": "C1"},
        "message": {"ts": "2.0", "thread_ts": "1.10"}, "actions": [{"text": {"text": "Yes"}, "value": "y"}],
    });
    let form = serde_urlencoded::to_string([("payload", press.to_string())]).unwrap();
    let parcel = unpack(Slack, &delivery(&[("content-type", "application/x-www-form-urlencoded")], form));
    let Meaning { reading, sender, .. } = read(Slack, &parcel.payload);
    assert_eq!((reading.session_key.unwrap(), sender.unwrap()), ("T:C1:1.10".into(), "U1".into()));
    assert_eq!(reading.request, "<@U1> pressed the button Yes (y)");
}
