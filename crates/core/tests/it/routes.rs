//! Who gets a message, and who may read it.

use proptest::{collection::vec, prelude::*, sample::select};
use std::convert::Infallible;
use synapse_core::accounts::{Actor, Member, MemberKind, Roster};
use synapse_core::chat::*;
use synapse_core::reaction::{Document, Instructions};
use synapse_core::{MemberId, MessageId, Settings, ThreadId, Timestamp, Workspace, WorkspaceId};

const MINDS: [&str; 4] = ["api", "api/2", "web/a", "web/b"];

/// Two people, the minds, and one mind that was removed. `web/a` leads, and also claims a role that is a name.
pub fn workspace() -> Workspace {
    let member = |(id, name): (i64, &str)| Member {
        id: MemberId(id),
        name: name.into(),
        kind: if id < 2 { MemberKind::Person } else { MemberKind::Mind },
        is_owner: id == 0,
        email: None,
        secret_hash: String::new(),
        generation: 0,
        roles: if name == "web/a" { vec!["lead".into(), "api".into()] } else { Vec::new() },
        joined_after: MessageId(0),
        created_by: None,
        created_at: Timestamp(0),
        last_seen_at: None,
        window: None,
        removed: name == "web/gone",
    };
    let names = ["owner", "colleague"].into_iter().chain(MINDS).chain(["web/gone"]);
    let unwritten = |doc| Instructions { doc, version: 0, content: String::new() };
    Workspace {
        id: WorkspaceId(1),
        version: 1,
        main: ThreadId(1),
        settings: Settings::default(),
        roster: Roster::new((0..).zip(names).map(member).collect()),
        bus_tokens: Vec::new(),
        profiles: Vec::new(),
        paused: Default::default(),
        sources: Vec::new(),
        webhooks: Vec::new(),
        notifiers: Vec::new(),
        reaction: unwritten(Document::Reaction),
        routing: unwritten(Document::Routing),
    }
}

fn actor(workspace: &Workspace, name: &str) -> Actor {
    workspace.roster.named(name).cloned().map_or_else(|| Actor::Guest(name.into()), Actor::Member)
}

fn route(sender: &str, target: Option<&str>) -> Route {
    let workspace = workspace();
    Route::in_main(&workspace, &actor(&workspace, sender), target).unwrap()
}

fn recipients(route: &Route) -> Vec<&str> {
    route.members.iter().map(|member| &*member.name).collect()
}

fn entry(sender: &str, route: &Route) -> Entry {
    Entry {
        message: Message::new(route.thread, Role::Agent, sender.into(), "text".into(), Timestamp(0)),
        workspace: WorkspaceId(1),
        thread_kind: route.kind,
        channel: route.channel.clone(),
        audience: route.audience,
        addresses: route.addresses.clone(),
        mentions: Vec::new(),
        counterpart: None,
        extra: String::new(),
    }
}

fn may_read(reader: &Reader, entry: &Entry, takes_part: bool) -> bool {
    reader.may_read(entry, |_| Ok::<_, Infallible>(takes_part)).unwrap()
}

/// The minds that may read what `sender` sends along `route`.
fn readers(sender: &str, route: &Route) -> Vec<&'static str> {
    let roster = workspace().roster;
    let reader = |name| Reader::agent(WorkspaceId(1), name, roster.addresses(name, &roster.named(name).unwrap().roles));
    MINDS.into_iter().filter(|name| may_read(&reader(name), &entry(sender, route), false)).collect()
}

#[test]
fn a_broadcast_depends_on_who_sends_it() {
    for (sender, target, audience, readable_by) in [
        ("owner", None, Audience::Minds, &MINDS[..]),
        ("owner", Some("all"), Audience::Minds, &MINDS),
        ("api", Some("all"), Audience::Everyone, &MINDS),
        ("api", None, Audience::People, &["api"]),
        ("guest", Some("people"), Audience::People, &[]),
    ] {
        let route = route(sender, target);
        assert_eq!(route.audience, audience, "{sender} to {target:?}");
        assert_eq!(readers(sender, &route), readable_by, "{sender} to {target:?}");
        assert!(!route.is_directed());
    }
}

#[test]
fn a_target_reaches_names_projects_roles_and_patterns() {
    for (target, reached) in [
        ("web/b", &["web/b"][..]),
        ("WEB/B", &["web/b"]),
        ("web/b-rx", &["web/b"]),
        ("web", &["web/a", "web/b"]),
        ("lead", &["web/a"]),
        ("*/?", &["api/2", "web/a", "web/b"]),
        ("people, lead, web/a", &["colleague", "web/a"]),
        ("web/gone", &[]),
    ] {
        assert_eq!(recipients(&route("owner", Some(target))), reached, "{target}");
    }
}

#[test]
fn a_members_name_reaches_it_alone_whatever_others_claim_as_project_or_role() {
    let route = route("owner", Some("api"));
    assert_eq!((recipients(&route), readers("owner", &route)), (vec!["api"], vec!["api"]));
}

#[test]
fn mail_for_a_name_that_is_not_a_member_can_be_read_by_it_later() {
    let route = route("api", Some("visitor-rx"));
    assert_eq!((route.target.as_deref(), route.is_directed()), (Some("visitor"), true));
    assert_eq!(route.unmatched, ["visitor"]);
    let visitor = Reader::agent(WorkspaceId(1), "visitor", vec!["visitor".into()]);
    assert!(may_read(&visitor, &entry("api", &route), false));
}

#[test]
fn a_session_is_read_by_those_in_it_and_by_the_people_of_its_workspace() {
    let workspace = workspace();
    let session = Thread { id: ThreadId(2), kind: ThreadKind::Session, name: "order".into() };
    let names = vec!["api".into(), "web/a".into()];
    let route = Route::in_thread(&session, &workspace.roster, &actor(&workspace, "api"), names);
    assert_eq!(recipients(&route), ["web/a"]);

    let (entry, mind) = (entry("api", &route), Reader::agent(WorkspaceId(1), "web/a", vec!["web/a".into()]));
    assert!(may_read(&mind, &entry, true) && !may_read(&mind, &entry, false));
    assert!(may_read(&Reader::person(WorkspaceId(1), "owner"), &entry, false));
    assert!(!may_read(&Reader::person(WorkspaceId(2), "owner"), &entry, true));
}

#[test]
fn a_mention_is_a_whole_name_after_an_at_sign() {
    let roster = workspace().roster;
    for (content, named) in [
        ("@API, and again @api.", &["api"][..]),
        ("ask @api/2 or (@owner)", &["owner", "api/2"]),
        ("请@api看看", &["api"]),
        ("help@api @apiary @web/gone @", &[]),
    ] {
        assert_eq!(mentions(content, &roster).iter().map(|member| &member.name).collect::<Vec<_>>(), named);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn private_mail_is_read_by_its_sender_and_its_recipients_and_no_other_mind(
        sender in select(vec!["owner", "guest", "api", "web/a"]),
        addresses in vec(select(vec!["api", "api/2", "web", "web/*", "lead", "people", "web/b-rx", "x", "?"]), 1..4),
    ) {
        let route = route(sender, Some(&addresses.join(",")));
        let reached = recipients(&route);
        prop_assert!(!reached.contains(&sender));
        let entitled: Vec<_> = MINDS.into_iter().filter(|mind| *mind == sender || reached.contains(mind)).collect();
        prop_assert_eq!(readers(sender, &route), entitled);
    }
}
