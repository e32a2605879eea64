//! Who is connected to one workspace.

use super::{Frames, Peer};
use crate::streams::Relays;
use bytes::Bytes;
use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};
use std::collections::BTreeMap;
use std::{sync::Arc, time::Instant};
use synapse_core::bus::{Close, Notice, PresenceEvent, Takeovers};
use synapse_core::chat::{Audience, Route, ThreadKind};
use synapse_core::target::{self, Matcher};
use synapse_core::{NodeId, Workspace, name};

/// With more online than this, presence goes only to those who asked for it.
const CROWD: usize = 256;

type Group = Vec<Arc<Peer>>;

#[derive(Default)]
pub(crate) struct Room {
    pub relays: Relays,
    peers: RwLock<Peers>,
    takeovers: Mutex<HashMap<String, Takeovers>>,
}

#[derive(Default)]
struct Peers {
    by_name: BTreeMap<String, Group>,
    by_address: HashMap<String, Group>,
    people: Group,
    attentive: Group,
    visitors: HashMap<u64, Arc<Peer>>,
    count: usize,
}

impl Peers {
    fn all(&self) -> impl Iterator<Item = &Arc<Peer>> {
        self.by_name.values().flatten()
    }

    fn add(&mut self, peer: &Arc<Peer>) {
        self.by_name.entry(peer.name.clone()).or_default().push(peer.clone());
        for address in &peer.addresses {
            self.by_address.entry(address.clone()).or_default().push(peer.clone());
        }
        self.people.extend(peer.party.actor.is_person().then(|| peer.clone()));
        self.attentive.extend(peer.wants_presence.then(|| peer.clone()));
        self.visitors.extend(peer.is_visitor().then(|| (peer.id, peer.clone())));
        self.count += 1;
    }

    /// Whether it was there.
    fn remove(&mut self, peer: &Peer) -> bool {
        let without = |group: &mut Group| {
            group.retain(|other| other.id != peer.id);
            group.is_empty()
        };
        let Some(named) = self.by_name.get_mut(&peer.name).filter(|named| named.iter().any(|it| it.id == peer.id))
        else {
            return false;
        };
        if without(named) {
            self.by_name.remove(&peer.name);
        }
        for address in &peer.addresses {
            if self.by_address.get_mut(address).is_some_and(without) {
                self.by_address.remove(address);
            }
        }
        without(&mut self.people);
        without(&mut self.attentive);
        self.visitors.remove(&peer.id);
        self.count -= 1;
        true
    }

    fn presence(&self, event: PresenceEvent, peer: &Peer) -> Bytes {
        let (agent, online_agents) = (peer.name.clone(), self.by_name.keys().cloned().collect());
        let sentence = format!("{agent} {}", if event == PresenceEvent::Joined { "joined" } else { "left" });
        Frames::notice(&Notice::PresenceUpdate { event, agent, online_agents }, name::ALL, &sentence, &peer.hub_id)
    }

    fn announce(&self, event: PresenceEvent, peer: &Peer) {
        let told: Vec<_> = if self.count > CROWD { self.attentive.iter().collect() } else { self.all().collect() };
        let mut frame = None;
        for other in told.into_iter().filter(|other| other.id != peer.id && !other.is_visitor()) {
            other.outbox.push(frame.get_or_insert_with(|| self.presence(event, peer)).clone());
        }
    }
}

/// What a newcomer is told of the room.
pub(super) struct Arrival {
    pub connected: usize,
    pub online: Vec<String>,
    pub presence: Option<Bytes>,
}

impl Room {
    /// Takes the peer's name. `queue` runs before anyone hears of it, so what they then send comes after it.
    pub(super) fn enter<T>(&self, peer: &Arc<Peer>, queue: impl FnOnce() -> T) -> Result<(Arrival, T), Close> {
        let mut peers = self.peers.write();
        let holder = peers.by_name.get(&peer.name).map(|named| named[0].clone());
        if let Some(holder) = holder.as_ref().filter(|_| !peer.party.actor.is_person()) {
            if !holder.outbox.is_closed() {
                peer.takes_over.then_some(()).ok_or(Close::NAME_CONFLICT)?;
                self.takeovers.lock().entry(peer.name.clone()).or_default().attempt(Instant::now())?;
                holder.outbox.close(Close::SUPERSEDED);
            }
            peers.remove(holder);
        }
        peers.add(peer);
        let queued = queue();
        if holder.is_none() {
            peers.announce(PresenceEvent::Joined, peer);
        }
        let is_told = peers.count <= CROWD || peer.wants_presence;
        let arrival = Arrival {
            connected: peers.count,
            online: peers.by_name.keys().take_while(|_| is_told).cloned().collect(),
            presence: (is_told && holder.is_none()).then(|| peers.presence(PresenceEvent::Joined, peer)),
        };
        Ok((arrival, queued))
    }

    /// `record` is told whether that was the name's last connection, before the name can be taken again.
    pub(super) fn leave(&self, peer: &Peer, record: impl FnOnce(bool)) {
        let mut peers = self.peers.write();
        let was_last = peers.remove(peer) && !peers.by_name.contains_key(&peer.name);
        record(was_last);
        if was_last {
            peers.announce(PresenceEvent::Left, peer);
        }
    }

    /// The feed's order settles who has a name. A connection here whose arrival is not in it yet comes later.
    pub(super) fn admit_visitor(&self, visitor: &Arc<Peer>) {
        let mut peers = self.peers.write();
        let holder = peers.by_name.get(&visitor.name).map(|named| named[0].clone());
        if let Some(holder) = holder.as_ref().filter(|_| !visitor.party.actor.is_person()) {
            if holder.takes_over && !holder.is_live() {
                return;
            }
            holder.outbox.close(if holder.is_live() { Close::SUPERSEDED } else { Close::NAME_CONFLICT });
            peers.remove(holder);
        }
        peers.add(visitor);
        if holder.is_none() {
            peers.announce(PresenceEvent::Joined, visitor);
        }
    }

    pub fn forget_visitor(&self, id: u64) {
        let visitor = self.peers.read().visitors.get(&id).cloned();
        visitor.into_iter().for_each(|visitor| self.leave(&visitor, |_| {}));
    }

    /// The other node that has this name's connection.
    pub(super) fn node_holding(&self, name: &str) -> Option<NodeId> {
        self.peers.read().by_name.get(name)?[0].elsewhere
    }

    /// Everyone connected whom the route reaches, its sender's connections included.
    pub fn reached_by(&self, workspace: &Workspace, route: &Route) -> Vec<Arc<Peer>> {
        let peers = self.peers.read();
        let mut reached: Group = match route.audience {
            Audience::Minds | Audience::Everyone => return peers.all().cloned().collect(),
            Audience::People => return peers.people.clone(),
            Audience::Listed => Vec::new(),
        };
        for address in &route.addresses {
            if route.kind == ThreadKind::Main && target::is_pattern(address) {
                let matcher = Matcher::new(address);
                let groups = peers.by_address.iter().filter(|(address, _)| matcher.matches(address));
                reached.extend(groups.flat_map(|(_, group)| group).cloned());
                continue;
            }
            // A role or a project counts only in the main chat, and never for a member's name.
            let is_by_name = route.kind != ThreadKind::Main || workspace.roster.holder(address).is_some();
            let group = peers.by_address.get(address).into_iter().flatten();
            let group = group.filter(|peer| !is_by_name || peer.party.name() == address);
            reached.extend(group.filter(|peer| route.kind != ThreadKind::Channel || !peer.is_sidecar()).cloned());
        }
        reached.sort_unstable_by_key(|peer| peer.id);
        reached.dedup_by_key(|peer| peer.id);
        reached
    }

    /// The connections of this party: its own and its sidecars'.
    pub fn peers_of(&self, name: &str) -> Vec<Arc<Peer>> {
        let peers = self.peers.read();
        peers.by_address.get(name).into_iter().flatten().filter(|peer| peer.party.name() == name).cloned().collect()
    }

    pub fn is_listening(&self, name: &str) -> bool {
        !self.peers_of(name).is_empty()
    }

    /// In order of name.
    pub fn everyone(&self) -> Vec<Arc<Peer>> {
        self.peers.read().all().cloned().collect()
    }

    pub fn people(&self) -> Vec<Arc<Peer>> {
        self.peers.read().people.clone()
    }

    pub fn watchers(&self) -> Vec<Arc<Peer>> {
        self.peers.read().people.iter().filter(|peer| peer.watches).cloned().collect()
    }

    pub fn tell_everyone(&self, frame: impl Fn() -> Bytes) {
        let mut written = None;
        self.peers.read().all().for_each(|peer| peer.outbox.push(written.get_or_insert_with(&frame).clone()));
    }

    pub fn tell_watchers(&self, hub_id: &str, notice: impl Fn() -> Notice) {
        let mut frame = None;
        for watcher in self.watchers().iter().filter(|watcher| !watcher.is_visitor()) {
            watcher
                .outbox
                .push(frame.get_or_insert_with(|| Frames::notice(&notice(), name::PEOPLE, "", hub_id)).clone());
        }
    }

    pub fn close_where(&self, reason: impl Fn(&Peer) -> Option<Close>) {
        for peer in self.peers.read().all().filter(|peer| !peer.is_visitor()) {
            reason(peer).into_iter().for_each(|close| peer.outbox.close(close));
        }
    }

    pub fn forget_old_takeovers(&self) {
        self.takeovers.lock().retain(|_, takeovers| takeovers.matters(Instant::now()));
    }
}
