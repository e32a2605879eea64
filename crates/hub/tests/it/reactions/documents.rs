//! The reaction and routing documents.

use super::*;

#[tokio::test]
async fn a_rule_counts_whatever_its_line_ends_and_the_rest_of_its_fence() {
    let (hub, _hook, _support) = shop().await;
    for content in
        ["```route\rignore = true\r```", "```Route\u{A0}\nignore = true\n```", "~~~ route all\r\nignore = true"]
    {
        let asked = json!({"source": "shop", "payload": {}, "content": content});
        assert_eq!(hub.request(&hub.owner, "POST /routing/preview").json(&asked).expect(200).await["ignored"], true);
    }
}

#[tokio::test]
async fn each_document_counts_its_own_versions_and_a_broken_rule_is_not_saved() {
    let (hub, ..) = shop().await;
    let broken = refusal(hub.owner.save_instructions(Document::Routing, "Prose\n```route\nwhen = 'a =='\n```").await);
    assert_eq!((broken.status, broken.line), (400, Some(3)));
    assert_eq!(hub.owner.save_instructions(Document::Routing, "Prose").await.unwrap().version, 2);

    let unwritten = hub.owner.instructions(Document::Reaction).await.unwrap();
    assert_eq!((unwritten.version, &*unwritten.content), (0, ""));
}

#[tokio::test]
async fn a_preview_tries_saved_or_unsaved_rules_and_changes_nothing() {
    let (hub, ..) = shop().await;
    for (content, expected) in [
        (None, json!(["chat:7", "support", "Customer: hi", "rule"])),
        (Some("No rules.".into()), json!([null, "support", "hi", "built_in"])),
    ] {
        let request = PreviewRequest { source: "shop".into(), payload: json!({"chat": 7, "text": "hi"}), content };
        let preview = hub.owner.preview_routing(&request).await.unwrap();
        assert_eq!(json!([preview.session_key, preview.profile, preview.request, preview.decided_by]), expected);
    }
    assert!(hub.owner.events(&query("")).await.unwrap().events.is_empty());
    assert!(hub.owner.sessions(&query("")).await.unwrap().sessions.is_empty());
}

#[tokio::test]
async fn restoring_makes_a_new_version_of_that_document_alone() {
    let hub = Hub::start().await;
    for (doc, content) in [(Document::Reaction, "one"), (Document::Routing, "apart"), (Document::Reaction, "two")] {
        hub.owner.save_instructions(doc, content).await.unwrap();
    }
    hub.request(&hub.owner, "POST /instructions/reaction/versions/1/restore").expect(200).await;
    assert_eq!(hub.request(&hub.owner, "POST /instructions/routing/versions/2/restore").problem().await.status, 404);

    let versions = async |doc| hub.request(&hub.owner, &format!("GET /instructions/{doc}/versions")).expect(200).await;
    let version = |number: u32, content: &str| json!({"version": number, "content": content, "saved_by": "owner"});
    assert_has(
        &versions("reaction").await,
        json!({"versions": [version(3, "one"), version(2, "two"), version(1, "one")]}),
    );
    assert_has(&versions("routing").await, json!({"versions": [version(1, "apart")]}));
}
