//! Runs: the queue of them, and what became of each.

use super::{events, sessions};
use crate::chat::messages;
use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::reaction::{Run, RunStatus, TokenUse};
use synapse_core::sources::ReplyTo;
use synapse_core::{MessageId, Paging, Result, RunId, SourceId, ThreadId, Timestamp};

const COLUMNS: &str = "id, session_id, profile, status, error, request_id, answers_event, attempts, input_tokens,
                       output_tokens, created_at, started_at, ended_at";
/// Spelled as in the index, or SQLite would not use it.
const OPEN: &str = "workspace_id = ?1 AND ended_at IS NULL AND status = ?2";
/// A failure is looked for among this many of a session's runs for events, so that a long session costs no more.
const RECENT_ANSWERS: usize = 100;

impl FromRow for Run {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            session_id: row.take()?,
            profile: row.take()?,
            status: row.take()?,
            error: row.take()?,
            request_id: row.take()?,
            answers_event: row.take()?,
            attempts: row.take()?,
            usage: TokenUse { input_tokens: row.take()?, output_tokens: row.take()? },
            created_at: row.take()?,
            started_at: row.take()?,
            ended_at: row.take()?,
            tool_calls: Vec::new(),
        })
    }
}

pub fn find(db: &Db, id: RunId) -> Result<Option<Run>> {
    db.maybe(&format!("SELECT {COLUMNS} FROM runs WHERE id = ?1"), &[&id])
}

/// Newest first.
pub fn of_session(db: &Db, session: ThreadId, paging: Paging) -> Result<Vec<Run>> {
    let sql = format!("SELECT {COLUMNS} FROM runs WHERE session_id = ?1 ORDER BY id DESC LIMIT ?2 OFFSET ?3");
    db.all(&sql, &[&session, &paging.fetch(), &paging.skip()])
}

pub fn last(db: &Db, session: ThreadId) -> Result<Option<Run>> {
    db.maybe(&format!("SELECT {COLUMNS} FROM runs WHERE session_id = ?1 ORDER BY id DESC LIMIT 1"), &[&session])
}

/// The run that the session shows, and that a retry repeats: its last, unless it is at rest and still owes an answer
/// to the outside.
pub fn shown(tx: &Tx, session: ThreadId) -> Result<Option<Run>> {
    let last = last(tx, session)?;
    let is_at_rest = last.as_ref().is_some_and(|run| run.ended_at.is_some());
    if is_at_rest && sessions::get(tx, tx.id(), session)?.replies_outward {
        return Ok(unanswered(tx, session)?.or(last));
    }
    Ok(last)
}

/// The newest failed run whose answer would have left the hub, and for whose place there has been no run since.
fn unanswered(db: &Db, session: ThreadId) -> Result<Option<Run>> {
    let sql =
        format!("SELECT {COLUMNS} FROM runs WHERE session_id = ?1 AND answers_event = 1 ORDER BY id DESC LIMIT ?2");
    let mut recent: Vec<Run> = db.all(&sql, &[&session, &RECENT_ANSWERS])?;
    recent.truncate(recent.iter().rposition(|run| run.status == RunStatus::Failed).map_or(0, |oldest| oldest + 1));
    let mut served = Vec::new();
    for run in recent {
        match place_of(db, run.request_id)?.filter(|place| !served.contains(place)) {
            Some(_) if run.status == RunStatus::Failed => return Ok(Some(run)),
            place => served.extend(place),
        }
    }
    Ok(None)
}

/// Where the answer to a request goes, in a session that replies outward.
pub fn place_of(db: &Db, request: MessageId) -> Result<Option<ReplyTo>> {
    let event = messages::find(db, request)?.and_then(|request| request.message.event_id());
    Ok(event.map_or(Ok(None), |event| events::reply_to(db, event))?.map(ReplyTo::place))
}

/// The session's running and queued runs, in the order of their turns.
pub fn open(db: &Db, session: ThreadId) -> Result<Vec<Run>> {
    db.all(&format!("SELECT {COLUMNS} FROM runs WHERE session_id = ?1 AND ended_at IS NULL ORDER BY id"), &[&session])
}

/// What a queued run is to do.
pub struct Order<'a> {
    pub profile: &'a str,
    pub request: MessageId,
    pub answers_event: bool,
    pub held_until: Timestamp,
}

pub fn queue(tx: &Tx, session: ThreadId, order: &Order) -> Result<()> {
    tx.run(
        "INSERT INTO runs (workspace_id, session_id, source_id, profile, status, request_id, answers_event, attempts,
                           called_tool, input_tokens, output_tokens, created_at, held_until)
         SELECT workspace_id, thread_id, COALESCE(source_id, 0), ?2, 'queued', ?3, ?4, 0, 0, 0, 0, ?5, ?6
         FROM sessions WHERE thread_id = ?1",
        &[&session, &order.profile, &order.request, &order.answers_event, &tx.now, &order.held_until],
    )?;
    summarize(tx, session)
}

pub fn amend(tx: &Tx, id: RunId, order: &Order) -> Result<()> {
    tx.run(
        "UPDATE runs SET profile = ?2, request_id = ?3, answers_event = ?4, held_until = ?5 WHERE id = ?1",
        &[&id, &order.profile, &order.request, &order.answers_event, &order.held_until],
    )
}

/// The running run takes over the requests of a queued one.
pub fn absorb(tx: &Tx, running: RunId, queued: &Run) -> Result<()> {
    tx.run("UPDATE runs SET request_id = ?2 WHERE id = ?1", &[&running, &queued.request_id])?;
    tx.run("DELETE FROM runs WHERE id = ?1", &[&queued.id])?;
    summarize(tx, queued.session_id)
}

pub fn running(tx: &Tx) -> Result<Vec<Run>> {
    tx.all(&format!("SELECT {COLUMNS} FROM runs WHERE {OPEN}"), &[&tx.id(), &RunStatus::Running])
}

/// The oldest run that could start now, of the first source from `source` on that has one.
pub fn next_due(tx: &Tx, source: SourceId) -> Result<Option<(SourceId, RunId)>> {
    let sql = format!(
        "SELECT source_id, id FROM runs r WHERE {OPEN} AND source_id >= ?3 AND held_until <= ?4
         AND NOT EXISTS (SELECT 1 FROM runs o WHERE o.session_id = r.session_id AND o.ended_at IS NULL AND o.id < r.id)
         ORDER BY source_id, id LIMIT 1"
    );
    tx.maybe(&sql, &[&tx.id(), &RunStatus::Queued, &source, &tx.now])
}

/// When the next run that is held back may start.
pub fn next_release(tx: &Tx) -> Result<Option<Timestamp>> {
    let sql = format!("SELECT MIN(held_until) FROM runs WHERE {OPEN} AND held_until > ?3");
    tx.one(&sql, &[&tx.id(), &RunStatus::Queued, &tx.now])
}

pub fn start(tx: &Tx, id: RunId) -> Result<Run> {
    let sql = format!(
        "UPDATE runs SET status = 'running', attempts = attempts + 1, started_at = ?2 WHERE id = ?1 RETURNING {COLUMNS}"
    );
    let run: Run = tx.one(&sql, &[&id, &tx.now])?;
    summarize(tx, run.session_id).map(|()| run)
}

/// Ends the run, or puts it back in the queue.
pub fn set_status(tx: &Tx, run: &Run, status: RunStatus, error: Option<&str>) -> Result<()> {
    let ended_at = (status != RunStatus::Queued).then_some(tx.now);
    tx.run(
        "UPDATE runs SET status = ?2, error = ?3, ended_at = ?4 WHERE id = ?1",
        &[&run.id, &status, &error, &ended_at],
    )?;
    summarize(tx, run.session_id)
}

pub fn add_usage(tx: &Tx, id: RunId, usage: TokenUse) -> Result<()> {
    let sql = "UPDATE runs SET input_tokens = input_tokens + ?2, output_tokens = output_tokens + ?3 WHERE id = ?1";
    tx.run(sql, &[&id, &usage.input_tokens, &usage.output_tokens])
}

pub fn note_tool_called(tx: &Tx, id: RunId) -> Result<()> {
    tx.run("UPDATE runs SET called_tool = 1 WHERE id = ?1", &[&id])
}

pub fn has_called_tool(db: &Db, id: RunId) -> Result<bool> {
    db.one("SELECT called_tool FROM runs WHERE id = ?1", &[&id])
}

fn summarize(tx: &Tx, session: ThreadId) -> Result<()> {
    let (status, error) = shown(tx, session)?.map_or((None, None), |run| (Some(run.status), run.error));
    tx.run(
        "UPDATE sessions SET
            running = (SELECT COUNT(*) FROM runs WHERE session_id = ?1 AND status = 'running'),
            last_run_status = ?2, last_run_error = ?3
         WHERE thread_id = ?1",
        &[&session, &status, &error],
    )
}
