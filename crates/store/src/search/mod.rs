//! The search index. It follows the log in batches, off the writer's path, and can be rebuilt from it.
//!
//! On SQLite it is an FTS5 table in a file of its own, and on PostgreSQL a `tsvector` column.

mod follow;
mod terms;

pub use terms::Terms;

use crate::{Db, Location};
use follow::Seen;
use synapse_core::{Code, Result, WorkspaceId};

pub(crate) struct Index {
    log_location: Location,
    location: Location,
    /// The log and the index, opened when first needed.
    connections: Option<(Db, Terms)>,
    seen: Option<Seen>,
}

impl Index {
    pub fn new(log_location: Location, location: Location) -> Self {
        Self { log_location, location, connections: None, seen: None }
    }

    pub fn search<T>(&mut self, workspace: WorkspaceId, work: impl FnOnce(&Db, &Terms) -> Result<T>) -> Result<T> {
        self.connected(|log, terms| follow::catch_up(log, terms, workspace).and_then(|()| work(log, terms)))
    }

    /// Indexes the workspaces that have changed, so that a search has little left to do.
    pub fn keep_up(&mut self) -> Result<()> {
        let seen = self.seen;
        self.seen = Some(self.connected(|log, terms| follow::keep_up(log, terms, seen))?);
        Ok(())
    }

    fn connected<T>(&mut self, work: impl FnOnce(&Db, &Terms) -> Result<T>) -> Result<T> {
        let (log, terms) = match self.connections.take() {
            Some(connections) => connections,
            None => (Db::open(&self.log_location)?, Terms::open(&self.location)?),
        };
        let outcome = log.snapshot(|| work(&log, &terms));
        if !outcome.as_ref().is_err_and(|error| error.code == Code::Unavailable) {
            self.connections = Some((log, terms));
        }
        outcome
    }
}
