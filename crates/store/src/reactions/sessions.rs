//! Sessions: threads that events continue.

use crate::chat::threads;
use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::chat::ThreadKind;
use synapse_core::reaction::{Session, Source};
use synapse_core::{EventId, Paging, Result, SourceId, ThreadId, WorkspaceId};

const SELECT: &str = "SELECT t.id, t.name, s.source, s.session_key, s.profile, t.created_at, t.last_active_at
                      FROM sessions s CROSS JOIN threads t WHERE t.id = s.thread_id";

impl FromRow for Session {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            name: row.take()?,
            source: row.take()?,
            session_key: row.take()?,
            profile: row.take()?,
            created_at: row.take()?,
            last_active_at: row.take()?,
        })
    }
}

pub fn open(tx: &Tx, name: &str, source: &Source, key: Option<&str>, profile: &str) -> Result<Session> {
    let thread = threads::create(tx, tx.id(), ThreadKind::Session, name, tx.now)?;
    tx.run(
        "INSERT INTO sessions (thread_id, workspace_id, source_id, source, session_key, profile)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        &[&thread.id, &tx.id(), &source.id, &source.name, &key, &profile],
    )?;
    Ok(Session {
        id: thread.id,
        name: thread.name,
        source: Some(source.name.clone()),
        session_key: key.map(Into::into),
        profile: profile.into(),
        created_at: tx.now,
        last_active_at: tx.now,
    })
}

pub fn find(db: &Db, workspace: WorkspaceId, id: ThreadId) -> Result<Option<Session>> {
    db.maybe(&format!("{SELECT} AND s.thread_id = ?1 AND s.workspace_id = ?2"), &[&id, &workspace])
}

pub fn newest_with_key(db: &Db, source: SourceId, key: &str) -> Result<Option<Session>> {
    let sql = format!("{SELECT} AND s.source_id = ?1 AND s.session_key = ?2 ORDER BY s.thread_id DESC LIMIT 1");
    db.maybe(&sql, &[&source, &key])
}

/// The session, with the activity of the batch that is being written.
pub fn as_of_now(tx: &Tx, session: Session) -> Session {
    if tx.is_active(session.id) { Session { last_active_at: tx.now, ..session } } else { session }
}

/// Newest first.
pub fn list(db: &Db, workspace: WorkspaceId, source: Option<SourceId>, paging: Paging) -> Result<Vec<Session>> {
    let (column, id) = source.map_or(("workspace_id", workspace.0), |source| ("source_id", source.0));
    let sql = format!("{SELECT} AND s.{column} = ?1 ORDER BY s.thread_id DESC LIMIT ?2 OFFSET ?3");
    db.all(&sql, &[&id, &paging.fetch(), &paging.skip()])
}

/// The only change that a session's row ever gets: its name and history stay.
pub fn set_profile(tx: &Tx, id: ThreadId, profile: &str) -> Result<()> {
    tx.run("UPDATE sessions SET profile = ?2 WHERE thread_id = ?1", &[&id, &profile])
}

/// Lets a mind into the session. `event` brings it the envelope, unless an earlier one has.
pub fn admit(tx: &Tx, id: ThreadId, mind: &str, event: EventId) -> Result<()> {
    tx.run(
        "INSERT INTO thread_members (thread_id, name, workspace_id, last_active_at, opening_event_id)
         VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO NOTHING",
        &[&id, &mind, &tx.id(), &tx.now, &event],
    )
}

pub fn opening_event(db: &Db, id: ThreadId, mind: &str) -> Result<Option<EventId>> {
    let sql = "SELECT opening_event_id FROM thread_members WHERE thread_id = ?1 AND name = ?2";
    Ok(db.maybe(sql, &[&id, &mind])?.flatten())
}
