//! The outbox as people see it.

use crate::Db;
use crate::db::{FromRow, Row};
use synapse_core::outbox::{OutboxItem, OutboxStatus};
use synapse_core::{DAY, Error, OutboxId, Paging, Result, Timestamp, WorkspaceId};

const KEPT_DAYS: u32 = 30;
const SELECT: &str =
    "SELECT id, status, error, recipient, thread_id, message_id, parts, parts_sent, created_at, due_at,
                             ended_at
                      FROM outbox WHERE workspace_id = ?1";

impl FromRow for OutboxItem {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            status: row.take()?,
            error: row.take()?,
            to: row.take()?,
            thread_id: row.take()?,
            message_id: row.take()?,
            parts: row.take()?,
            parts_sent: row.take()?,
            created_at: row.take()?,
            next_try_at: row.take()?,
            ended_at: row.take()?,
        })
    }
}

pub fn get(db: &Db, workspace: WorkspaceId, id: OutboxId) -> Result<OutboxItem> {
    let found = db.maybe(&format!("{SELECT} AND id = ?2"), &[&workspace, &id])?;
    found.ok_or_else(|| Error::not_found(format!("the outbox has no item {id}")))
}

/// Newest first.
pub fn list(db: &Db, workspace: WorkspaceId, status: Option<OutboxStatus>, paging: Paging) -> Result<Vec<OutboxItem>> {
    let filter = if status.is_some() { "AND status = ?2" } else { "" };
    let sql = format!("{SELECT} {filter} ORDER BY id DESC LIMIT ?3 OFFSET ?4");
    db.all(&sql, &[&workspace, &status, &paging.fetch(), &paging.skip()])
}

/// A failed reply stays until a person has dealt with it: nothing else shows that the answer never went out.
pub fn forget_old(db: &Db, now: Timestamp) -> Result<()> {
    const OLD: &str = "ended_at < ?1 AND NOT (status = 'failed' AND carrier LIKE 'source %')";
    let before = now - DAY * KEPT_DAYS;
    db.run(&format!("DELETE FROM outbox_parts WHERE item_id IN (SELECT id FROM outbox WHERE {OLD})"), &[&before])?;
    db.run(&format!("DELETE FROM outbox WHERE {OLD}"), &[&before])
}
