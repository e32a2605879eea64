//! The ways to reach people, and what has been sent along them.

use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::notifications::{Channel, Notifier};
use synapse_core::{MemberId, MessageId, NotifierId, Result, SourceId, TelegramUserId, WorkspaceId};

impl FromRow for Notifier {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { id: row.take()?, person: row.take()?, channel: row.json()?, created_at: row.take()? })
    }
}

/// A person who is removed has none.
pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Notifier>> {
    let sql = "SELECT n.id, n.member_id, n.channel, n.created_at FROM notifiers n JOIN members m ON m.id = n.member_id
               WHERE n.workspace_id = ?1 AND m.removed = 0 ORDER BY n.id";
    db.all(sql, &[&workspace])
}

pub fn add(tx: &Tx, person: MemberId, channel: Channel) -> Result<Notifier> {
    let sql = "INSERT INTO notifiers (workspace_id, member_id, channel, created_at) VALUES (?1, ?2, ?3, ?4)";
    let id = NotifierId(tx.insert(sql, &[&tx.id(), &person, &Json(&channel), &tx.now])?);
    Ok(Notifier { id, person, channel, created_at: tx.now })
}

pub fn remove(tx: &Tx, id: NotifierId) -> Result<()> {
    tx.run("DELETE FROM notifiers WHERE id = ?1", &[&id])
}

/// The stored key. A hub that has none takes on `proposed`.
pub fn push_key(db: &Db, proposed: &str) -> Result<String> {
    db.run("UPDATE hub SET push_key = ?1 WHERE push_key IS NULL", &[&proposed])?;
    db.one("SELECT push_key FROM hub", &[])
}

/// A message in a user's chat with a source's bot.
#[derive(Clone, Copy)]
pub struct ChatMessage {
    pub source: SourceId,
    pub user: TelegramUserId,
    pub id: i64,
}

pub fn note_shown(tx: &Tx, shown: ChatMessage, about: Option<MessageId>) -> Result<()> {
    tx.run(
        "INSERT INTO telegram_notifications (source_id, chat, chat_message, message_id) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (source_id, chat, chat_message) DO UPDATE SET message_id = excluded.message_id",
        &[&shown.source, &shown.user.0, &shown.id, &about],
    )
}

/// If it is a notification: the message that it tells of, if any.
pub fn subject_of(db: &Db, shown: ChatMessage) -> Result<Option<Option<MessageId>>> {
    let sql = "SELECT message_id FROM telegram_notifications WHERE source_id = ?1 AND chat = ?2 AND chat_message = ?3";
    db.maybe(sql, &[&shown.source, &shown.user.0, &shown.id])
}
