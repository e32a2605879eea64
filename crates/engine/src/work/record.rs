//! Writing a change down, and telling those whom it concerns.

use crate::chat::{Outgoing, Party, route_in};
use crate::{outbox, signal::Signal, space::Space};
use std::sync::Arc;

use synapse_core::bus::ReleaseIds;
use synapse_core::chat::{Route, TASK_SOURCE, ThreadKind};

use synapse_core::work::Change;
use synapse_core::{MessageId, Result, name};
use synapse_store::Tx;
use synapse_store::chat::threads;
use synapse_store::work::{log, tasks};

/// Records the changes of one actor.
pub(super) struct Recorder<'a> {
    pub space: &'a Arc<Space>,
    pub actor: &'a str,
    pub release: ReleaseIds,
}

impl<'a> Recorder<'a> {
    /// For changes that answer no request of the bus.
    pub fn new(space: &'a Arc<Space>, actor: &'a str) -> Self {
        Self { space, actor, release: ReleaseIds::default() }
    }

    /// Once it is on disk, the whole bus hears of it, unless it is a checkpoint or an expiry.
    pub fn record(&self, tx: &mut Tx, change: Change) -> Result<Change> {
        log::record(tx, self.actor, &change)?;
        outbox::follow_task(tx, self.space, self.actor, &change)?;
        let notice = change.notice(self.actor, self.release.clone()).filter(|_| change.is_announced());
        if let Some((notice, sentence)) = notice {
            self.space.emit(tx, Signal::ToEveryone(notice, sentence));
        }
        self.space.emit(tx, Signal::LogChanged);
        Ok(change)
    }

    /// A `task_note` in the task's thread, if it has one.
    pub fn report(&self, tx: &mut Tx, task_id: &str, kind: &str, text: &str) -> Result<Option<MessageId>> {
        let (workspace, thread) = (tx.workspace(), tasks::find(tx, tx.id(), task_id)?.and_then(|task| task.thread_id));
        let route = match thread.map_or(Ok(None), |thread| threads::find(tx, tx.id(), thread))? {
            None => return Ok(None),
            Some(thread) if thread.kind == ThreadKind::Main => {
                Route::in_main(&workspace, &Party::hub().actor, Some(name::ALL))?
            }
            Some(thread) => route_in(tx, &workspace, &thread, &Party::hub())?,
        };
        self.write_note(tx, route, task_id, kind, text).map(Some)
    }

    /// A `task_note` for one name, which waits for it like any mail.
    pub fn tell(&self, tx: &mut Tx, recipient: &str, task_id: &str, kind: &str, text: &str) -> Result<()> {
        let route = Route::in_main(&tx.workspace(), &Party::hub().actor, Some(recipient))?;
        self.write_note(tx, route, task_id, kind, text).map(drop)
    }

    fn write_note(&self, tx: &mut Tx, route: Route, task_id: &str, kind: &str, text: &str) -> Result<MessageId> {
        let metadata = [("source", TASK_SOURCE), ("task_id", task_id), ("kind", kind), ("author", self.actor)];
        Ok(Outgoing::new(&Party::hub(), route, text.into()).marked(&metadata).deliver(tx, self.space)?.entry.message.id)
    }
}
