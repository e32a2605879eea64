//! Notices agents that keep answering each other with no person taking part.
//!
//! A message continues the longest chain that has reached its sender. So a flood in one direction is no chain.

use super::{Audience, Role};
use crate::{MessageId, ThreadId, Timestamp};
use foldhash::{HashMap, HashSet};

/// A chain of this many messages is reported.
pub const LONG_CHAIN: u32 = 100;

/// Who sent a message to whom.
#[derive(Clone, Debug)]
pub struct Hop {
    pub id: MessageId,
    pub at: Timestamp,
    pub thread: ThreadId,
    pub role: Role,
    pub sender: String,
    pub audience: Audience,
    /// Empty for a broadcast, and outside the main chat.
    pub addresses: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reached {
    Name(String),
    /// Whoever speaks there next.
    Thread(ThreadId),
}

#[derive(Clone)]
struct Link {
    /// Its first message.
    chain: MessageId,
    length: u32,
    sender: String,
    at: Timestamp,
}

/// The chains of one workspace.
#[derive(Default)]
pub struct Chains {
    links: HashMap<Reached, Link>,
    reported: HashSet<MessageId>,
}

impl Chains {
    /// Takes the next message. The first time that a chain is long, it returns the last two who spoke in it.
    pub fn follow(&mut self, hop: &Hop) -> Option<[String; 2]> {
        let is_open = hop.addresses.is_empty();
        let reached =
            hop.addresses.iter().cloned().map(Reached::Name).chain(is_open.then_some(Reached::Thread(hop.thread)));
        match (hop.role, hop.audience) {
            (Role::System, _) | (_, Audience::People) => {}
            (Role::Human, Audience::Minds) => self.links.clear(),
            (Role::Human, _) => {
                let joined: Vec<MessageId> = reached.filter_map(|place| Some(self.links.get(&place)?.chain)).collect();
                if !joined.is_empty() {
                    self.links.retain(|_, link| !joined.contains(&link.chain));
                }
            }
            (Role::Agent, _) => return self.extend(hop, reached),
        }
        None
    }

    fn extend(&mut self, hop: &Hop, reached: impl Iterator<Item = Reached>) -> Option<[String; 2]> {
        let heard =
            [Some(Reached::Name(hop.sender.clone())), hop.addresses.is_empty().then_some(Reached::Thread(hop.thread))];
        let heard = heard.iter().flatten().filter_map(|place| self.links.get(place));
        let last = heard.filter(|link| link.sender != hop.sender).max_by_key(|link| link.length).cloned();
        let (chain, length) = last.as_ref().map_or((hop.id, 1), |last| (last.chain, last.length + 1));
        for place in reached {
            if self.links.get(&place).is_none_or(|link| link.length <= length) {
                self.links.insert(place, Link { chain, length, sender: hop.sender.clone(), at: hop.at });
            }
        }
        last.filter(|_| length >= LONG_CHAIN && self.reported.insert(chain))
            .map(|last| [last.sender, hop.sender.clone()])
    }

    pub fn forget_before(&mut self, moment: Timestamp) {
        self.links.retain(|_, link| link.at >= moment);
        self.reported.retain(|&chain| self.links.values().any(|link| link.chain == chain));
    }
}
