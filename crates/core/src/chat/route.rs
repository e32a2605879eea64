//! Who gets a message.

use super::{AMONG_AGENTS, Role};
use crate::accounts::{Actor, Member, MemberKind, Roster};
use crate::{Result, ThreadId, Workspace, keywords, name, target};
use std::sync::Arc;

keywords! {
    ThreadKind { Main = "main", Channel = "channel", Session = "session" }
}

#[derive(Clone, Debug)]
pub struct Thread {
    pub id: ThreadId,
    pub kind: ThreadKind,
    pub name: String,
}

keywords! {
    /// The first three are broadcasts, which are stored once however many read them.
    Audience {
        /// From a person: public, and delivered to every mind.
        Minds = "minds",
        /// From an agent: public, and delivered to the people.
        Everyone = "everyone",
        /// From an agent: for the people alone.
        People = "people",
        /// Those whom its target or its thread lists.
        Listed = "listed",
    }
}

impl Audience {
    pub const PUBLIC: [Self; 2] = [Self::Minds, Self::Everyone];

    pub fn is_public(self) -> bool {
        Self::PUBLIC.contains(&self)
    }

    /// Whether the member may read a message for this audience that lists these names.
    pub fn shows(self, member: &Member, listed: &[String]) -> bool {
        !member.is_mind()
            || self.is_public()
            || listed.iter().any(|name| *name == member.name || name == member.account())
    }

    /// The kind of member that a broadcast is delivered to.
    pub fn readers(self) -> Option<MemberKind> {
        match self {
            Self::Minds => Some(MemberKind::Mind),
            Self::Everyone | Self::People => Some(MemberKind::Person),
            Self::Listed => None,
        }
    }

    /// The broadcasts that are delivered to this kind of member.
    pub fn delivered_to(kind: MemberKind) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |audience| audience.readers() == Some(kind))
    }
}

/// Where one message or stream goes.
#[derive(Clone, Debug)]
pub struct Route {
    pub thread: ThreadId,
    pub kind: ThreadKind,
    /// The name of the thread, if it is a channel.
    pub channel: Option<String>,
    pub audience: Audience,
    /// As readers will see it.
    pub target: Option<String>,
    /// The members who get a delivery of their own. Never the sender.
    pub members: Vec<Arc<Member>>,
    /// In the main chat, the addresses that may read it, now or later. In another thread, the names that get it.
    pub addresses: Vec<String>,
    /// The addresses of the target that no member answers to.
    pub unmatched: Vec<String>,
}

impl Route {
    /// In the main chat. Without a target a person speaks to every mind, and anyone else to the people.
    pub fn in_main(workspace: &Workspace, sender: &Actor, target: Option<&str>) -> Result<Self> {
        let broadcast = |audience, target: Option<&str>| Self {
            thread: workspace.main,
            kind: ThreadKind::Main,
            channel: None,
            audience,
            target: target.map(Into::into),
            members: Vec::new(),
            addresses: Vec::new(),
            unmatched: Vec::new(),
        };
        let target = target.map(str::trim).filter(|target| !target.is_empty());
        Ok(match (sender.role(), target) {
            (Role::Human, None) => broadcast(Audience::Minds, None),
            (Role::Human, Some(target)) if target::is_everyone(target) => broadcast(Audience::Minds, Some(name::ALL)),
            (_, Some(target)) if target::is_everyone(target) => broadcast(Audience::Everyone, Some(name::ALL)),
            (Role::Agent | Role::System, _) if target.is_none_or(|to| to.eq_ignore_ascii_case(name::PEOPLE)) => {
                broadcast(Audience::People, Some(name::PEOPLE))
            }
            _ => broadcast(Audience::Listed, None).listing(&workspace.roster, sender, target.unwrap_or_default())?,
        })
    }

    /// In a channel or a session, to the `names` that take part in it.
    pub fn in_thread(thread: &Thread, roster: &Roster, sender: &Actor, mut names: Vec<String>) -> Self {
        names.retain(|name| sender.role() == Role::System || name != sender.account());
        Self {
            thread: thread.id,
            kind: thread.kind,
            channel: (thread.kind == ThreadKind::Channel).then(|| thread.name.clone()),
            audience: Audience::Listed,
            target: None,
            members: names
                .iter()
                .flat_map(|name| roster.named(name).into_iter().chain(roster.live_seats_of(name)))
                .cloned()
                .collect(),
            addresses: names,
            unmatched: Vec::new(),
        }
    }

    fn listing(mut self, roster: &Roster, sender: &Actor, typed: &str) -> Result<Self> {
        let mut spelled = Vec::new();
        for part in target::parts(typed)? {
            let address = roster.holder(part).map_or(part, |member| &member.name);
            spelled.push(address);
            if address.eq_ignore_ascii_case(name::PEOPLE) {
                self.members.extend(roster.of_kind(MemberKind::Person).cloned());
                continue;
            }
            let members = roster.answering_to(address);
            if members.is_empty() {
                self.unmatched.push(address.into());
            }
            self.addresses.push(address.into());
            self.members.extend(members);
        }
        self.members.retain(|member| member.name != sender.name());
        self.members.sort_by_key(|member| member.id);
        self.members.dedup_by_key(|member| member.id);
        self.addresses.extend(self.members.iter().map(|member| member.name.clone()));
        self.addresses.sort();
        self.addresses.dedup();
        let is_as_typed = spelled.iter().copied().eq(typed.split(',').map(str::trim));
        self.target = Some(if is_as_typed { typed.into() } else { spelled.join(", ") });
        Ok(self)
    }

    /// Whether it is mail, which waits in mailboxes.
    pub fn is_directed(&self) -> bool {
        self.kind == ThreadKind::Main
            && self.audience == Audience::Listed
            && self.target.as_deref().is_some_and(target::is_directed)
    }

    /// Whose conversation with the people a message from `sender` is part of.
    pub fn counterpart(&self, sender: &Actor) -> Option<String> {
        let is_listed = self.audience == Audience::Listed;
        match sender.role() {
            _ if self.kind != ThreadKind::Main => None,
            Role::Human => self.target.clone().filter(|_| is_listed),
            _ if is_listed && self.members.iter().all(|member| member.is_mind()) => Some(AMONG_AGENTS.into()),
            Role::Agent => Some(sender.name().into()),
            Role::System => None,
        }
    }

    pub fn is_readable_by(&self, member: &Member) -> bool {
        self.audience.shows(member, &self.addresses)
    }
}
