//! What a job on the writer's thread works with.

use crate::tallies::{Tallies, Tally};
use crate::{Db, workspaces};
use foldhash::HashSet;
use std::{ops::Deref, sync::Arc};
use synapse_core::{NodeId, Result, ThreadId, Timestamp, Workspace, WorkspaceId, json};

pub(crate) type Effect = Box<dyn FnOnce()>;

/// What waits for the end of a job or a batch. Counters are written once for all jobs.
#[derive(Default)]
pub(crate) struct Pending {
    pub effects: Vec<Effect>,
    pub tallies: Tallies,
    pub active_threads: HashSet<ThreadId>,
    pub changes: u64,
    /// In a cluster: a line of JSON each.
    pub signals: Option<String>,
    pub steward: NodeId,
}

/// One job's change to one workspace. It reads its own writes, and those of the jobs before it.
pub struct Tx<'a> {
    db: &'a Db,
    pub now: Timestamp,
    workspace: &'a mut Arc<Workspace>,
    pending: &'a mut Pending,
}

impl<'a> Tx<'a> {
    pub(crate) fn new(db: &'a Db, now: Timestamp, workspace: &'a mut Arc<Workspace>, pending: &'a mut Pending) -> Self {
        Self { db, now, workspace, pending }
    }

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

    /// Leaves a signal for the other nodes, if there are any.
    pub fn signal<S: serde::Serialize>(&mut self, signal: impl FnOnce() -> S) {
        if let Some(signals) = &mut self.pending.signals {
            signals.extend([&json::write(&signal()), "\n"]);
            self.pending.changes += 1;
        }
    }

    /// The node that does this workspace's background work. For a hub that runs alone it is the default id.
    pub fn steward(&self) -> NodeId {
        self.pending.steward
    }

    pub(crate) fn note_steward(&mut self, node: NodeId) {
        self.pending.steward = node;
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
