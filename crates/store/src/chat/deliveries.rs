//! One message for one member.
//!
//! A broadcast is stored with no deliveries. A member's rows for it are *unfolded* when that member comes to read.

use super::history::{self, Span};
use super::{seat_mail, threads, unread};
use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use std::sync::Arc;
use synapse_core::accounts::Member;
use synapse_core::chat::{Audience, Delivery, Entry, Label, Message, Progress, ThreadKind, UnreadMessage};
use synapse_core::{MemberId, MessageId, Result, ThreadId, Timestamp, Workspace};

const SELECT: &str = "SELECT message_id, thread_id, progress, handed_at, revised FROM deliveries WHERE member_id = ?1";
/// Spelled as in the index, or SQLite would not use it.
const OPEN: &str = "progress <> 'acknowledged' AND progress = ?2";

impl FromRow for Delivery {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            message: row.take()?,
            thread: row.take()?,
            progress: row.take()?,
            handed_at: row.take()?,
            revised: row.take()?,
        })
    }
}

pub(super) fn add(tx: &Tx, member: MemberId, message: &Message) -> Result<()> {
    tx.run(
        "INSERT INTO deliveries (member_id, message_id, thread_id, progress, handed_at, revised)
         VALUES (?1, ?2, ?3, 'waiting', 0, 0)",
        &[&member, &message.id, &message.thread_id],
    )
}

/// Starts the counts of a member who has just been added.
pub fn open_inbox(tx: &mut Tx, member: &Member) -> Result<()> {
    let backlog = broadcasts_after(tx, member, member.joined_after, usize::MAX)?;
    unread::count_newcomer(tx, member, &backlog)
}

/// The oldest unread, up to and including the message `through`.
pub fn unread(tx: &Tx, member: &Member, through: MessageId, limit: usize) -> Result<Vec<Delivery>> {
    unfold_next(tx, member, MessageId::default(), limit)?;
    // `handed_at` is 0 in all of them. Bound by `message_id` alone, SQLite would walk past all that were ever read.
    let sql =
        format!("{SELECT} AND {OPEN} AND (handed_at, message_id) <= (0, ?3) ORDER BY handed_at, message_id LIMIT ?4");
    tx.all(&sql, &[&member.id, &Progress::Waiting, &through, &limit])
}

/// The oldest unread of one thread. It unfolds nothing, so it needs no write.
pub fn backlog(
    db: &Db,
    workspace: &Workspace,
    member: &Member,
    thread: ThreadId,
    limit: usize,
) -> Result<Vec<UnreadMessage>> {
    let sql = format!(
        "SELECT message_id FROM deliveries WHERE member_id = ?1 AND {OPEN} AND handed_at = 0 AND thread_id = ?3
         ORDER BY message_id LIMIT ?4"
    );
    let mut ids: Vec<MessageId> = db.all(&sql, &[&member.id, &Progress::Waiting, &thread, &limit])?;
    let broadcasts: Vec<Label> = Audience::delivered_to(member.kind).map(Label::Broadcast).collect();
    let folded = Span::after(unfolded_through(db, member.id)?);
    ids.extend(history::ids(db, workspace.id, thread, &broadcasts, folded, limit)?);
    let sql = "SELECT id, sender FROM messages WHERE id IN rarray(?1) ORDER BY id LIMIT ?2";
    let found: Vec<(MessageId, String)> = db.all(sql, &[&&*ids, &limit])?;
    Ok(found.into_iter().map(|(id, sender)| UnreadMessage { id, sender }).collect())
}

/// Those at `progress` that were handed over in this period, both ends included, up to the message `through`.
pub fn handed_over(
    db: &Db,
    member: MemberId,
    progress: Progress,
    (from, to): (Timestamp, Timestamp),
    through: MessageId,
    limit: usize,
) -> Result<Vec<Delivery>> {
    let sql = format!(
        "{SELECT} AND {OPEN} AND handed_at BETWEEN ?3 AND ?4 AND message_id + 0 <= ?5
         ORDER BY handed_at, message_id LIMIT ?6"
    );
    db.all(&sql, &[&member, &progress, &from, &to, &through, &limit])
}

/// The oldest after the message `since`, read or not, in the threads that the member is still in.
pub fn after(tx: &Tx, member: &Member, since: MessageId, limit: usize) -> Result<Vec<Delivery>> {
    unfold_next(tx, member, since, limit)?;
    let sql = format!(
        "{SELECT} AND message_id > ?2 AND (thread_id = ?4 OR EXISTS (
             SELECT 1 FROM thread_members m WHERE m.thread_id = deliveries.thread_id AND m.name = ?5))
         ORDER BY message_id LIMIT ?3"
    );
    tx.all(&sql, &[&member.id, &since, &limit, &tx.workspace().main, &member.account()])
}

/// Those of these messages that were delivered to the member.
pub fn among(tx: &Tx, member: &Member, ids: &[MessageId]) -> Result<Vec<Delivery>> {
    let Some(&newest) = ids.iter().max() else { return Ok(Vec::new()) };
    unfold_through(tx, member, newest)?;
    tx.all(&format!("{SELECT} AND message_id IN rarray(?2)"), &[&member.id, &ids])
}

/// Moves deliveries on to `progress`, and returns how many of them were unread.
pub fn advance(tx: &mut Tx, member: &Member, deliveries: &[Delivery], progress: Progress) -> Result<usize> {
    seat_mail::follow(tx, member, deliveries, progress)?;
    set_progress(tx, member, deliveries, progress)
}

pub(super) fn set_progress(tx: &mut Tx, member: &Member, deliveries: &[Delivery], progress: Progress) -> Result<usize> {
    if deliveries.is_empty() {
        return Ok(0);
    }
    let ids: Vec<MessageId> = deliveries.iter().map(|delivery| delivery.message).collect();
    tx.run(
        "UPDATE deliveries SET progress = ?3, handed_at = ?4, revised = 0
         WHERE member_id = ?1 AND message_id IN rarray(?2)",
        &[&member.id, &&*ids, &progress, &tx.now],
    )?;
    let read: Vec<Delivery> = deliveries.iter().copied().filter(Delivery::is_unread).collect();
    unread::count_read(tx, member, &read)?;
    Ok(read.len())
}

/// Stops counting what a removed member never read. Its deliveries stay, to show that they failed.
pub fn abandon(tx: &mut Tx, member: &Member) -> Result<()> {
    let never_read = unread(tx, member, MessageId::MAX, usize::MAX)?;
    unread::count_read(tx, member, &never_read)
}

/// Gives up on what a mind has not acknowledged in a thread that it leaves. That shows as unconfirmed from now on.
pub fn forfeit(tx: &mut Tx, member: &Member, thread: ThreadId) -> Result<()> {
    let open = "progress <> 'acknowledged' AND thread_id = ?2";
    let never_read = tx.all(&format!("{SELECT} AND {open} AND progress = 'waiting'"), &[&member.id, &thread])?;
    unread::count_read(tx, member, &never_read)?;
    let sql = format!("UPDATE deliveries SET progress = 'redelivered', handed_at = 0 WHERE member_id = ?1 AND {open}");
    tx.run(&sql, &[&member.id, &thread])
}

/// Everyone whom the message was delivered to, removed members too.
pub fn of_message(db: &Db, workspace: &Workspace, entry: &Entry) -> Result<Vec<(Arc<Member>, Delivery)>> {
    let Message { id, thread_id, .. } = entry.message;
    let stored: Vec<(MemberId, Delivery)> = db.all(
        "SELECT m.id, d.message_id, d.thread_id, d.progress, d.handed_at, d.revised
         FROM members m CROSS JOIN deliveries d
         WHERE m.workspace_id = ?1 AND d.member_id = m.id AND d.message_id = ?2",
        &[&workspace.id, &id],
    )?;
    let folded: Vec<MemberId> = db.all(
        "SELECT id FROM members WHERE workspace_id = ?1 AND kind = ?2 AND unfolded_through < ?3 AND removed = 0",
        &[&workspace.id, &entry.audience.readers(), &id],
    )?;
    let all = stored.into_iter().chain(folded.into_iter().map(|member| (member, Delivery::waiting(id, thread_id))));
    Ok(all.filter_map(|(member, delivery)| Some((workspace.roster.by_id(member)?.clone(), delivery))).collect())
}

/// Makes a changed message unread again, and returns those for whom it was not.
pub fn reopen(tx: &mut Tx, entry: &Entry) -> Result<Vec<Arc<Member>>> {
    let mut reopened = Vec::new();
    for (member, delivery) in of_message(tx, &tx.workspace(), entry)? {
        let has_left =
            entry.thread_kind == ThreadKind::Channel && !threads::has_member(tx, delivery.thread, member.account())?;
        if !member.removed && !has_left && !delivery.is_unread() {
            tx.run(
                "UPDATE deliveries SET progress = 'waiting', handed_at = 0, revised = 1
                 WHERE member_id = ?1 AND message_id = ?2",
                &[&member.id, &delivery.message],
            )?;
            unread::count_unread_again(tx, &member, &entry.message)?;
            reopened.push(member);
        }
    }
    Ok(reopened)
}

pub(super) fn withdraw(tx: &mut Tx, entry: &Entry) -> Result<()> {
    for (member, delivery) in of_message(tx, &tx.workspace(), entry)? {
        if !member.removed && delivery.is_unread() {
            unread::count_read(tx, &member, &[delivery])?;
        }
        tx.run("DELETE FROM deliveries WHERE member_id = ?1 AND message_id = ?2", &[&member.id, &delivery.message])?;
    }
    unread::set_unseen(tx, &[entry.message.id], false)
}

fn broadcasts_after(tx: &Tx, member: &Member, after: MessageId, limit: usize) -> Result<Vec<MessageId>> {
    let labels: Vec<Label> = Audience::delivered_to(member.kind).map(Label::Broadcast).collect();
    history::ids(tx, tx.id(), tx.workspace().main, &labels, Span::after(after), limit)
}

fn unfolded_through(db: &Db, member: MemberId) -> Result<MessageId> {
    db.one("SELECT unfolded_through FROM members WHERE id = ?1", &[&member])
}

/// Unfolds the `count` broadcasts after `since` that are still folded.
fn unfold_next(tx: &Tx, member: &Member, since: MessageId, count: usize) -> Result<()> {
    let next = broadcasts_after(tx, member, since.max(unfolded_through(tx, member.id)?), count)?;
    next.last().map_or(Ok(()), |&last| unfold_through(tx, member, last))
}

fn unfold_through(tx: &Tx, member: &Member, last: MessageId) -> Result<()> {
    // An id from the future must not hide the broadcasts that are still to come.
    let (done, last) = (unfolded_through(tx, member.id)?, last.min(super::messages::last_id(tx)?));
    if last <= done {
        return Ok(());
    }
    for audience in Audience::delivered_to(member.kind) {
        tx.run(
            "INSERT INTO deliveries (member_id, message_id, thread_id, progress, handed_at, revised)
             SELECT ?1, id, thread_id, 'waiting', 0, 0 FROM messages
             WHERE thread_id = ?2 AND audience <> 'listed' AND audience = ?3 AND id > ?4 AND id <= ?5",
            &[&member.id, &tx.workspace().main, &audience, &done, &last],
        )?;
    }
    tx.run("UPDATE members SET unfolded_through = ?2 WHERE id = ?1", &[&member.id, &last])
}
