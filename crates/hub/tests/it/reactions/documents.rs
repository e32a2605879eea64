//! The reaction and routing documents.

use super::*;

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
