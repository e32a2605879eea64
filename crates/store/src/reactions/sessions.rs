//! Sessions: threads that events continue.

use crate::chat::threads;
use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::chat::ThreadKind;
use synapse_core::reaction::{LastRun, RunStatus, Session, Source};
use synapse_core::{Error, EventId, Paging, Result, SourceId, ThreadId, WorkspaceId};

const SELECT: &str = "SELECT t.id, t.name, s.source, s.session_key, s.profile, s.running,
                             (SELECT COUNT(reply_token) FROM sources WHERE id = s.source_id), s.continues_id,
                             s.last_run_status, s.last_run_error, t.created_at, t.last_active_at
                      FROM sessions s CROSS JOIN threads t WHERE t.id = s.thread_id";

impl FromRow for Session {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            name: row.take()?,
            source: row.take()?,
            session_key: row.take()?,
            profile: row.take()?,
            running: row.take()?,
            replies_outward: row.take()?,
            continues_id: row.take()?,
            last_run: match (row.take::<Option<RunStatus>>()?, row.take()?) {
                (Some(status), error) => Some(LastRun { status, error }),
                (None, _) => None,
            },
            created_at: row.take()?,
            last_active_at: row.take()?,
        })
    }
}

#[derive(Default)]
pub struct Opening<'a> {
    pub name: &'a str,
    pub profile: &'a str,
    /// None if a person starts it.
    pub source: Option<&'a Source>,
    pub key: Option<&'a str>,
    /// Only events of this conversation can join it.
    pub conversation: &'a str,
    pub continues_id: Option<ThreadId>,
}

pub fn open(tx: &Tx, Opening { name, profile, source, key, conversation, continues_id }: Opening) -> Result<Session> {
    let thread = threads::create(tx, tx.id(), ThreadKind::Session, name, tx.now)?;
    let replies_outward = source.is_some_and(Source::replies_outward);
    let (source_id, source) = source.map(|source| (source.id, source.name.clone())).unzip();
    tx.run(
        "INSERT INTO sessions (thread_id, workspace_id, source_id, source, session_key, profile, continues_id,
                               conversation)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        &[&thread.id, &tx.id(), &source_id, &source, &key, &profile, &continues_id, &conversation],
    )?;
    Ok(Session {
        id: thread.id,
        name: thread.name,
        source,
        session_key: key.map(Into::into),
        profile: profile.into(),
        running: false,
        replies_outward,
        continues_id,
        last_run: None,
        created_at: tx.now,
        last_active_at: tx.now,
    })
}

pub fn find(db: &Db, workspace: WorkspaceId, id: ThreadId) -> Result<Option<Session>> {
    db.maybe(&format!("{SELECT} AND s.thread_id = ?1 AND s.workspace_id = ?2"), &[&id, &workspace])
}

pub fn get(db: &Db, workspace: WorkspaceId, id: ThreadId) -> Result<Session> {
    find(db, workspace, id)?.ok_or_else(|| Error::not_found(format!("there is no session {id}")))
}

pub fn newest_with_key(db: &Db, source: SourceId, key: &str, conversation: &str) -> Result<Option<Session>> {
    let sql = format!(
        "{SELECT} AND s.source_id = ?1 AND s.session_key = ?2 AND s.conversation = ?3
         ORDER BY s.thread_id DESC LIMIT 1"
    );
    db.maybe(&sql, &[&source, &key, &conversation])
}

/// The service has given one of its conversations another id.
pub fn move_conversation(tx: &Tx, source: SourceId, from: &str, to: &str) -> Result<()> {
    tx.run("UPDATE sessions SET session_key = ?3 WHERE source_id = ?1 AND session_key = ?2", &[&source, &from, &to])?;
    tx.run("UPDATE sessions SET conversation = ?3 WHERE source_id = ?1 AND conversation = ?2", &[&source, &from, &to])
}

/// The session, with the activity of the batch that is being written.
pub fn as_of_now(tx: &Tx, session: Session) -> Session {
    if tx.is_active(session.id) { Session { last_active_at: tx.now, ..session } } else { session }
}

/// Newest first.
pub fn list(
    db: &Db,
    workspace: WorkspaceId,
    source: Option<SourceId>,
    status: Option<RunStatus>,
    paging: Paging,
) -> Result<Vec<Session>> {
    let filter = match (source, status) {
        (None, None) => "s.workspace_id = ?1",
        (Some(_), None) => "s.source_id = ?2",
        (None, Some(_)) => "s.workspace_id = ?1 AND s.last_run_status = ?3",
        (Some(_), Some(_)) => "s.workspace_id = ?1 AND s.last_run_status = ?3 AND s.source_id + 0 = ?2",
    };
    let sql = format!("{SELECT} AND {filter} ORDER BY s.thread_id DESC LIMIT ?4 OFFSET ?5");
    db.all(&sql, &[&workspace, &source, &status, &paging.fetch(), &paging.skip()])
}

/// Its name and history stay.
pub fn set_profile(tx: &Tx, id: ThreadId, profile: &str) -> Result<()> {
    tx.run("UPDATE sessions SET profile = ?2 WHERE thread_id = ?1", &[&id, &profile])
}

/// Lets a mind into the session. `event` brings it the envelope, unless an earlier one has.
pub fn admit(tx: &Tx, id: ThreadId, mind: &str, event: Option<EventId>) -> Result<()> {
    tx.run(
        "INSERT INTO thread_members (thread_id, name, workspace_id, last_active_at, opening_event_id)
         VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO NOTHING",
        &[&id, &mind, &tx.id(), &tx.now, &event],
    )
}
