//! What is kept about mail that reached no one: receipts that are owed, and dead letters.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::{MessageId, Result, WorkspaceId};

/// A second receipt that has fallen due.
#[derive(Clone, Debug)]
pub struct Due {
    pub message: MessageId,
    pub sender: String,
    pub target: String,
    pub client_msg_id: Option<String>,
    pub acked_by: String,
}

const COLUMNS: &str = "message_id, sender, target, client_msg_id, acked_by";

impl FromRow for Due {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            message: row.take()?,
            sender: row.take()?,
            target: row.take()?,
            client_msg_id: row.take()?,
            acked_by: row.take()?,
        })
    }
}

pub fn defer(tx: &Tx, message: MessageId, sender: &str, target: &str, client_msg_id: Option<&str>) -> Result<()> {
    tx.run(
        "INSERT INTO deferred_receipts (message_id, workspace_id, sender, target, client_msg_id)
         VALUES (?1, ?2, ?3, ?4, ?5)",
        &[&message, &tx.id(), &sender, &target, &client_msg_id],
    )
}

/// The receipts that fall due because `acker` is the first to acknowledge these messages.
pub fn settle(tx: &Tx, ids: &[MessageId], acker: &str) -> Result<Vec<Due>> {
    let sql = format!(
        "UPDATE deferred_receipts SET acked_by = ?2 WHERE message_id IN rarray(?1) AND acked_by IS NULL
         RETURNING {COLUMNS}"
    );
    tx.all(&sql, &[&ids, &acker])
}

pub fn due(db: &Db, workspace: WorkspaceId, sender: &str, after: MessageId, limit: usize) -> Result<Vec<Due>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM deferred_receipts
         WHERE workspace_id = ?1 AND sender = ?2 AND acked_by IS NOT NULL AND message_id > ?3
         ORDER BY message_id LIMIT ?4"
    );
    db.all(&sql, &[&workspace, &sender, &after, &limit])
}

pub fn forget(tx: &Tx, ids: &[MessageId]) -> Result<()> {
    tx.run("DELETE FROM deferred_receipts WHERE message_id IN rarray(?1)", &[&ids])
}

pub fn add_dead_letter(tx: &Tx, target: &str, sender: &str) -> Result<()> {
    tx.run(
        "INSERT INTO dead_letters (workspace_id, target, count, last_at, last_sender) VALUES (?1, ?2, 1, ?3, ?4)
         ON CONFLICT (workspace_id, target) DO UPDATE SET count = dead_letters.count + 1, last_at = ?3, last_sender = ?4",
        &[&tx.id(), &target, &tx.now, &sender],
    )
}

pub fn clear_dead_letters(tx: &Tx, addresses: &[String]) -> Result<()> {
    let sql = "DELETE FROM dead_letters WHERE workspace_id = ?1 AND target = ?2";
    addresses.iter().try_for_each(|address| tx.run(sql, &[&tx.id(), address]))
}
