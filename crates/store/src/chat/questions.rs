//! Which messages are questions, and what became of each.

use crate::{Db, Tx};
use synapse_core::chat::QuestionStatus;
use synapse_core::{MessageId, Paging, Result, Timestamp, WorkspaceId};

pub struct Question {
    pub status: QuestionStatus,
    pub expires_at: Timestamp,
    pub answer: Option<MessageId>,
}

pub fn add(tx: &Tx, id: MessageId, expires_at: Timestamp) -> Result<()> {
    let sql = "INSERT INTO questions (message_id, workspace_id, status, expires_at) VALUES (?1, ?2, 'open', ?3)";
    tx.run(sql, &[&id, &tx.id(), &expires_at])
}

pub fn find(db: &Db, id: MessageId, now: Timestamp) -> Result<Option<Question>> {
    let found = db.maybe("SELECT status, expires_at, answer_id FROM questions WHERE message_id = ?1", &[&id])?;
    Ok(found.map(|(status, expires_at, answer)| {
        let has_expired = status == QuestionStatus::Open && expires_at <= now;
        Question { status: if has_expired { QuestionStatus::Expired } else { status }, expires_at, answer }
    }))
}

/// Oldest first.
pub fn open(db: &Db, workspace: WorkspaceId, now: Timestamp, paging: Paging) -> Result<Vec<MessageId>> {
    let sql = "SELECT message_id FROM questions WHERE workspace_id = ?1 AND status = 'open' AND expires_at > ?2
               ORDER BY message_id + 0 LIMIT ?3 OFFSET ?4";
    db.all(sql, &[&workspace, &now, &paging.fetch(), &paging.skip()])
}

/// Without an answer, it is withdrawn.
pub fn close(tx: &Tx, id: MessageId, answer: Option<MessageId>) -> Result<()> {
    let status = if answer.is_some() { QuestionStatus::Answered } else { QuestionStatus::Withdrawn };
    tx.run("UPDATE questions SET status = ?2, answer_id = ?3 WHERE message_id = ?1", &[&id, &status, &answer])
}

pub(super) fn forget(tx: &Tx, id: MessageId) -> Result<()> {
    tx.run("DELETE FROM questions WHERE message_id = ?1", &[&id])
}
