use super::*;
use SourceKind::Github;
use synapse_core::sources::github::OWN_MARK;

fn by_member(fields: Value) -> Value {
    with(json!({"user": {"id": 5, "login": "ann"}, "author_association": "MEMBER", "body": "Why?"}), fields)
}

fn by_outsider(fields: Value) -> Value {
    with(json!({"user": {"id": 6}, "author_association": "CONTRIBUTOR", "title": "SECRET", "body": "SECRET"}), fields)
}

/// Caused by the member.
fn event(action: &str, fields: Value) -> Value {
    let repository = json!({"id": 3, "full_name": "acme/shop", "owner": {"id": 4}});
    with(json!({"action": action, "repository": repository, "sender": {"id": 5, "login": "ann"}}), fields)
}

fn thread(id: u32) -> Value {
    by_member(json!({"id": id, "number": 12, "title": "Fix it", "node_id": "N"}))
}

#[test]
fn a_pull_request_is_one_conversation_under_all_its_names() {
    let key_of = |fields| key(Github, &event("created", fields));
    assert_eq!(key_of(json!({"issue": thread(1), "comment": by_member(json!({}))})).unwrap(), "3:12");
    assert_eq!(key_of(json!({"pull_request": thread(2)})).unwrap(), "3:12");
    assert_eq!(key_of(json!({"discussion": thread(3)})).unwrap(), "3:discussion:12");
    assert_eq!(key_of(json!({"starred_at": "now"})), None);
}

#[test]
fn a_line_comment_tells_its_file_and_is_answered_at_the_top_of_its_thread() {
    let comment = by_member(json!({"id": 8, "in_reply_to_id": 7, "path": "a.rs", "line": 40, "html_url": "LINK"}));
    let meaning = read(Github, &event("created", json!({"pull_request": thread(2), "comment": comment})));
    assert_eq!(
        meaning.reading.request,
        "ann commented on pull request acme/shop#12: Fix it\na.rs, line 40\nLINK\n\nWhy?"
    );
    let thread = GithubThread::Review { number: 12, comment: 7 };
    assert_eq!(meaning.reply_to, Some(ReplyTo::Github { repository: "acme/shop".into(), thread }));
}

#[test]
fn a_form_holds_the_same_event_as_json() {
    let payload = event("opened", json!({"issue": thread(1)}));
    let headers = [("content-type", "application/x-www-form-urlencoded"), ("x-github-event", "issues")];
    let form = serde_urlencoded::to_string([("payload", payload.to_string())]).unwrap();
    assert_eq!(unpack(Github, &delivery(&headers, form)).payload, payload);
}

#[test]
fn our_comment_is_an_echo_but_a_quotation_of_it_is_not() {
    let is_ignored =
        |fields| read(Github, &event("created", with(json!({"issue": thread(1)}), fields))).ignored.is_some();
    assert!(is_ignored(json!({"comment": by_member(json!({"body": format!("Done\r\n\r\n{OWN_MARK}")}))})));
    assert!(is_ignored(json!({"review": by_member(json!({"body": null, "state": "commented"}))})));
    assert!(!is_ignored(json!({"comment": by_member(json!({"body": format!("> Done\n> {OWN_MARK}\n\nNo")}))})));
}

#[test]
fn an_outsider_must_be_allowed_but_not_for_a_member_to_label_their_issue() {
    let sender = |action| read(Github, &event(action, json!({"issue": by_outsider(json!({"number": 1}))}))).sender;
    assert_eq!((sender("opened").as_deref(), sender("labeled")), (Some("6"), None));
}

#[test]
fn what_an_outsider_wrote_is_left_out() {
    let theirs = by_outsider(json!({"number": 1, "head": {"ref": "SECRET"}, "labels": [{"name": "bug"}]}));
    let fork_run = json!({"head_repository": {"id": 9}, "display_title": "SECRET", "head_branch": "SECRET"});
    for fields in [
        json!({"pull_request": theirs, "comment": by_member(json!({"diff_hunk": "SECRET"}))}),
        json!({"issue": theirs, "changes": {"title": {"from": "SECRET"}}}),
        json!({"discussion": thread(1), "answer": by_outsider(json!({}))}),
        json!({"forkee": {"description": "SECRET"}}),
        json!({"workflow_run": fork_run}),
    ] {
        let seen = seen_by_an_agent(Github, event("edited", fields));
        assert!(!seen.contains("SECRET"), "{seen}");
    }
    assert!(seen_by_an_agent(Github, event("labeled", json!({"issue": theirs}))).contains("bug"));
    let allowed = by_outsider(json!({"user": {"id": 1}}));
    assert!(seen_by_an_agent(Github, event("opened", json!({"issue": allowed}))).contains("SECRET"));
}
