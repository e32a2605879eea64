//! Wakes waiting polls, and lets an empty one be answered from memory.

use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use synapse_core::accounts::Member;
use synapse_core::chat::{Audience, Liveness};
use synapse_core::{MemberId, Timestamp};
use tokio::sync::Notify;

#[derive(Default)]
struct Ringer {
    count: AtomicU64,
    rung: Notify,
}

impl Ringer {
    fn ring(&self) {
        self.count.fetch_add(1, SeqCst);
        self.rung.notify_waiters();
    }
}

/// One mind's polling.
#[derive(Default)]
pub(crate) struct Bell {
    own: Ringer,
    all: Arc<Ringer>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    seen_at: Option<Timestamp>,
    seen_elsewhere_at: Option<Timestamp>,
    polled_at: Timestamp,
    polls_under_way: usize,
    /// After this many rings, nothing was due before this moment.
    quiet: Option<(u64, Timestamp)>,
    last_poll_was_empty: bool,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Sighting {
    pub mind: MemberId,
    pub seen_at: Timestamp,
    polled_at: Timestamp,
}

/// Counts as listening while it lives.
pub(super) struct Polling<'a>(&'a Bell);

impl Bell {
    /// Rises whenever there may be something new to poll.
    pub fn rings(&self) -> u64 {
        self.own.count.load(SeqCst) + self.all.count.load(SeqCst)
    }

    pub async fn rung_after(&self, rings: u64) {
        let (own, all) = (self.own.rung.notified(), self.all.rung.notified());
        if self.rings() == rings {
            tokio::select! { () = own => {}, () = all => {} }
        }
    }

    pub(super) fn quiet_until(&self, rings: u64, now: Timestamp) -> Option<Timestamp> {
        self.state.lock().quiet.filter(|&(known, until)| known == rings && now < until).map(|(_, until)| until)
    }

    pub(super) fn note_quiet(&self, rings: u64, until: Timestamp) {
        self.state.lock().quiet = Some((rings, until));
    }

    pub(super) fn last_poll_was_empty(&self) -> bool {
        self.state.lock().last_poll_was_empty
    }

    pub(super) fn note_last_poll(&self, was_empty: bool) {
        self.state.lock().last_poll_was_empty = was_empty;
    }

    pub(super) fn begin_poll(&self) -> Polling<'_> {
        self.state.lock().polls_under_way += 1;
        Polling(self)
    }

    pub fn is_polling(&self, now: Timestamp) -> bool {
        let state = self.state.lock();
        state.polls_under_way > 0 || now.since(state.polled_at) <= Liveness::ONLINE_FOR
    }

    pub fn note_seen(&self) {
        self.state.lock().seen_at = Some(Timestamp::now());
    }
}

impl Drop for Polling<'_> {
    fn drop(&mut self) {
        let (mut state, now) = (self.0.state.lock(), Timestamp::now());
        state.polls_under_way -= 1;
        (state.polled_at, state.seen_at) = (now, Some(now));
    }
}

#[derive(Default)]
pub(crate) struct Bells {
    all: Arc<Ringer>,
    minds: RwLock<HashMap<MemberId, Arc<Bell>>>,
}

impl Bells {
    pub fn of(&self, mind: MemberId) -> Arc<Bell> {
        let known = self.minds.read().get(&mind).cloned();
        let new = || Arc::new(Bell { all: self.all.clone(), ..Bell::default() });
        known.unwrap_or_else(|| self.minds.write().entry(mind).or_insert_with(new).clone())
    }

    pub fn ring_for(&self, audience: Audience, listed: impl Iterator<Item = MemberId>) {
        match audience {
            Audience::Minds => self.ring_all(),
            _ => listed.for_each(|member| self.ring(member)),
        }
    }

    pub fn ring(&self, member: MemberId) {
        if let Some(bell) = self.minds.read().get(&member) {
            bell.own.ring();
        }
    }

    pub fn ring_all(&self) {
        self.all.ring();
    }

    pub fn forget_last_polls(&self) {
        self.minds.read().values().for_each(|bell| bell.note_last_poll(false));
    }

    pub fn last_seen(&self, mind: &Member) -> Option<Timestamp> {
        let bell = self.of(mind.id);
        let state = bell.state.lock();
        state.seen_at.max(state.seen_elsewhere_at).max(mind.last_seen_at)
    }

    /// The minds that have called this node after `since`, or are waiting on it.
    pub fn sightings(&self, since: Timestamp, now: Timestamp) -> Vec<Sighting> {
        let sighting = |(&mind, bell): (&MemberId, &Arc<Bell>)| {
            let state = bell.state.lock();
            let (seen_at, polled_at) =
                if state.polls_under_way > 0 { (now, now) } else { (state.seen_at?, state.polled_at) };
            (seen_at > since).then_some(Sighting { mind, seen_at, polled_at })
        };
        self.minds.read().iter().filter_map(sighting).collect()
    }

    /// From another node.
    pub fn note_sighting(&self, Sighting { mind, seen_at, polled_at }: Sighting) {
        let bell = self.of(mind);
        let mut state = bell.state.lock();
        (state.seen_elsewhere_at, state.polled_at) =
            (state.seen_elsewhere_at.max(Some(seen_at)), state.polled_at.max(polled_at));
    }
}
