//! What is kept about mail that reached no one: receipts that are owed, and dead letters.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use std::time::Duration;
use synapse_core::bus::DeadLetter;
use synapse_core::{MessageId, Result, Timestamp, WorkspaceId};

const DEAD_LETTERS_SHOWN: usize = 200;
const DEAD_LETTERS_LAST: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A second receipt that has fallen due.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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

/// The most recent first.
pub fn dead_letters(db: &Db, workspace: WorkspaceId, now: Timestamp) -> Result<Vec<DeadLetter>> {
    let sql = "SELECT target, count, last_at, last_sender FROM dead_letters WHERE workspace_id = ?1 AND last_at > ?2
               ORDER BY last_at DESC LIMIT ?3";
    let rows: Vec<(_, _, Timestamp, _)> =
        db.all(sql, &[&workspace, &(now - DEAD_LETTERS_LAST), &DEAD_LETTERS_SHOWN])?;
    let letters = rows.into_iter().map(|(target, count, at, last_sender)| DeadLetter {
        target,
        count,
        last_ts: at.seconds(),
        last_sender,
    });
    Ok(letters.collect())
}

/// The mail itself stays.
pub fn forget_old_dead_letters(db: &Db, now: Timestamp) -> Result<()> {
    db.run("DELETE FROM dead_letters WHERE last_at <= ?1", &[&(now - DEAD_LETTERS_LAST)])
}
