//! How much of a workspace's work is waiting or has failed, for its operator. Each count reads one range of an index.

use crate::{Db, chat::unread};
use synapse_core::{Result, WorkspaceId};

#[derive(Clone, Copy, Debug, Default)]
pub struct Backlog {
    pub unread_by_minds: u64,
    pub events_pending: u64,
    pub events_held: u64,
    pub events_failed: u64,
    pub runs_queued: u64,
    pub runs_running: u64,
    pub outbox_pending: u64,
    pub outbox_failed: u64,
}

impl Backlog {
    pub fn of(db: &Db, workspace: WorkspaceId) -> Result<Self> {
        let count = |rows: &str, status: &str| {
            db.one(&format!("SELECT COUNT(*) FROM {rows} workspace_id = ?1 AND status = ?2"), &[&workspace, &status])
        };
        let (events, runs, outbox) = ("events WHERE", "runs WHERE ended_at IS NULL AND", "outbox WHERE");
        Ok(Self {
            unread_by_minds: unread::by_any_mind(db, workspace)?,
            events_pending: count(events, "pending")?,
            events_held: count(events, "held")?,
            events_failed: count(events, "failed")?,
            runs_queued: count(runs, "queued")?,
            runs_running: count(runs, "running")?,
            outbox_pending: count(outbox, "pending")?,
            outbox_failed: count(outbox, "failed")?,
        })
    }
}
