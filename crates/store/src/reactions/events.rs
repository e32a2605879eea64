//! Stored deliveries from sources, and what became of each.

use crate::db::{FromRow, Json, Row};
use crate::tallies::Tally;
use crate::{Db, Tx};
use serde_json::Value;
use synapse_core::reaction::{Event, EventStatus, Source};
use synapse_core::sources::ReplyTo;
use synapse_core::{EventId, Paging, Result, SourceId, ThreadId, Timestamp, WorkspaceId, json};

/// `?1` is the size above which the payload is left out.
macro_rules! select {
    ($payload:literal) => {
        concat!(
            "SELECT id, source, type, status, reason, decided_by, session_key, session_id, profile, sender, received_at,
                    COALESCE((SELECT ", $payload, " FROM event_payloads WHERE event_id = id AND payload_bytes <= ?1), 'null')
             FROM events"
        )
    };
}

const SELECT: &str = select!("payload");
/// Without what strangers wrote.
const SELECT_FOR_AGENTS: &str = select!("COALESCE(screened, payload)");
const LISTED_PAYLOAD_BYTES: usize = 64 << 10;

impl FromRow for Event {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            source: row.take()?,
            kind: row.take()?,
            status: row.take()?,
            reason: row.take()?,
            decided_by: row.take()?,
            session_key: row.take()?,
            session_id: row.take()?,
            profile: row.take()?,
            sender: row.take()?,
            received_at: row.take()?,
            payload: row.take().map(parsed)?,
        })
    }
}

/// Not all that can be written can be read back. As text, it cannot stop a list or a dispatcher.
fn parsed(payload: String) -> Value {
    serde_json::from_str(&payload).unwrap_or(Value::String(payload))
}

/// The event with this key, and when it came.
pub fn with_delivery_key(db: &Db, source: SourceId, key: &str) -> Result<Option<(EventId, Timestamp)>> {
    db.maybe("SELECT id, received_at FROM events WHERE source_id = ?1 AND delivery_key = ?2", &[&source, &key])
}

pub fn forget_delivery_key(tx: &Tx, id: EventId) -> Result<()> {
    tx.run("UPDATE events SET delivery_key = NULL WHERE id = ?1", &[&id])
}

/// `payload` is JSON.
pub fn add(tx: &mut Tx, source: &Source, delivery_key: Option<&str>, kind: &str, payload: &str) -> Result<EventId> {
    let id = tx.insert(
        "INSERT INTO events (workspace_id, source_id, source, delivery_key, type, status, received_at, payload_bytes)
         VALUES (?1, ?2, ?3, ?4, ?5, 'pending', ?6, ?7)",
        &[&tx.id(), &source.id, &source.name, &delivery_key, &kind, &tx.now, &payload.len()],
    )?;
    tx.run("INSERT INTO event_payloads (event_id, payload) VALUES (?1, ?2)", &[&id, &payload])?;
    tx.tally(Tally::Events(tx.now.day()), 1);
    Ok(EventId(id))
}

pub fn find(db: &Db, workspace: WorkspaceId, id: EventId) -> Result<Option<Event>> {
    db.maybe(&format!("{SELECT} WHERE id = ?2 AND workspace_id = ?3"), &[&usize::MAX, &id, &workspace])
}

pub fn find_for_agent(db: &Db, workspace: WorkspaceId, id: EventId) -> Result<Option<Event>> {
    db.maybe(&format!("{SELECT_FOR_AGENTS} WHERE id = ?2 AND workspace_id = ?3"), &[&usize::MAX, &id, &workspace])
}

/// Those of these events whose record was the first that the mind got in its session, as an agent may read them.
pub fn opening_for(db: &Db, workspace: WorkspaceId, mind: &str, ids: &[EventId]) -> Result<Vec<Event>> {
    let sql = format!(
        "{SELECT_FOR_AGENTS} WHERE id IN rarray(?2) AND workspace_id + 0 = ?4
         AND id = (SELECT opening_event_id FROM thread_members WHERE thread_id = session_id AND name = ?3)"
    );
    db.all(&sql, &[&usize::MAX, &ids, &mind, &workspace])
}

/// The event that opened the session, as an agent may read it.
pub fn first_in(db: &Db, session: ThreadId) -> Result<Option<Event>> {
    db.maybe(&format!("{SELECT_FOR_AGENTS} WHERE session_id = ?2 ORDER BY id LIMIT 1"), &[&usize::MAX, &session])
}

/// The session's newest event but for `skip` of them, as an agent may read it.
pub fn latest_in(db: &Db, session: ThreadId, skip: usize) -> Result<Option<Event>> {
    db.maybe(
        &format!("{SELECT_FOR_AGENTS} WHERE session_id = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3"),
        &[&usize::MAX, &session, &skip],
    )
}

pub fn source_of(db: &Db, id: EventId) -> Result<SourceId> {
    db.one("SELECT source_id FROM events WHERE id = ?1", &[&id])
}

/// Whom the event was routed to.
pub fn profile_of(db: &Db, id: EventId) -> Result<Option<String>> {
    db.one("SELECT profile FROM events WHERE id = ?1", &[&id])
}

/// Where the event's answer goes, if its service has such a place.
pub fn reply_to(db: &Db, id: EventId) -> Result<Option<ReplyTo>> {
    let stored = db.maybe::<Option<Json<ReplyTo>>>("SELECT reply_to FROM events WHERE id = ?1", &[&id])?;
    Ok(stored.flatten().map(|Json(place)| place))
}

/// Newest first.
pub fn list(
    db: &Db,
    workspace: WorkspaceId,
    source: Option<SourceId>,
    status: Option<EventStatus>,
    paging: Paging,
) -> Result<Vec<Event>> {
    let filter = match (source, status) {
        (None, None) => "workspace_id = ?2",
        (Some(_), None) => "source_id = ?3",
        (None, Some(_)) => "workspace_id = ?2 AND status = ?4",
        (Some(_), Some(_)) => "workspace_id = ?2 AND status = ?4 AND source_id + 0 = ?3",
    };
    db.all(
        &format!("{SELECT} WHERE {filter} ORDER BY id DESC LIMIT ?5 OFFSET ?6"),
        &[&LISTED_PAYLOAD_BYTES, &workspace, &source, &status, &paging.fetch(), &paging.skip()],
    )
}

/// The source's oldest pending events: up to `limit`, and about `bytes` of payload.
pub fn pending(db: &Db, source: SourceId, limit: usize, bytes: usize) -> Result<Vec<Event>> {
    let sql = "SELECT payload_bytes FROM events WHERE source_id = ?1 AND status = 'pending' ORDER BY id LIMIT ?2";
    let (mut fitting, mut total) = (0_usize, 0);
    for size in db.all::<usize>(sql, &[&source, &limit])? {
        fitting += usize::from(total < bytes);
        total += size;
    }
    let sql = format!("{SELECT} WHERE source_id = ?2 AND status = 'pending' ORDER BY id LIMIT ?3");
    db.all(&sql, &[&usize::MAX, &source, &fitting])
}

/// Those of `ids` that no one has dispatched yet.
pub fn still_pending(db: &Db, ids: &[i64]) -> Result<Vec<EventId>> {
    let sql = "SELECT id, status FROM events WHERE id IN rarray(?1)";
    let found = db.all::<(EventId, EventStatus)>(sql, &[&ids])?.into_iter();
    Ok(found.filter(|&(_, status)| status == EventStatus::Pending).map(|(id, _)| id).collect())
}

/// Stores the event's status and routing.
pub fn settle(tx: &Tx, event: &Event, reply_to: Option<&ReplyTo>) -> Result<()> {
    let Event { id, status, reason, decided_by, session_key, session_id, profile, sender, .. } = event;
    tx.run(
        "UPDATE events SET status = ?2, reason = ?3, decided_by = ?4, session_key = ?5, session_id = ?6, profile = ?7,
                           sender = ?8, reply_to = ?9
         WHERE id = ?1",
        &[id, status, reason, decided_by, session_key, session_id, profile, sender, &reply_to.map(json::write)],
    )
}

/// From now on agents read `screened`, which is JSON, in place of the payload.
pub fn screen(tx: &Tx, id: EventId, screened: &str) -> Result<()> {
    tx.run("UPDATE event_payloads SET screened = ?2 WHERE event_id = ?1", &[&id, &screened])
}

pub fn ignore(tx: &Tx, id: EventId, reason: &str) -> Result<()> {
    tx.run("UPDATE events SET status = 'ignored', reason = ?2 WHERE id = ?1", &[&id, &reason])
}

pub fn fail(tx: &Tx, id: EventId, reason: &str) -> Result<()> {
    tx.run("UPDATE events SET status = 'failed', reason = ?2 WHERE id = ?1 AND status = 'pending'", &[&id, &reason])
}

pub fn retry(tx: &Tx, id: EventId) -> Result<()> {
    tx.run("UPDATE events SET status = 'pending', reason = NULL WHERE id = ?1", &[&id])
}

pub fn held_senders(db: &Db, source: SourceId) -> Result<Vec<String>> {
    db.all("SELECT DISTINCT sender FROM events WHERE source_id = ?1 AND status = 'held'", &[&source])
}

/// Makes all that is held from the sender pending again.
pub fn release(tx: &Tx, source: SourceId, sender: &str) -> Result<()> {
    let sql = "UPDATE events SET status = 'pending', reason = NULL
               WHERE source_id = ?1 AND status = 'held' AND sender = ?2";
    tx.run(sql, &[&source, &sender])
}

pub fn delete(tx: &Tx, id: EventId) -> Result<()> {
    tx.run("DELETE FROM event_payloads WHERE event_id = ?1", &[&id])?;
    tx.run("DELETE FROM events WHERE id = ?1", &[&id])
}
