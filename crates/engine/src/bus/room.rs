//! Who is connected to one workspace.

use super::{Frames, Seat};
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

type Group = Vec<Arc<Seat>>;

#[derive(Default)]
pub(crate) struct Room {
    pub relays: Relays,
    seats: RwLock<Seats>,
    takeovers: Mutex<HashMap<String, Takeovers>>,
}

#[derive(Default)]
struct Seats {
    by_name: BTreeMap<String, Group>,
    by_address: HashMap<String, Group>,
    people: Group,
    attentive: Group,
    visitors: HashMap<u64, Arc<Seat>>,
    count: usize,
}

impl Seats {
    fn all(&self) -> impl Iterator<Item = &Arc<Seat>> {
        self.by_name.values().flatten()
    }

    fn add(&mut self, seat: &Arc<Seat>) {
        self.by_name.entry(seat.name.clone()).or_default().push(seat.clone());
        for address in &seat.addresses {
            self.by_address.entry(address.clone()).or_default().push(seat.clone());
        }
        self.people.extend(seat.party.actor.is_person().then(|| seat.clone()));
        self.attentive.extend(seat.wants_presence.then(|| seat.clone()));
        self.visitors.extend(seat.is_visitor().then(|| (seat.id, seat.clone())));
        self.count += 1;
    }

    /// Whether it was there.
    fn remove(&mut self, seat: &Seat) -> bool {
        let without = |group: &mut Group| {
            group.retain(|other| other.id != seat.id);
            group.is_empty()
        };
        let Some(named) = self.by_name.get_mut(&seat.name).filter(|named| named.iter().any(|it| it.id == seat.id))
        else {
            return false;
        };
        if without(named) {
            self.by_name.remove(&seat.name);
        }
        for address in &seat.addresses {
            if self.by_address.get_mut(address).is_some_and(without) {
                self.by_address.remove(address);
            }
        }
        without(&mut self.people);
        without(&mut self.attentive);
        self.visitors.remove(&seat.id);
        self.count -= 1;
        true
    }

    fn presence(&self, event: PresenceEvent, seat: &Seat) -> Bytes {
        let (agent, online_agents) = (seat.name.clone(), self.by_name.keys().cloned().collect());
        let sentence = format!("{agent} {}", if event == PresenceEvent::Joined { "joined" } else { "left" });
        Frames::notice(&Notice::PresenceUpdate { event, agent, online_agents }, name::ALL, &sentence, &seat.hub_id)
    }

    fn announce(&self, event: PresenceEvent, seat: &Seat) {
        let told: Vec<_> = if self.count > CROWD { self.attentive.iter().collect() } else { self.all().collect() };
        let mut frame = None;
        for other in told.into_iter().filter(|other| other.id != seat.id && !other.is_visitor()) {
            other.outbox.push(frame.get_or_insert_with(|| self.presence(event, seat)).clone());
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
    /// Takes the seat's name. `queue` runs before anyone hears of it, so what they then send comes after it.
    pub(super) fn enter<T>(&self, seat: &Arc<Seat>, queue: impl FnOnce() -> T) -> Result<(Arrival, T), Close> {
        let mut seats = self.seats.write();
        let holder = seats.by_name.get(&seat.name).map(|named| named[0].clone());
        if let Some(holder) = holder.as_ref().filter(|_| !seat.party.actor.is_person()) {
            if !holder.outbox.is_closed() {
                seat.takes_over.then_some(()).ok_or(Close::NAME_CONFLICT)?;
                self.takeovers.lock().entry(seat.name.clone()).or_default().attempt(Instant::now())?;
                holder.outbox.close(Close::SUPERSEDED);
            }
            seats.remove(holder);
        }
        seats.add(seat);
        let queued = queue();
        if holder.is_none() {
            seats.announce(PresenceEvent::Joined, seat);
        }
        let is_told = seats.count <= CROWD || seat.wants_presence;
        let arrival = Arrival {
            connected: seats.count,
            online: seats.by_name.keys().take_while(|_| is_told).cloned().collect(),
            presence: (is_told && holder.is_none()).then(|| seats.presence(PresenceEvent::Joined, seat)),
        };
        Ok((arrival, queued))
    }

    /// `record` is told whether that was the name's last connection, before the name can be taken again.
    pub(super) fn leave(&self, seat: &Seat, record: impl FnOnce(bool)) {
        let mut seats = self.seats.write();
        let was_last = seats.remove(seat) && !seats.by_name.contains_key(&seat.name);
        record(was_last);
        if was_last {
            seats.announce(PresenceEvent::Left, seat);
        }
    }

    /// The feed's order settles who has a name. A connection here whose arrival is not in it yet comes later.
    pub(super) fn admit_visitor(&self, visitor: &Arc<Seat>) {
        let mut seats = self.seats.write();
        let holder = seats.by_name.get(&visitor.name).map(|named| named[0].clone());
        if let Some(holder) = holder.as_ref().filter(|_| !visitor.party.actor.is_person()) {
            if holder.takes_over && !holder.is_live() {
                return;
            }
            holder.outbox.close(if holder.is_live() { Close::SUPERSEDED } else { Close::NAME_CONFLICT });
            seats.remove(holder);
        }
        seats.add(visitor);
        if holder.is_none() {
            seats.announce(PresenceEvent::Joined, visitor);
        }
    }

    pub fn forget_visitor(&self, id: u64) {
        let visitor = self.seats.read().visitors.get(&id).cloned();
        visitor.into_iter().for_each(|visitor| self.leave(&visitor, |_| {}));
    }

    /// The other node that has this name's connection.
    pub(super) fn node_holding(&self, name: &str) -> Option<NodeId> {
        self.seats.read().by_name.get(name)?[0].elsewhere
    }

    pub fn has_own_seats(&self) -> bool {
        let seats = self.seats.read();
        seats.count > seats.visitors.len()
    }

    /// Everyone connected whom the route reaches, its sender's connections included.
    pub fn reached_by(&self, workspace: &Workspace, route: &Route) -> Vec<Arc<Seat>> {
        let seats = self.seats.read();
        let mut reached: Group = match route.audience {
            Audience::Minds | Audience::Everyone => return seats.all().cloned().collect(),
            Audience::People => return seats.people.clone(),
            Audience::Listed => Vec::new(),
        };
        for address in &route.addresses {
            if route.kind == ThreadKind::Main && target::is_pattern(address) {
                let matcher = Matcher::new(address);
                let groups = seats.by_address.iter().filter(|(address, _)| matcher.matches(address));
                reached.extend(groups.flat_map(|(_, group)| group).cloned());
                continue;
            }
            // A role or a project counts only in the main chat, and never for a member's name.
            let is_by_name = route.kind != ThreadKind::Main || workspace.roster.holder(address).is_some();
            let group = seats.by_address.get(address).into_iter().flatten();
            let group = group.filter(|seat| !is_by_name || seat.party.name() == address);
            reached.extend(group.filter(|seat| route.kind != ThreadKind::Channel || !seat.is_sidecar()).cloned());
        }
        reached.sort_unstable_by_key(|seat| seat.id);
        reached.dedup_by_key(|seat| seat.id);
        reached
    }

    /// The connections of this party: its own and its sidecars'.
    pub fn seats_of(&self, name: &str) -> Vec<Arc<Seat>> {
        let seats = self.seats.read();
        seats.by_address.get(name).into_iter().flatten().filter(|seat| seat.party.name() == name).cloned().collect()
    }

    pub fn is_listening(&self, name: &str) -> bool {
        !self.seats_of(name).is_empty()
    }

    /// In order of name.
    pub fn everyone(&self) -> Vec<Arc<Seat>> {
        self.seats.read().all().cloned().collect()
    }

    pub fn people(&self) -> Vec<Arc<Seat>> {
        self.seats.read().people.clone()
    }

    pub fn watchers(&self) -> Vec<Arc<Seat>> {
        self.seats.read().people.iter().filter(|seat| seat.watches).cloned().collect()
    }

    pub fn tell_everyone(&self, frame: impl Fn() -> Bytes) {
        let mut written = None;
        self.seats.read().all().for_each(|seat| seat.outbox.push(written.get_or_insert_with(&frame).clone()));
    }

    pub fn tell_watchers(&self, hub_id: &str, notice: impl Fn() -> Notice) {
        let mut frame = None;
        for watcher in self.watchers().iter().filter(|watcher| !watcher.is_visitor()) {
            watcher
                .outbox
                .push(frame.get_or_insert_with(|| Frames::notice(&notice(), name::PEOPLE, "", hub_id)).clone());
        }
    }

    pub fn close_where(&self, reason: impl Fn(&Seat) -> Option<Close>) {
        for seat in self.seats.read().all().filter(|seat| !seat.is_visitor()) {
            reason(seat).into_iter().for_each(|close| seat.outbox.close(close));
        }
    }

    pub fn forget_old_takeovers(&self) {
        self.takeovers.lock().retain(|_, takeovers| takeovers.matters(Instant::now()));
    }
}
