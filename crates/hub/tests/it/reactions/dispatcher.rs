//! Routing by the document's prose, through a model.

use super::*;

const PROSE: &str = "Events about one order are one conversation. Refunds go to billing.

```route
source = 'ruled'
session_key = 'by rule'
```";

/// A hub whose only model is the dispatcher's, with the minds `billing` and `unnamed`.
async fn dispatching(api: Api, more_settings: &str) -> (Hub, Hook, Model) {
    let model = Model::start().await;
    let hub = Hub::with(&(model.table("dispatcher", api) + more_settings)).await;
    hub.mind("billing").await;
    hub.mind("unnamed").await;
    hub.owner.save_instructions(Document::Routing, PROSE).await.unwrap();
    let hook = Hook::new(&hub, "shop", None).await;
    (hub, hook, model)
}

fn picks(key_field: &str, profile: &str) -> String {
    json!({"key_fields": [key_field], "profile": profile, "request_field": "note"}).to_string()
}

/// Posts an event, and plays the model for it.
async fn routed(hook: &Hook, model: &Model, payload: Value, reply: impl FnOnce(Call)) -> Event {
    tokio::join!(hook.post(payload), async { reply(model.call().await) }).0
}

#[tokio::test]
async fn the_model_picks_fields_and_a_profile_and_events_of_two_shapes_meet() {
    for api in APIS {
        let (hub, hook, model) = dispatching(api, "").await;
        hub.owner.save_instructions(Document::Reaction, "Not for the dispatcher.").await.unwrap();
        let refund = json!({"order": {"id": 7}, "note": "Refund me."});
        let first = routed(&hook, &model, refund, |call| call.answer(&picks("order.id", "billing"))).await;
        let parcel = json!({"order_id": "7", "note": "It was sent."});
        let fenced = format!("```json\n{}\n```", picks("order_id", "usual"));
        let second = routed(&hook, &model, parcel, |call| call.answer(&fenced)).await;

        assert_eq!((first.decided_by, first.session_key.as_deref()), (Some(DecidedBy::Model), Some("orderid:7")));
        assert_eq!((second.session_id, second.profile.as_deref()), (first.session_id, Some("billing")));
        assert_eq!(transcript(&hub.owner, &first).await, ["Refund me.", "It was sent."]);
        let asked = model.asked()[0].body.to_string();
        assert!(asked.contains("Refunds go to billing."));
        assert!(["Not for the", "unnamed", "by rule"].iter().all(|hidden| !asked.contains(hidden)), "{asked}");
        assert_eq!(hub.owner.usage(query("days=1")).await.unwrap().days[0].usage.input_tokens, 2 * INPUT_TOKENS);
    }
}

#[tokio::test]
async fn a_failing_model_or_a_pick_off_the_list_leaves_the_built_in_key_and_says_why() {
    let (_hub, hook, model) = dispatching(Api::OpenAi, "").await;
    type Reply = fn(Call);
    let replies: [(Reply, &str); 3] = [
        (|call| call.refuse(500, "out of memory"), "out of memory"),
        (|call| call.answer("I think billing."), "not the JSON"),
        (|call| call.answer(&picks("made.up", "billing")), "not on the list"),
    ];
    for (reply, cause) in replies {
        let event = routed(&hook, &model, saying("own", "Hello?"), reply).await;
        assert_eq!(
            json!([event.status, event.decided_by, event.session_key, event.profile]),
            json!(["routed", "built_in", "own", "assistant"])
        );
        assert!(event.reason.as_ref().unwrap().contains(cause), "{event:?}");
    }
}

#[tokio::test]
async fn a_slow_model_holds_up_no_other_source_and_a_crash_loses_no_event() {
    let (mut hub, hook, model) = dispatching(Api::OpenAi, "[limits]\ndispatch_seconds = 600").await;
    let (ruled, prosaic) = (Hook::new(&hub, "ruled", None).await, Hook::new(&hub, "prosaic", None).await);
    let slow = hook.poster.post_event(&hook.path, &json!({"order": 7})).await.unwrap().event_id;
    let _held = model.call().await;

    assert_eq!(ruled.post(json!({"order": 8})).await.decided_by, Some(DecidedBy::Rule));
    let other = routed(&prosaic, &model, json!({"order": 9}), |call| call.answer(&picks("order", "usual"))).await;
    assert_eq!(other.session_key.as_deref(), Some("order:9"));
    assert_eq!(hub.owner.event(slow).await.unwrap().status, EventStatus::Pending);

    hub.crash_and_resume().await;
    model.call().await.answer(&picks("order", "usual"));
    assert_eq!(hook.dispatched(slow).await.session_key.as_deref(), Some("order:7"));
}

#[tokio::test]
async fn a_silent_model_is_waited_for_until_the_limit() {
    let (hub, hook, _silent) = dispatching(Api::OpenAi, "[limits]\ndispatch_seconds = 0.2").await;
    let event = hook.post(saying("own", "Hello?")).await;
    assert!(event.status == EventStatus::Routed && event.reason.unwrap().contains("dispatch_seconds"));
    assert!(hub.owner.usage(query("days=1")).await.unwrap().days[0].usage.input_tokens > 0);
}

#[tokio::test]
async fn an_option_that_the_server_refuses_is_left_out_from_then_on() {
    let (_hub, hook, model) = dispatching(Api::OpenAi, "").await;
    let play = async {
        model.call().await.refuse(400, "'temperature' does not support 0 with this model");
        model.call().await.refuse(400, "This response_format type is unavailable");
        model.call().await.answer(&picks("order", "usual"));
    };
    assert_eq!(tokio::join!(hook.post(json!({"order": 7})), play).0.decided_by, Some(DecidedBy::Model));
    routed(&hook, &model, json!({"order": 7}), |call| call.answer(&picks("order", "usual"))).await;

    let options = |asked: &Asked| json!([asked.body["temperature"], asked.body["response_format"]["type"]]);
    assert_eq!(
        json!(model.asked().iter().map(options).collect::<Vec<_>>()),
        json!([[0.0, "json_schema"], [null, "json_schema"], [null, null], [null, null]])
    );
}

#[tokio::test]
async fn a_wide_payload_is_cut_to_the_models_window_from_its_deepest_fields() {
    let (_hub, hook, model) = dispatching(Api::OpenAi, "context_tokens = 2000").await;
    let details: Value = (0..100).map(|number| (format!("field{number}"), "word ".repeat(30))).collect();
    let payload = json!({"details": details, "order": 7});
    let event = routed(&hook, &model, payload, |call| call.answer(&picks("order", "usual"))).await;

    assert_eq!(event.session_key.as_deref(), Some("order:7"));
    assert!(model.asked()[0].body["messages"].to_string().len() < 2000 * BYTES_PER_TOKEN);
}
