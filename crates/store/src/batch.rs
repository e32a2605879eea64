//! One transaction, which many jobs share.

use crate::cluster::{Follower, feed};
use crate::tx::{Effect, Pending, Tx};
use crate::{Db, chat, workspaces};
use foldhash::{HashMap, HashSet};
use std::sync::Arc;
use synapse_core::{Error, NodeId, Result, Timestamp, Workspace, WorkspaceId};

/// What the writer remembers from one batch to the next.
#[derive(Default)]
pub(crate) struct Memory {
    /// Never goes back, so that the order of ids is also an order in time.
    pub clock: Timestamp,
    pub snapshots: HashMap<WorkspaceId, Arc<Workspace>>,
    /// In a cluster.
    pub follower: Option<Arc<dyn Follower>>,
    /// How far each workspace's feed has been applied.
    pub followed: HashMap<WorkspaceId, i64>,
}

/// In a cluster, it holds one workspace at most.
pub(crate) struct Batch<'a> {
    pub db: &'a Db,
    pub memory: &'a mut Memory,
    locked: HashSet<WorkspaceId>,
    is_followed: bool,
    pending: Pending,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Db, memory: &'a mut Memory) -> Self {
        let pending = Pending { signals: memory.follower.as_ref().map(|_| String::new()), ..Pending::default() };
        let mut batch = Self { db, memory, locked: HashSet::default(), is_followed: false, pending };
        batch.read_clock();
        batch
    }

    pub fn read_clock(&mut self) {
        self.memory.clock = self.memory.clock.max(Timestamp::now());
    }

    /// Locks the workspace, which gives PostgreSQL the same serial order that SQLite has.
    pub fn enter(&mut self, id: WorkspaceId) -> Result<Tx<'_>> {
        self.lock(id)?;
        let workspace = self.memory.snapshots.get_mut(&id).expect("a locked workspace has a snapshot");
        Ok(Tx::new(self.db, self.memory.clock, workspace, &mut self.pending))
    }

    /// Applies what other nodes have committed, without waiting for what they are writing.
    pub fn follow(&mut self, id: WorkspaceId) -> Result<()> {
        if !self.is_followed && !self.catch_up(id)? {
            self.lock(id)?;
        }
        Ok(())
    }

    fn lock(&mut self, id: WorkspaceId) -> Result<()> {
        if self.locked.contains(&id) {
            return Ok(());
        }
        workspaces::lock(self.db, id)?;
        match self.memory.follower.clone() {
            None => drop(self.snapshot(id, workspaces::version(self.db, id)?)?),
            Some(follower) if !self.catch_up(id)? => {
                let (seq, at) = feed::last(self.db, id)?;
                let news =
                    feed::after(self.db, id, seq)?.ok_or_else(|| Error::not_found("there is no such workspace"))?;
                follower.start(self.db, &self.snapshot(id, news.version)?, seq)?;
                self.note_followed(id, seq, at, news.steward);
            }
            Some(_) => {}
        }
        self.locked.insert(id);
        Ok(())
    }

    /// Returns false if the feed does not go on from what has been applied.
    fn catch_up(&mut self, id: WorkspaceId) -> Result<bool> {
        let (Some(follower), Some(&followed)) = (self.memory.follower.clone(), self.memory.followed.get(&id)) else {
            return Ok(false);
        };
        let news = feed::after(self.db, id, followed)?;
        let Some(news) = news.filter(|news| news.rows.first().is_none_or(|(seq, ..)| *seq == followed + 1)) else {
            return Ok(false);
        };
        let workspace = self.snapshot(id, news.version)?;
        let (seq, at) = news.rows.last().map_or((followed, Timestamp::default()), |&(seq, at, _)| (seq, at));
        let signals: Vec<&str> = news.rows.iter().flat_map(|(.., signals)| signals.lines()).collect();
        follower.apply(self.db, &workspace, &signals, seq)?;
        self.note_followed(id, seq, at, news.steward);
        Ok(true)
    }

    fn note_followed(&mut self, id: WorkspaceId, seq: i64, at: Timestamp, steward: NodeId) {
        self.memory.followed.insert(id, seq);
        (self.memory.clock, self.pending.steward, self.is_followed) = (self.memory.clock.max(at), steward, true);
    }

    fn snapshot(&mut self, id: WorkspaceId, version: i64) -> Result<Arc<Workspace>> {
        if self.memory.snapshots.get(&id).is_none_or(|known| known.version != version) {
            self.memory.snapshots.insert(id, workspaces::load(self.db, id)?);
        }
        Ok(self.memory.snapshots[&id].clone())
    }

    pub fn holds_lock(&self) -> bool {
        !self.locked.is_empty()
    }

    /// Rises with everything that would have to be rolled back.
    pub fn changes(&self) -> u64 {
        self.db.writes() + self.pending.changes
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.pending.effects)
    }

    /// Writes what was left for the end, and returns the row that this adds to a feed.
    pub fn finish(&mut self) -> Result<Option<(WorkspaceId, i64)>> {
        let (db, now) = (self.db, self.memory.clock);
        self.pending.tallies.write(db)?;
        self.pending.active_threads.iter().try_for_each(|&thread| chat::threads::mark_active(db, thread, now))?;
        let signals = self.pending.signals.as_ref().filter(|signals| !signals.is_empty());
        let Some((&id, signals)) = self.locked.iter().next().zip(signals) else { return Ok(None) };
        let seq = self.memory.followed[&id] + 1;
        feed::add(db, id, seq, now, signals).map(|()| Some((id, seq)))
    }
}
