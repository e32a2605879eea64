//! The log: one row for each message, whichever door it came through.

use super::{deliveries, files, questions, unread};
use crate::bus::mail;
use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx, errands};
use synapse_core::chat::{Entry, Hop, Message, Role, Route, ThreadKind};
use synapse_core::{MessageId, Result, ThreadId, Timestamp, WorkspaceId};

const SELECT: &str = "SELECT m.thread_id, m.role, m.sender, m.content, m.created_at, m.id, m.target, m.edited_at,
                             m.reply_to_id, m.metadata, t.kind, t.name, m.workspace_id, m.audience, m.addresses,
                             m.mentions, m.counterpart, m.extra
                      FROM messages m JOIN threads t ON t.id = m.thread_id";

impl FromRow for Entry {
    fn from_row(row: &mut Row) -> Result<Self> {
        let plain = Message::new(row.take()?, row.take()?, row.take()?, row.take()?, row.take()?);
        let message = Message {
            id: row.take()?,
            target: row.take()?,
            edited_at: row.take()?,
            reply_to_id: row.take()?,
            metadata: row.json()?,
            ..plain
        };
        let thread_kind = row.take()?;
        Ok(Self {
            message,
            thread_kind,
            channel: Some(row.take()?).filter(|_| thread_kind == ThreadKind::Channel),
            workspace: row.take()?,
            audience: row.take()?,
            addresses: row.json()?,
            mentions: row.json()?,
            counterpart: row.take()?,
            extra: row.take()?,
        })
    }
}

/// Those of `ids` that exist, with their files, oldest first.
pub fn load(db: &Db, ids: &[MessageId]) -> Result<Vec<Entry>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let mut entries: Vec<Entry> = db.all(&format!("{SELECT} WHERE m.id IN rarray(?1)"), &[&ids])?;
    entries.sort_unstable_by_key(|entry| entry.message.id);
    for (message, file) in files::of_messages(db, ids)? {
        if let Ok(at) = entries.binary_search_by_key(&message, |entry| entry.message.id) {
            entries[at].message.files.push(file);
        }
    }
    Ok(entries)
}

pub fn find(db: &Db, id: MessageId) -> Result<Option<Entry>> {
    Ok(load(db, &[id])?.pop())
}

pub fn sender(db: &Db, id: MessageId) -> Result<Option<String>> {
    db.maybe("SELECT sender FROM messages WHERE id = ?1", &[&id])
}

/// Without its files.
pub fn newest_request(db: &Db, session: ThreadId) -> Result<Option<Message>> {
    let sql = format!("{SELECT} WHERE m.thread_id = ?1 AND m.id < ?2 AND m.role <> 'agent' ORDER BY m.id DESC LIMIT 1");
    let mut before = MessageId::MAX;
    loop {
        match db.maybe::<Entry>(&sql, &[&session, &before])?.map(|entry| entry.message) {
            Some(message) if !message.is_request() => before = message.id,
            newest => return Ok(newest),
        }
    }
}

/// The workspace's next messages after this one, each as its time and its id.
pub(crate) fn next_of(
    db: &Db,
    workspace: WorkspaceId,
    (at, id): (Timestamp, MessageId),
    limit: usize,
) -> Result<Vec<(Timestamp, MessageId)>> {
    let sql =
        "SELECT created_at, id FROM messages WHERE workspace_id = ?1 AND role = ?2 AND (created_at, id) > (?3, ?4)
               ORDER BY created_at, id LIMIT ?5";
    let mut next = Vec::new();
    for role in Role::ALL {
        next.extend(db.all::<(Timestamp, MessageId)>(sql, &[&workspace, role, &at, &id, &limit])?);
    }
    next.sort_unstable();
    next.truncate(limit);
    Ok(next)
}

/// Who sent the next messages of all workspaces, and to whom.
pub fn hops_after(db: &Db, id: MessageId, limit: usize) -> Result<Vec<(WorkspaceId, Hop)>> {
    let sql = "SELECT workspace_id, id, created_at, thread_id, role, sender, audience, addresses FROM messages
               WHERE id > ?1 ORDER BY id LIMIT ?2";
    db.all(sql, &[&id, &limit])
}

impl FromRow for Hop {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            at: row.take()?,
            thread: row.take()?,
            role: row.take()?,
            sender: row.take()?,
            audience: row.take()?,
            addresses: row.json()?,
        })
    }
}

/// Gives the entry its id, and delivers it along `route`. `reached` tells whether an address got it live.
pub fn append(tx: &mut Tx, entry: &mut Entry, route: &Route, reached: impl Fn(&str) -> bool) -> Result<()> {
    let Entry { message, workspace, audience, addresses, mentions, counterpart, extra, .. } = &*entry;
    let attention = unread::count_new(tx, message, route);
    entry.message.id = MessageId(tx.insert(
        "INSERT INTO messages (workspace_id, thread_id, role, sender, audience, reply_to_id, created_at, minds_waiting,
                               unseen, target, addresses, mentions, metadata, extra, content, counterpart)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)",
        &[
            workspace,
            &message.thread_id,
            &message.role,
            &message.sender,
            audience,
            &message.reply_to_id,
            &message.created_at,
            &attention.minds_waiting,
            &attention.unseen,
            &message.target,
            &Json(addresses),
            &Json(mentions),
            &Json(&message.metadata),
            extra,
            &message.content,
            counterpart,
        ],
    )?);
    if route.kind != ThreadKind::Main {
        tx.note_activity(route.thread);
    }
    add_mentions(tx, entry)?;
    mail::add(tx, entry, route.is_directed(), reached)?;
    route.members.iter().try_for_each(|member| deliveries::add(tx, member.id, &entry.message))
}

/// Stores the new text and mentions of `before`.
pub fn rewrite(tx: &Tx, before: &Entry, after: &Entry) -> Result<()> {
    let Message { id, content, edited_at, .. } = &after.message;
    tx.run(
        "UPDATE messages SET content = ?2, edited_at = ?3, mentions = ?4 WHERE id = ?1",
        &[id, content, edited_at, &Json(&after.mentions)],
    )?;
    retract_text(tx, before)?;
    add_mentions(tx, after)
}

pub fn delete(tx: &mut Tx, entry: &Entry) -> Result<()> {
    deliveries::withdraw(tx, entry)?;
    mail::withdraw(tx, entry)?;
    files::detach_all(tx, entry.message.id)?;
    retract_text(tx, entry)?;
    questions::forget(tx, entry.message.id)?;
    errands::forget(tx, entry.message.id)?;
    tx.run("DELETE FROM messages WHERE id = ?1", &[&entry.message.id])
}

fn add_mentions(tx: &Tx, entry: &Entry) -> Result<()> {
    let sql = "INSERT INTO mentions (thread_id, name, message_id) VALUES (?1, ?2, ?3)";
    entry.mentions.iter().try_for_each(|name| tx.run(sql, &[&entry.message.thread_id, name, &entry.message.id]))
}

/// Removes what was derived from the entry's text.
fn retract_text(tx: &Tx, entry: &Entry) -> Result<()> {
    let sql = "DELETE FROM mentions WHERE thread_id = ?1 AND name = ?2 AND message_id = ?3";
    entry.mentions.iter().try_for_each(|name| tx.run(sql, &[&entry.message.thread_id, name, &entry.message.id]))?;
    tx.run("INSERT INTO revisions (workspace_id, message_id) VALUES (?1, ?2)", &[&entry.workspace, &entry.message.id])
}

/// Every message so far has this id or a lower one, and every later one of a locked workspace a higher one.
pub fn last_id(db: &Db) -> Result<MessageId> {
    // Another node may have committed higher ids than those that this one holds in reserve.
    db.give_up_reserved_ids();
    db.one("SELECT COALESCE(MAX(id), 0) FROM messages", &[])
}

pub(crate) fn last_time(db: &Db) -> Result<Timestamp> {
    Ok(db.maybe("SELECT created_at FROM messages ORDER BY id DESC LIMIT 1", &[])?.unwrap_or_default())
}

/// The workspace's newest message in this role from before `moment`.
pub fn last_before(
    db: &Db,
    workspace: WorkspaceId,
    role: Role,
    moment: Timestamp,
) -> Result<Option<(MessageId, Timestamp)>> {
    db.maybe(
        "SELECT id, created_at FROM messages WHERE workspace_id = ?1 AND role = ?2 AND created_at < ?3
         ORDER BY created_at DESC, id DESC LIMIT 1",
        &[&workspace, &role, &moment],
    )
}

/// The workspace's messages up to this id are from before `moment`, and all later ones are not.
pub fn boundary(db: &Db, workspace: WorkspaceId, moment: Timestamp) -> Result<MessageId> {
    Role::ALL.iter().try_fold(MessageId::default(), |boundary, &role| {
        Ok(last_before(db, workspace, role, moment)?.map_or(boundary, |(id, _)| id.max(boundary)))
    })
}
