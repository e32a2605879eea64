//! Against a real model server, whose address is in `SYNAPSE_TEST_MODEL_URL`. See `docs/models.md`.

use super::*;
use std::env;

const PROSE: &str = "Events about one order are one conversation. So are the messages of one chat, and the alerts \
    about one host. Refunds, payments and invoices go to billing. Parcels and delivery go to shipping. Alerts and \
    outages go to oncall.";
const PROFILES: [(&str, &str); 3] =
    [("billing", "Money matters."), ("shipping", "Parcels on their way."), ("oncall", "Servers in trouble.")];

/// Model-labelled: the value that each payload's key is to be made of, and who is to answer.
const LABELLED: &str = include_str!("labelled_events.jsonl");

async fn hub_with_real_model(api: &str) -> (Hub, Hook) {
    let url = env::var("SYNAPSE_TEST_MODEL_URL").expect("set SYNAPSE_TEST_MODEL_URL to a model server's address");
    let model = env::var("SYNAPSE_TEST_MODEL").unwrap_or("default".into());
    let mut site = Site::new(&format!(
        "limits.dispatch_seconds = 80
         [models.default]
         api = '{api}'
         base_url = '{url}'
         model = '{model}'
         api_key_env = 'MODEL_KEY'
         context_tokens = 4096
         max_output_tokens = 200"
    ))
    .await;
    site.variables.push(("MODEL_KEY", env::var("SYNAPSE_TEST_MODEL_KEY").unwrap_or("none".into())));
    let hub = Hub::on(site).await;
    for (name, description) in PROFILES {
        let (prompt, description) = ("Answer in one sentence.".into(), Some(description.into()));
        let profile = NewProfile { model: "default".into(), prompt, description, tools: None };
        hub.owner.save_profile(name, &profile).await.unwrap();
    }
    hub.owner.save_instructions(Document::Routing, PROSE).await.unwrap();
    let hook = Hook::new(&hub, "shop", None).await;
    (hub, hook)
}

async fn converse(api: &str) {
    let (hub, hook) = hub_with_real_model(api).await;
    let (mut viewer, mut sessions, mut expected) = (viewer(&hub).await, Vec::new(), Vec::new());
    for text in ["Please refund my order.", "When will the refund arrive?"] {
        let event = hook.post(json!({"order": {"id": 4711}, "text": text})).await;
        assert_eq!(event.session_key.as_deref(), Some("orderid:4711"), "{:?}", event.reason);
        let stream = next_stream(&mut viewer).await;
        println!("{api}: {text} → {}: {}", event.profile.as_ref().unwrap(), stream.text());
        expected.extend([text.to_owned(), stream.text().trim().into()]);
        assert_eq!(answered(&hub, &event).await, expected);
        sessions.push(event.session_id);
    }
    assert_eq!(sessions[0], sessions[1]);
}

#[tokio::test]
#[ignore = "needs a model server"]
async fn prose_routes_a_conversation_through_the_openai_api() {
    converse("openai").await;
}

#[tokio::test]
#[ignore = "needs a model server"]
async fn prose_routes_a_conversation_through_the_anthropic_api() {
    converse("anthropic").await;
}

/// Prints the accuracy, which is the model's. It fails only if the model could not be asked.
#[tokio::test]
#[ignore = "needs a model server"]
async fn accuracy_of_the_dispatcher() {
    let (mut keys, mut profiles) = (0, 0);
    for line in LABELLED.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        // A test's hub does not live long enough for all of them on a slow model.
        let (hub, _) = hub_with_real_model("openai").await;
        let request = PreviewRequest { source: "shop".into(), payload: case["payload"].clone(), content: None };
        let Preview { session_key, profile, decided_by, reason, .. } =
            hub.owner.preview_routing(&request).await.unwrap();
        assert!(decided_by == DecidedBy::Model || reason.contains("of no use"), "{reason}");
        let value = session_key.as_deref().and_then(|key| Some(key.split_once(':')?.1));
        keys += usize::from(value == case["key"].as_str());
        profiles += usize::from(profile == case["profile"]);
        println!("wanted {} and {}; got {session_key:?} and {profile:?}", case["key"], case["profile"]);
    }
    println!("Of {}, the key was right for {keys}, and the profile for {profiles}.", LABELLED.lines().count());
}
