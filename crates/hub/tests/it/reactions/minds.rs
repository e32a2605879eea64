//! Sessions that a mind answers.

use super::*;

#[tokio::test]
async fn two_events_of_one_chat_are_one_conversation_which_a_polling_mind_answers() {
    let (hub, hook, support) = shop().await;
    hub.owner.save_instructions(Document::Reaction, "Be brief.").await.unwrap();
    let first = hook.post(json!({"chat": 7, "text": "Where is my order?", "locale": "unlisted"})).await;
    let second = hook.post(json!({"chat": 7, "text": "Hello?"})).await;
    assert_eq!((first.status, first.session_key.as_deref()), (EventStatus::Routed, Some("chat:7")));
    assert_eq!(second.session_id, first.session_id);

    let [opening, follow_up] = &support.poll().await.unwrap()[..] else { panic!("not two records") };
    assert_eq!(opening.role, Role::System);
    assert_eq!(json!([opening.metadata["source"], opening.metadata["event_id"]]), json!(["synapse_event", first.id]));
    let (framing, later) = (opening.reaction.as_ref().unwrap(), follow_up.reaction.as_ref().unwrap());
    assert_eq!(framing.envelope.as_ref().unwrap().payload, first.payload);
    assert!(later.envelope.is_none() && later.instructions == "Be brief." && !later.notice.is_empty());

    support.reply(Draft::from("On its way.").replying_to(follow_up.id)).await.unwrap();
    assert_eq!(
        transcript(&hub.owner, &first).await,
        ["Customer: Where is my order?", "Customer: Hello?", "On its way."]
    );
    assert_eq!(history(&hub.owner, "q=order").await, ["Customer: Where is my order?"]);
    for hidden in ["", "q=brief", "q=unlisted"] {
        assert_eq!(history(&hub.owner, hidden).await, NOTHING);
    }
    assert_eq!(hub.owner.threads(Paging::default()).await.unwrap().threads[0].id, opening.thread_id);
}

#[tokio::test]
async fn a_session_is_open_to_the_people_and_its_mind_alone() {
    let (hub, hook, support) = shop().await;
    let outsider = hub.mind("outsider").await;
    let event = hook.post(json!({"chat": 7, "text": "private"})).await;
    let session = event.session_id.unwrap();
    hub.owner.send(Draft::from("Offer a refund.").in_thread(session)).await.unwrap();

    assert_eq!(polled(&support).await, ["Customer: private", "Offer a refund."]);
    assert_eq!(support.event(event.id).await.unwrap().payload, event.payload);
    assert_eq!(polled(&outsider).await, NOTHING);
    assert_eq!(history(&outsider, "q=private").await, NOTHING);
    assert_eq!(refusal(outsider.event(event.id).await).status, 404);
    assert_eq!(refusal(outsider.reply(Draft::from("me too").in_thread(session)).await).status, 404);
}

#[tokio::test]
async fn a_connected_mind_gets_the_record_live_and_can_stream_its_answer() {
    let (hub, hook, support) = shop().await;
    let (agent, mut inbox) = hub.joining_as("support", &support).connect().await.unwrap();
    let event = hook.post(json!({"chat": 7, "text": "Hello?"})).await;
    let record = next_chat(&mut inbox).await;
    assert!(record.reaction.is_some() && record.thread_id() == event.session_id, "{record:?}");

    let keep = StreamOptions { keep: true, ..StreamOptions::default() };
    agent.stream_reply_with(["Hi ", "there"], Destination::reply_to(record.msg_id), keep).await.unwrap();
    assert_eq!(transcript(&hub.owner, &event).await, ["Customer: Hello?", "Hi there"]);
}

#[tokio::test]
async fn another_key_another_source_no_key_or_an_idle_session_starts_afresh() {
    let (hub, hook, _) = shop().await;
    let other = Hook::new(&hub, "other shop", None).await;
    for (hook, chat) in
        [(&hook, json!(7)), (&hook, json!(8)), (&other, json!(7)), (&hook, json!(null)), (&hook, json!(null))]
    {
        hook.post(json!({"chat": chat, "text": "hi"})).await;
    }
    hub.owner.change_settings(&query("reaction_session_ttl_minutes=0")).await.unwrap();
    let newest = hook.post(json!({"chat": 7, "text": "hi"})).await;
    hub.owner.change_settings(&query("reaction_session_ttl_minutes=0.5")).await.unwrap();
    assert_eq!(hook.post(json!({"chat": 7, "text": "hi"})).await.session_id, newest.session_id);

    let sessions = hub.owner.sessions(&query("")).await.unwrap().sessions;
    assert_eq!((sessions.len(), Some(sessions[0].id)), (6, newest.session_id));
    assert_eq!(hub.owner.sessions(&query("source=other shop")).await.unwrap().sessions.len(), 1);
}

#[tokio::test]
async fn another_profile_takes_over_a_session_which_keeps_its_name_and_history() {
    let (hub, hook, support) = shop().await;
    let manager = hub.mind("manager").await;
    let first = hook.post(json!({"chat": 7, "text": "late"})).await;
    let before = hub.owner.session(first.session_id.unwrap()).await.unwrap();
    hook.post(json!({"chat": 7, "text": "very late", "urgent": true})).await;
    hook.post(json!({"chat": 7, "text": "well?"})).await;

    let after = hub.owner.session(before.id).await.unwrap();
    assert_eq!((after.name, &*after.profile), (before.name, "manager"));
    let records = manager.poll().await.unwrap();
    assert_eq!(texts(&records), ["very late", "Customer: well?"]);
    assert!(records[0].reaction.as_ref().unwrap().envelope.is_some());
    assert_eq!(transcript(&manager, &first).await.len(), 3);
    assert!(!polled(&support).await.contains(&"very late".into()));
}

#[tokio::test]
async fn a_mind_gets_events_only_where_a_person_named_it() {
    let hub = Hub::start().await;
    let (mind, hook) = (hub.mind("support").await, Hook::new(&hub, "cron", None).await);
    let unanswered = hook.post(json!({"text": "for no one", "profile": "support"})).await;
    assert_eq!(unanswered.profile.as_deref(), Some("assistant"));
    assert_eq!(transcript(&hub.owner, &unanswered).await, ["for no one"]);

    hub.owner.change_settings(&query("default_profile=support")).await.unwrap();
    hook.post(json!({"text": "by default"})).await;
    assert_eq!(polled(&mind).await, ["by default"]);
}
