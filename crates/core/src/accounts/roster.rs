use crate::chat::Role;
use crate::target::{self, Matcher};
use crate::{Error, MemberId, MessageId, Result, Timestamp, TokenId, keywords, name};
use foldhash::HashMap;
use std::sync::Arc;

keywords! {
    MemberKind { Person = "person", Mind = "mind" }
}

/// A person or a mind. A removed member stays on the roster, so that no one else can take its name.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: MemberId,
    pub name: String,
    pub kind: MemberKind,
    pub is_owner: bool,
    pub email: Option<String>,
    /// Of the password or the Mind Key.
    pub secret_hash: String,
    /// Rises with each new secret, which ends everything that the old one opened.
    pub generation: i64,
    /// The further addresses that it last declared on the bus.
    pub roles: Vec<String>,
    /// Broadcasts after this message are delivered to it.
    pub joined_after: MessageId,
    pub created_by: Option<String>,
    pub created_at: Timestamp,
    pub last_seen_at: Option<Timestamp>,
    pub removed: bool,
    /// For a seat, which is a mind in all else. It counts as removed while no window has it.
    pub window: Option<Window>,
}

#[derive(Clone, Debug)]
pub struct Window {
    /// Chosen by the window.
    pub id: String,
    pub mind: MemberId,
    pub mind_name: String,
}

impl Member {
    pub fn is_mind(&self) -> bool {
        self.kind == MemberKind::Mind
    }

    /// The name under which it takes part in threads: for a seat, its mind's.
    pub fn account(&self) -> &str {
        self.window.as_ref().map_or(&self.name, |window| &window.mind_name)
    }
}

#[derive(Clone, Debug)]
pub struct BusToken {
    pub id: TokenId,
    pub secret_hash: String,
    pub created_by: String,
    pub created_at: Timestamp,
    pub last_used_at: Option<Timestamp>,
}

/// Whoever sends or reads a message.
#[derive(Clone, Debug)]
pub enum Actor {
    Member(Arc<Member>),
    /// A name on the bus, signed in with a bus token.
    Guest(Arc<str>),
    /// A model that answers in a session.
    Profile(Arc<str>),
    /// The hub itself, on behalf of the source or task that it names.
    System(Arc<str>),
}

impl Actor {
    pub fn name(&self) -> &str {
        match self {
            Self::Member(member) => &member.name,
            Self::Guest(name) | Self::Profile(name) | Self::System(name) => name,
        }
    }

    pub fn account(&self) -> &str {
        self.member().map_or(self.name(), |member| member.account())
    }

    pub fn role(&self) -> Role {
        match self {
            Self::Member(member) if !member.is_mind() => Role::Human,
            Self::Member(_) | Self::Guest(_) | Self::Profile(_) => Role::Agent,
            Self::System(_) => Role::System,
        }
    }

    pub fn member(&self) -> Option<&Arc<Member>> {
        match self {
            Self::Member(member) => Some(member),
            Self::Guest(_) | Self::Profile(_) | Self::System(_) => None,
        }
    }

    pub fn is_person(&self) -> bool {
        self.role() == Role::Human
    }
}

/// The members of one workspace.
#[derive(Debug, Default)]
pub struct Roster {
    /// In order of id.
    members: Vec<Arc<Member>>,
    by_folded_name: HashMap<String, Arc<Member>>,
    by_address: HashMap<String, Vec<Arc<Member>>>,
    /// By the name of their mind, ended ones too.
    seats: HashMap<String, Vec<Arc<Member>>>,
    mind_count: usize,
}

impl Roster {
    pub fn new(members: Vec<Member>) -> Self {
        let mut members: Vec<_> = members.into_iter().map(Arc::new).collect();
        members.sort_by_key(|member| member.id);
        let by_folded_name = members.iter().map(|member| (name::fold(&member.name).into(), member.clone())).collect();
        let mut roster = Self { members, by_folded_name, ..Self::default() };
        for seat in roster.members.iter().filter(|member| member.window.is_some()) {
            roster.seats.entry(seat.account().into()).or_default().push(seat.clone());
        }
        let mut by_address = HashMap::<String, Vec<_>>::default();
        for member in roster.active() {
            for address in roster.addresses(&member.name, &member.roles) {
                by_address.entry(address).or_default().push(member.clone());
            }
        }
        roster.by_address = by_address;
        roster.mind_count = roster.active().filter(|member| member.is_mind()).count();
        roster
    }

    pub fn active(&self) -> impl Iterator<Item = &Arc<Member>> {
        self.members.iter().filter(|member| !member.removed)
    }

    /// Without the seats.
    pub fn of_kind(&self, kind: MemberKind) -> impl Iterator<Item = &Arc<Member>> {
        self.active().filter(move |member| member.kind == kind && member.window.is_none())
    }

    /// The names of the people, removed ones too.
    pub fn all_people(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter(|member| !member.is_mind()).map(|person| &*person.name)
    }

    /// Ended ones too.
    pub fn seats_of(&self, mind: &str) -> &[Arc<Member>] {
        self.seats.get(mind).map_or(&[], |seats| seats)
    }

    pub fn live_seats_of(&self, mind: &str) -> impl Iterator<Item = &Arc<Member>> {
        self.seats_of(mind).iter().filter(|seat| !seat.removed)
    }

    /// A mind that is no seat.
    pub fn mind_named(&self, name: &str) -> Option<&Arc<Member>> {
        self.named(name).filter(|member| member.is_mind() && member.window.is_none())
    }

    /// How many inboxes a broadcast to the minds goes to.
    pub fn mind_count(&self) -> usize {
        self.mind_count
    }

    /// Removed members too.
    pub fn by_id(&self, id: MemberId) -> Option<&Arc<Member>> {
        self.members.binary_search_by_key(&id, |member| member.id).ok().map(|at| &self.members[at])
    }

    /// For an id that is known to be on the roster.
    pub fn member(&self, id: MemberId) -> Result<&Arc<Member>> {
        self.by_id(id).ok_or_else(|| Error::bug(format_args!("the member {id} is not on the roster")))
    }

    /// The member, unless its secret has been replaced or it was removed since `generation`.
    pub fn current(&self, id: MemberId, generation: i64) -> Option<&Arc<Member>> {
        self.by_id(id).filter(|member| member.generation == generation)
    }

    /// Whoever holds or held this name, in any letter case.
    pub fn holder(&self, name: &str) -> Option<&Arc<Member>> {
        self.by_folded_name.get(&*name::fold(name))
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Member>> {
        self.holder(name).filter(|member| !member.removed)
    }

    /// The addresses that a name answers to: itself first, then its project and roles.
    /// A member's name is that member's alone, whatever others claim. A seat answers to its mind as well, and
    /// both answer for that mind's seats that have ended.
    pub fn addresses(&self, name: &str, roles: &[String]) -> Vec<String> {
        let mut addresses = vec![name.to_owned()];
        let account = self.holder(name).map_or(name, |member| member.account());
        addresses.extend((account != name).then(|| account.to_owned()));
        let ended = self.seats_of(account).iter().filter(|seat| seat.removed && seat.name != name);
        addresses.extend(ended.map(|seat| seat.name.clone()));
        for claimed in name::project(name).into_iter().chain(roles.iter().map(String::as_str)) {
            if self.holder(claimed).is_none() && !name::is_reserved(claimed) && !addresses.iter().any(|a| a == claimed)
            {
                addresses.push(claimed.into());
            }
        }
        addresses
    }

    /// Whether the address is a member's name, past or present, or reaches one.
    pub fn answers_to(&self, address: &str) -> bool {
        self.holder(address).is_some() || !self.answering_to(address).is_empty()
    }

    /// The members that one address of a target reaches.
    pub fn answering_to(&self, address: &str) -> Vec<Arc<Member>> {
        if !target::is_pattern(address) {
            return self.by_address.get(address).cloned().unwrap_or_default();
        }
        let matcher = Matcher::new(address);
        let matching = self.by_address.iter().filter(|(address, _)| matcher.matches(address));
        matching.flat_map(|(_, members)| members.iter().cloned()).collect()
    }
}
