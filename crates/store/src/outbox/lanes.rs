//! The outbox as a queue. Only the item whose turn it is in its lane has a `due_at`, so a backlog costs nothing.

use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::outbox::{Destination, OutboxStatus, Tries};
use synapse_core::{MessageId, OutboxId, Result, ThreadId, Timestamp, WorkspaceId};

const SELECT_TURNS: &str =
    "SELECT id, destination, thread_id, message_id, parts_sent, parts, queued_at, failed_tries, due_at, created_at
     FROM outbox";

pub struct NewItem<'a> {
    pub destination: &'a Destination,
    pub recipient: &'a str,
    pub lane: &'a str,
    pub thread: Option<ThreadId>,
    pub message: Option<MessageId>,
    /// One at least.
    pub parts: &'a [String],
    /// If its lane is empty. Otherwise it is due when its turn comes.
    pub due_at: Timestamp,
}

/// An item whose turn it is.
#[derive(Clone, Debug)]
pub struct Turn {
    pub id: OutboxId,
    pub destination: Destination,
    pub thread: Option<ThreadId>,
    pub message: Option<MessageId>,
    /// The next to send, from 0.
    pub part: usize,
    pub parts: usize,
    pub tries: Tries,
    pub due_at: Timestamp,
    pub created_at: Timestamp,
}

impl FromRow for Turn {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            destination: row.json()?,
            thread: row.take()?,
            message: row.take()?,
            part: row.take()?,
            parts: row.take()?,
            tries: Tries { queued_at: row.take()?, failed: row.take()? },
            due_at: row.take()?,
            created_at: row.take()?,
        })
    }
}

pub fn add(tx: &Tx, item: &NewItem) -> Result<OutboxId> {
    let NewItem { destination, recipient, lane, thread, message, parts, due_at } = item;
    let carrier = destination.carrier();
    let due_at = first_in(tx, &carrier, lane)?.is_none().then_some(*due_at);
    let id = tx.insert(
        "INSERT INTO outbox (workspace_id, status, destination, recipient, carrier, lane, thread_id, message_id, parts,
                             parts_sent, failed_tries, created_at, queued_at, due_at)
         VALUES (?1, 'pending', ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, 0, ?9, ?9, ?10)",
        &[&tx.id(), &Json(destination), recipient, &carrier, lane, thread, message, &parts.len(), &tx.now, &due_at],
    )?;
    let sql = "INSERT INTO outbox_parts (item_id, part, body) VALUES (?1, ?2, ?3)";
    parts.iter().enumerate().try_for_each(|(part, body)| tx.run(sql, &[&id, &part, body]))?;
    Ok(OutboxId(id))
}

/// For each carrier that has anything to send, the `most` turns that are due first.
pub fn turns(db: &Db, workspace: WorkspaceId, most: usize) -> Result<Vec<Vec<Turn>>> {
    const TURNS: &str = "WHERE workspace_id = ?1 AND due_at IS NOT NULL";
    let next = format!("SELECT carrier FROM outbox {TURNS} AND carrier > ?2 ORDER BY carrier LIMIT 1");
    let first_due = format!("{SELECT_TURNS} {TURNS} AND carrier = ?2 ORDER BY due_at, id LIMIT ?3");
    let (mut found, mut carrier) = (Vec::new(), String::new());
    while let Some(following) = db.maybe(&next, &[&workspace, &carrier])? {
        carrier = following;
        found.push(db.all(&first_due, &[&workspace, &carrier, &most])?);
    }
    Ok(found)
}

pub fn turn_in(db: &Db, destination: &Destination, lane: &str) -> Result<Option<Turn>> {
    let sql =
        format!("{SELECT_TURNS} WHERE carrier = ?1 AND lane = ?2 AND ended_at IS NULL AND due_at + 0 IS NOT NULL");
    db.maybe(&sql, &[&destination.carrier(), &lane])
}

/// None if the item has been withdrawn, or that part sent.
pub fn body(db: &Db, turn: &Turn) -> Result<Option<String>> {
    db.maybe("SELECT body FROM outbox_parts WHERE item_id = ?1 AND part = ?2", &[&turn.id, &turn.part])
}

/// Whether it is still this part's turn. The outcome of a try may be written only then.
pub fn is_current(tx: &Tx, turn: &Turn) -> Result<bool> {
    tx.any("SELECT 1 FROM outbox WHERE id = ?1 AND parts_sent = ?2 AND due_at IS NOT NULL", &[&turn.id, &turn.part])
}

pub fn note_sent(tx: &Tx, turn: &Turn) -> Result<()> {
    tx.run("DELETE FROM outbox_parts WHERE item_id = ?1 AND part = ?2", &[&turn.id, &turn.part])?;
    tx.run(
        "UPDATE outbox SET parts_sent = parts_sent + 1, failed_tries = 0, error = NULL, due_at = ?2 WHERE id = ?1",
        &[&turn.id, &tx.now],
    )?;
    if turn.part + 1 < turn.parts { Ok(()) } else { end(tx, turn.id, OutboxStatus::Sent, None) }
}

pub fn postpone(tx: &Tx, id: OutboxId, tries: Tries, until: Timestamp, error: &str) -> Result<()> {
    let sql = "UPDATE outbox SET failed_tries = ?2, due_at = ?3, error = ?4 WHERE id = ?1";
    tx.run(sql, &[&id, &tries.failed, &until, &error])
}

pub fn fail(tx: &Tx, id: OutboxId, error: &str) -> Result<()> {
    end(tx, id, OutboxStatus::Failed, Some(error))
}

/// A failed item goes on from the part that failed. A pending one stops waiting, if it is its turn.
pub fn retry(tx: &Tx, id: OutboxId) -> Result<()> {
    let (carrier, lane, has_turn) = place_of(tx, id)?;
    let due_at = (has_turn || first_in(tx, &carrier, &lane)?.is_none()).then_some(tx.now);
    tx.run(
        "UPDATE outbox SET status = 'pending', error = NULL, failed_tries = 0, queued_at = ?2, due_at = ?3,
                           ended_at = NULL
         WHERE id = ?1",
        &[&id, &tx.now, &due_at],
    )
}

/// Removes what has not yet gone out of a message, and tells whether there was any.
pub fn withdraw(tx: &Tx, message: MessageId) -> Result<bool> {
    let unsent = tx.all("SELECT id FROM outbox WHERE message_id = ?1 AND status <> 'sent'", &[&message])?;
    unsent.iter().try_for_each(|&id| remove(tx, id)).map(|()| !unsent.is_empty())
}

pub fn remove(tx: &Tx, id: OutboxId) -> Result<()> {
    end(tx, id, OutboxStatus::Failed, None)?;
    tx.run("DELETE FROM outbox_parts WHERE item_id = ?1", &[&id])?;
    tx.run("DELETE FROM outbox WHERE id = ?1", &[&id])
}

/// Passes its turn on.
fn end(tx: &Tx, id: OutboxId, status: OutboxStatus, error: Option<&str>) -> Result<()> {
    let (carrier, lane, has_turn) = place_of(tx, id)?;
    let sql = "UPDATE outbox SET status = ?2, error = ?3, due_at = NULL, ended_at = ?4 WHERE id = ?1";
    tx.run(sql, &[&id, &status, &error, &tx.now])?;
    match first_in(tx, &carrier, &lane)? {
        Some(next) if has_turn => tx.run("UPDATE outbox SET due_at = ?2 WHERE id = ?1", &[&next, &tx.now]),
        _ => Ok(()),
    }
}

/// The item's carrier and lane, and whether it is its turn.
fn place_of(db: &Db, id: OutboxId) -> Result<(String, String, bool)> {
    let (carrier, lane, due_at): (_, _, Option<Timestamp>) =
        db.one("SELECT carrier, lane, due_at FROM outbox WHERE id = ?1", &[&id])?;
    Ok((carrier, lane, due_at.is_some()))
}

fn first_in(db: &Db, carrier: &str, lane: &str) -> Result<Option<OutboxId>> {
    let sql = "SELECT id FROM outbox WHERE carrier = ?1 AND lane = ?2 AND ended_at IS NULL ORDER BY id LIMIT 1";
    db.maybe(sql, &[&carrier, &lane])
}
