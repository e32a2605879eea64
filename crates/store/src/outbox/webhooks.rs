use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::outbox::Subscription;
use synapse_core::{Result, WebhookId, WorkspaceId};

impl FromRow for Subscription {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            url: row.json()?,
            secret: row.take()?,
            topics: row.json()?,
            disabled: row.take()?,
            created_at: row.take()?,
        })
    }
}

pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Subscription>> {
    let sql = "SELECT id, url, secret, topics, disabled, created_at FROM webhooks WHERE workspace_id = ?1 ORDER BY id";
    db.all(sql, &[&workspace])
}

/// Its own `id` is ignored: it gets a new one.
pub fn add(
    tx: &Tx,
    Subscription { url, secret, topics, disabled, created_at, .. }: &Subscription,
) -> Result<WebhookId> {
    let sql = "INSERT INTO webhooks (workspace_id, url, secret, topics, disabled, created_at)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    tx.insert(sql, &[&tx.id(), &Json(url), secret, &Json(topics), disabled, created_at]).map(WebhookId)
}

pub fn disable(tx: &Tx, id: WebhookId) -> Result<()> {
    tx.run("UPDATE webhooks SET disabled = 1 WHERE id = ?1", &[&id])
}

pub fn remove(tx: &Tx, id: WebhookId) -> Result<()> {
    tx.run("DELETE FROM webhooks WHERE id = ?1", &[&id])
}
