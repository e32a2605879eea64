//! Finding what is old and done with, and removing it. Every function here does a bounded step.

use crate::bus::mail;
use crate::chat::{deliveries, messages, questions};
use crate::reactions::events;
use crate::{Db, Tx};
use synapse_core::chat::{Entry, Progress, QuestionStatus};
use synapse_core::reaction::EventStatus;
use synapse_core::{EventId, MessageId, Result, ThreadId, Timestamp, Workspace, WorkspaceId};

/// Few enough that other writes hardly wait.
const STEP: usize = 100;
const SPARE_REVISIONS: usize = 10_000;

/// The main chat and the channels.
pub fn chats(db: &Db, workspace: WorkspaceId) -> Result<Vec<ThreadId>> {
    db.all("SELECT id FROM threads WHERE workspace_id = ?1 AND kind IN ('main', 'channel')", &[&workspace])
}

/// The thread's next messages after the first id, up to and including the second.
pub fn next_messages(db: &Db, thread: ThreadId, after: MessageId, through: MessageId) -> Result<Vec<Entry>> {
    let sql = "SELECT id FROM messages WHERE thread_id = ?1 AND id > ?2 AND id <= ?3 ORDER BY id LIMIT ?4";
    messages::load(db, &db.all(sql, &[&thread, &after, &through, &STEP])?)
}

/// Whether someone has yet to get or acknowledge the message, or the hub is waiting for its answer.
pub fn is_owed(db: &Db, workspace: &Workspace, entry: &Entry, now: Timestamp) -> Result<bool> {
    let id = entry.message.id;
    let delivered = deliveries::of_message(db, workspace, entry)?;
    if delivered.iter().any(|(member, delivery)| !member.removed && delivery.progress != Progress::Acknowledged) {
        return Ok(true);
    }
    let is_a_members =
        |address: &str| workspace.roster.answers_to(address) || delivered.iter().any(|(it, _)| it.name == address);
    for address in entry.addresses.iter().filter(|address| !is_a_members(address)) {
        if mail::is_in_mailbox(db, workspace.id, address, id)? {
            return Ok(true);
        }
    }
    let question = if entry.message.is_question() { questions::find(db, id, now)? } else { None };
    Ok(question.is_some_and(|question| question.status == QuestionStatus::Open)
        || db.any("SELECT 1 FROM outbox WHERE message_id = ?1 AND status <> 'sent' LIMIT 1", &[&id])?)
}

/// The sessions that were last active before `moment`, past the one `after`.
pub fn next_idle_sessions(
    db: &Db,
    workspace: WorkspaceId,
    after: (Timestamp, ThreadId),
    moment: Timestamp,
) -> Result<Vec<(Timestamp, ThreadId)>> {
    let sql = "SELECT last_active_at, id FROM threads
               WHERE workspace_id = ?1 AND kind = 'session' AND (last_active_at, id) > (?2, ?3) AND last_active_at < ?4
               ORDER BY last_active_at, id LIMIT ?5";
    db.all(sql, &[&workspace, &after.0, &after.1, &moment, &STEP])
}

/// Whether nothing has happened in the session since `moment`, and nothing is due to.
pub fn is_at_rest(tx: &Tx, session: ThreadId, moment: Timestamp) -> Result<bool> {
    let sql = "SELECT 1 FROM threads WHERE id = ?1 AND last_active_at < ?2
               AND NOT EXISTS (SELECT 1 FROM runs WHERE session_id = ?1 AND ended_at IS NULL)
               AND NOT EXISTS (SELECT 1 FROM recalls WHERE session_id = ?1)";
    Ok(!tx.is_active(session) && tx.any(sql, &[&session, &moment])?)
}

/// For a session that has no messages left. Returns whether it is gone.
pub fn remove_session(tx: &mut Tx, session: ThreadId) -> Result<bool> {
    let routed: Vec<EventId> = tx.all("SELECT id FROM events WHERE session_id = ?1 LIMIT ?2", &[&session, &STEP])?;
    routed.iter().try_for_each(|&event| events::delete(tx, event))?;
    let mut is_more_left = routed.len() == STEP;
    for table in ["tool_rounds", "runs"] {
        let some = format!("SELECT id FROM {table} WHERE session_id = ?1 LIMIT ?2");
        let sql = format!("DELETE FROM {table} WHERE id IN ({some}) RETURNING id");
        is_more_left |= tx.all::<()>(&sql, &[&session, &STEP])?.len() == STEP;
    }
    if is_more_left {
        return Ok(false);
    }
    tx.write_tallies()?;
    tx.run(
        "DELETE FROM tallies WHERE workspace_id = ?1 AND kind = 'unread' AND thread_id = ?2
         AND owner IN (SELECT name FROM members WHERE workspace_id = ?1)",
        &[&tx.id(), &session],
    )?;
    for sql in [
        "UPDATE sessions SET continues_id = NULL WHERE continues_id = ?1
         AND (source_id, session_key) = (SELECT source_id, session_key FROM sessions WHERE thread_id = ?1)",
        "DELETE FROM thread_members WHERE thread_id = ?1",
        "DELETE FROM sessions WHERE thread_id = ?1",
        "DELETE FROM threads WHERE id = ?1",
    ] {
        tx.run(sql, &[&session])?;
    }
    Ok(true)
}

/// Of the oldest events with this status, those from before `moment`.
pub fn old_events(db: &Db, workspace: WorkspaceId, status: EventStatus, moment: Timestamp) -> Result<Vec<EventId>> {
    let sql = "SELECT id, received_at FROM events WHERE workspace_id = ?1 AND status = ?2 ORDER BY id LIMIT ?3";
    let oldest: Vec<(EventId, Timestamp)> = db.all(sql, &[&workspace, &status, &STEP])?;
    Ok(oldest.into_iter().filter(|&(_, at)| at < moment).map(|(id, _)| id).collect())
}

/// The revisions below this one are far enough back for the search index to have them on disk, once it has caught up.
pub fn oldest_needed_revision(db: &Db, workspace: WorkspaceId) -> Result<i64> {
    let sql = "SELECT id FROM revisions WHERE workspace_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2";
    Ok(db.maybe(sql, &[&workspace, &SPARE_REVISIONS])?.unwrap_or(0))
}

/// Returns whether there were any.
pub fn forget_revisions(tx: &Tx, below: i64) -> Result<bool> {
    let sql = "DELETE FROM revisions WHERE id IN (
                   SELECT id FROM revisions WHERE workspace_id = ?1 AND id < ?2 ORDER BY id LIMIT ?3) RETURNING id";
    tx.any(sql, &[&tx.id(), &below, &(10 * STEP)])
}
