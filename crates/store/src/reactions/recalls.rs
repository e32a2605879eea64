//! Wake-ups that a model has scheduled for its session.

use crate::{Db, Tx};
use synapse_core::{Result, ThreadId, Timestamp};

pub fn add(tx: &Tx, session: ThreadId, due_at: Timestamp, note: &str) -> Result<()> {
    let sql = "INSERT INTO recalls (workspace_id, session_id, due_at, note) VALUES (?1, ?2, ?3, ?4)";
    tx.run(sql, &[&tx.id(), &session, &due_at, &note])
}

pub fn count(db: &Db, session: ThreadId) -> Result<usize> {
    db.one("SELECT COUNT(*) FROM recalls WHERE session_id = ?1", &[&session])
}

/// Removes those that are due, and returns each one's session and note.
pub fn take_due(tx: &Tx) -> Result<Vec<(ThreadId, String)>> {
    tx.all(
        "DELETE FROM recalls WHERE workspace_id = ?1 AND due_at <= ?2 RETURNING session_id, note",
        &[&tx.id(), &tx.now],
    )
}

pub fn next_due(tx: &Tx) -> Result<Option<Timestamp>> {
    tx.one("SELECT MIN(due_at) FROM recalls WHERE workspace_id = ?1", &[&tx.id()])
}

pub fn cancel(tx: &Tx, session: ThreadId) -> Result<()> {
    tx.run("DELETE FROM recalls WHERE session_id = ?1", &[&session])
}
