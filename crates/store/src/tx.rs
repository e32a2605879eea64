//! What a job on the writer's thread works with.

use crate::tallies::{Tallies, Tally};
use crate::{Db, chat, workspaces};
use foldhash::{HashMap, HashSet};
use std::{ops::Deref, sync::Arc};
use synapse_core::{Result, ThreadId, Timestamp, Workspace, WorkspaceId};

pub(crate) type Effect = Box<dyn FnOnce()>;
pub(crate) type Snapshots = HashMap<WorkspaceId, Arc<Workspace>>;

/// One transaction, which many jobs share.
pub(crate) struct Batch<'a> {
    pub db: &'a Db,
    pub now: Timestamp,
    snapshots: &'a mut Snapshots,
    locked: HashSet<WorkspaceId>,
    pending: Pending,
}

/// What waits for the end of a job or a batch. Counters are written once for all jobs.
#[derive(Default)]
struct Pending {
    effects: Vec<Effect>,
    tallies: Tallies,
    active_threads: HashSet<ThreadId>,
    changes: u64,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Db, now: Timestamp, snapshots: &'a mut Snapshots) -> Self {
        Self { db, now, snapshots, locked: HashSet::default(), pending: Pending::default() }
    }

    /// Locks the workspace, which gives PostgreSQL the same serial order that SQLite has.
    pub fn enter(&mut self, id: WorkspaceId) -> Result<Tx<'_>> {
        if !self.locked.contains(&id) {
            let version = workspaces::lock(self.db, id)?;
            if self.snapshots.get(&id).is_none_or(|known| known.version != version) {
                self.snapshots.insert(id, workspaces::load(self.db, id)?);
            }
            self.locked.insert(id);
        }
        let workspace = self.snapshots.get_mut(&id).expect("a locked workspace has a snapshot");
        Ok(Tx { db: self.db, now: self.now, workspace, pending: &mut self.pending })
    }

    /// Rises with everything that would have to be rolled back.
    pub fn changes(&self) -> u64 {
        self.db.writes() + self.pending.changes
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.pending.effects)
    }

    pub fn finish(&mut self) -> Result<()> {
        self.pending.tallies.write(self.db)?;
        self.pending.active_threads.iter().try_for_each(|&thread| chat::threads::mark_active(self.db, thread, self.now))
    }
}

/// One job's change to one workspace. It reads its own writes, and those of the jobs before it.
pub struct Tx<'a> {
    db: &'a Db,
    pub now: Timestamp,
    workspace: &'a mut Arc<Workspace>,
    pending: &'a mut Pending,
}

impl Tx<'_> {
    pub fn id(&self) -> WorkspaceId {
        self.workspace.id
    }

    pub fn workspace(&self) -> Arc<Workspace> {
        self.workspace.clone()
    }

    /// Renews the snapshot, after a write to anything that it holds.
    pub fn renew_workspace(&mut self) -> Result<Arc<Workspace>> {
        workspaces::raise_version(self, self.id())?;
        *self.workspace = workspaces::load(self, self.id())?;
        Ok(self.workspace())
    }

    /// Runs `effect` once this job is on disk. The effects of all jobs run in the order of the jobs.
    pub fn on_commit(&mut self, effect: impl FnOnce() + 'static) {
        self.pending.effects.push(Box::new(effect));
    }

    pub(crate) fn tally(&mut self, tally: Tally, change: i64) {
        self.pending.changes += 1;
        self.pending.tallies.add(self.workspace.id, tally, change);
    }

    /// Writes the counters now, for a job that reads them.
    pub(crate) fn write_tallies(&mut self) -> Result<()> {
        self.pending.tallies.write(self.db)
    }

    pub(crate) fn note_activity(&mut self, thread: ThreadId) {
        self.pending.active_threads.insert(thread);
    }

    /// Whether a message went to this thread in this very batch, which `last_active_at` does not show yet.
    pub(crate) fn is_active(&self, thread: ThreadId) -> bool {
        self.pending.active_threads.contains(&thread)
    }
}

impl Deref for Tx<'_> {
    type Target = Db;

    fn deref(&self) -> &Db {
        self.db
    }
}
