use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::reaction::Source;
use synapse_core::{Result, SourceId, WorkspaceId};

impl FromRow for Source {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            name: row.take()?,
            kind: row.take()?,
            secret: row.take()?,
            profile: row.take()?,
            on_busy: row.take()?,
            debounce: row.take()?,
            created_at: row.take()?,
            reply_token: row.take()?,
        })
    }
}

pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Source>> {
    let sql = "SELECT id, name, kind, secret, profile, on_busy, debounce, created_at, reply_token FROM sources
               WHERE workspace_id = ?1 ORDER BY id";
    db.all(sql, &[&workspace])
}

/// The source's own `id` is ignored: it gets a new one.
pub fn add(tx: &Tx, source: &Source) -> Result<()> {
    tx.run(
        "INSERT INTO sources (workspace_id, name, kind, secret, profile, created_at, on_busy, debounce, reply_token)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        &[
            &tx.id(),
            &source.name,
            &source.kind,
            &source.secret,
            &source.profile,
            &source.created_at,
            &source.on_busy,
            &source.debounce,
            &source.reply_token,
        ],
    )
}

pub fn update(tx: &Tx, source: &Source) -> Result<()> {
    tx.run(
        "UPDATE sources SET secret = ?2, profile = ?3, on_busy = ?4, debounce = ?5 WHERE id = ?1",
        &[&source.id, &source.secret, &source.profile, &source.on_busy, &source.debounce],
    )
}

/// Its events and sessions stay. What it had accepted and not yet dispatched shows as failed.
pub fn remove(tx: &Tx, id: SourceId) -> Result<()> {
    tx.run(
        "UPDATE events SET status = 'failed', reason = 'its source was deleted'
         WHERE source_id = ?1 AND status = 'pending'",
        &[&id],
    )?;
    tx.run("DELETE FROM sources WHERE id = ?1", &[&id])
}
