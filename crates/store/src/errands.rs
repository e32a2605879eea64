//! Errands: requests to one agent, which their caller follows until they are answered.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::{MessageId, Result, RunId, ThreadId, Timestamp, WorkspaceId};

const SELECT: &str = "SELECT request_id, caller, agent, context, request_key, session_id, cancelled_at FROM errands";

pub struct Record {
    pub request: MessageId,
    pub caller: String,
    pub agent: String,
    pub context: String,
    pub key: String,
    /// None if the agent is a mind.
    pub session: Option<ThreadId>,
    pub cancelled_at: Option<Timestamp>,
}

impl FromRow for Record {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            request: row.take()?,
            caller: row.take()?,
            agent: row.take()?,
            context: row.take()?,
            key: row.take()?,
            session: row.take()?,
            cancelled_at: row.take()?,
        })
    }
}

pub fn add(tx: &Tx, new: &Record) -> Result<()> {
    tx.run(
        "INSERT INTO errands (workspace_id, request_id, caller, agent, context, request_key, session_id)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
        &[&tx.id(), &new.request, &new.caller, &new.agent, &new.context, &new.key, &new.session],
    )
}

pub fn find(db: &Db, workspace: WorkspaceId, request: MessageId) -> Result<Option<Record>> {
    db.maybe(&format!("{SELECT} WHERE request_id = ?1 AND workspace_id = ?2"), &[&request, &workspace])
}

pub fn last_in_context(tx: &Tx, caller: &str, agent: &str, context: &str) -> Result<Option<Record>> {
    let sql = format!(
        "{SELECT} WHERE workspace_id = ?1 AND caller = ?2 AND agent = ?3 AND context = ?4
         ORDER BY request_id DESC LIMIT 1"
    );
    tx.maybe(&sql, &[&tx.id(), &caller, &agent, &context])
}

pub fn cancel(tx: &Tx, request: MessageId) -> Result<()> {
    tx.run("UPDATE errands SET cancelled_at = ?2 WHERE request_id = ?1", &[&request, &tx.now])
}

pub(crate) fn forget(tx: &Tx, request: MessageId) -> Result<()> {
    tx.run("DELETE FROM errands WHERE request_id = ?1", &[&request])
}

/// The agents' messages that quote `request`, oldest first.
pub fn replies(db: &Db, request: MessageId) -> Result<Vec<MessageId>> {
    db.all("SELECT id FROM messages WHERE reply_to_id = ?1 AND role = 'agent' ORDER BY id", &[&request])
}

/// The first run that took `request` in. A run knows only the last of the requests that it answers.
pub fn run_for(db: &Db, session: ThreadId, request: MessageId) -> Result<Option<RunId>> {
    let sql = "SELECT id FROM runs WHERE session_id = ?1 AND request_id >= ?2 ORDER BY request_id, id LIMIT 1";
    db.maybe(sql, &[&session, &request])
}
