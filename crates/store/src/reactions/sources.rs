use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::reaction::Source;
use synapse_core::{Result, SourceId, Timestamp, WorkspaceId};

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
            allow_senders: row.json()?,
            polling: row.take()?,
            mentions_only: row.take()?,
            bot_name: row.take()?,
            schedule: row.json()?,
        })
    }
}

pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Source>> {
    let sql = "SELECT id, name, kind, secret, profile, on_busy, debounce, created_at, reply_token, allow_senders,
                      polling, mentions_only, bot_name, schedule
               FROM sources WHERE workspace_id = ?1 ORDER BY id";
    db.all(sql, &[&workspace])
}

/// The source's own `id` is ignored: it gets a new one.
pub fn add(tx: &Tx, source: &Source) -> Result<()> {
    let id = tx.insert(
        "INSERT INTO sources (workspace_id, name, kind, secret, created_at, fired_until)
         VALUES (?1, ?2, ?3, ?4, ?5, ?5)",
        &[&tx.id(), &source.name, &source.kind, &source.secret, &source.created_at],
    )?;
    update(tx, &Source { id: SourceId(id), ..source.clone() })
}

pub fn update(tx: &Tx, source: &Source) -> Result<()> {
    let Source { id, secret, profile, on_busy, debounce, reply_token, polling, mentions_only, bot_name, .. } = source;
    let (senders, schedule) = (&Json(&source.allow_senders), &Json(&source.schedule));
    tx.run(
        "UPDATE sources SET secret = ?2, profile = ?3, on_busy = ?4, debounce = ?5, reply_token = ?6, polling = ?7,
                            mentions_only = ?8, bot_name = ?9, allow_senders = ?10, schedule = ?11
         WHERE id = ?1",
        &[id, secret, profile, on_busy, debounce, reply_token, polling, mentions_only, bot_name, senders, schedule],
    )
}

/// Its events and sessions stay. What it had accepted and not yet dispatched shows as failed.
pub fn remove(tx: &Tx, id: SourceId) -> Result<()> {
    tx.run(
        "UPDATE events SET status = 'failed', reason = 'its source was deleted'
         WHERE source_id = ?1 AND status IN ('pending', 'held')",
        &[&id],
    )?;
    tx.run("DELETE FROM sources WHERE id = ?1", &[&id])
}

/// The moment up to which the source's schedule has no firing due.
pub fn fired_until(db: &Db, id: SourceId) -> Result<Option<Timestamp>> {
    db.maybe("SELECT fired_until FROM sources WHERE id = ?1", &[&id])
}

pub fn mark_fired(tx: &Tx, id: SourceId) -> Result<()> {
    tx.run("UPDATE sources SET fired_until = ?2 WHERE id = ?1", &[&id, &tx.now])
}
