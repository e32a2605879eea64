//! Unread counts. Every change to who has a message unread passes through here.

use crate::tallies::Tally;
use crate::{Db, Tx};
use synapse_core::accounts::{Member, MemberKind};
use synapse_core::chat::{Delivery, Message, Role, Route};
use synapse_core::{MessageId, Result, ThreadId, Workspace, WorkspaceId};

pub fn of_member(db: &Db, workspace: &Workspace, member: &Member) -> Result<u64> {
    let own = Tally::Unread(member.name.clone(), None).read(db, workspace.id)?;
    Ok((own + Tally::Broadcasts(member.kind).read(db, workspace.id)?).unsigned_abs())
}

/// What a member has unread in each of these threads.
pub fn by_thread(db: &Db, workspace: &Workspace, member: &Member, threads: &[ThreadId]) -> Result<Vec<u64>> {
    let mut counts = Tally::Unread(member.name.clone(), None).read_by_thread(db, workspace.id, threads)?;
    *counts.entry(workspace.main).or_default() += Tally::Broadcasts(member.kind).read(db, workspace.id)?;
    Ok(threads.iter().map(|thread| counts.get(thread).map_or(0, |count| count.unsigned_abs())).collect())
}

pub fn by_any_mind(db: &Db, workspace: WorkspaceId) -> Result<u64> {
    Tally::AwaitingMinds.read(db, workspace).map(i64::unsigned_abs)
}

pub fn by_all_people(db: &Db, workspace: WorkspaceId, sender: &str) -> Result<u64> {
    Tally::Unseen(sender.into()).read(db, workspace).map(i64::unsigned_abs)
}

/// The columns of a message that say who is still to read it.
pub(super) struct Attention {
    pub minds_waiting: usize,
    pub unseen: bool,
}

pub(super) fn count_new(tx: &mut Tx, message: &Message, route: &Route) -> Attention {
    let listed_minds = route.members.iter().filter(|member| member.is_mind()).count();
    let (minds_waiting, is_for_people) = match route.audience.readers() {
        Some(MemberKind::Mind) => (tx.workspace().roster.mind_count(), false),
        Some(MemberKind::Person) => (0, true),
        None => (listed_minds, listed_minds < route.members.len()),
    };
    let unseen = is_for_people && message.role == Role::Agent;
    if let Some(kind) = route.audience.readers() {
        tx.tally(Tally::Broadcasts(kind), 1);
    }
    route.members.iter().for_each(|member| count_for(tx, member, route.thread, 1));
    if minds_waiting > 0 {
        tx.tally(Tally::AwaitingMinds, 1);
    }
    if unseen {
        tx.tally(Tally::Unseen(message.sender.clone()), 1);
    }
    Attention { minds_waiting, unseen }
}

/// These were unread, and no longer are.
pub(super) fn count_read(tx: &mut Tx, member: &Member, read: &[Delivery]) -> Result<()> {
    read.iter().for_each(|delivery| count_for(tx, member, delivery.thread, -1));
    let ids: Vec<MessageId> = read.iter().map(|delivery| delivery.message).collect();
    match member.kind {
        _ if ids.is_empty() => Ok(()),
        MemberKind::Mind => change_minds_waiting(tx, &ids, -1),
        MemberKind::Person => set_unseen(tx, &ids, false),
    }
}

/// The member had read this message, and must read it again.
pub(super) fn count_unread_again(tx: &mut Tx, member: &Member, message: &Message) -> Result<()> {
    count_for(tx, member, message.thread_id, 1);
    match member.kind {
        MemberKind::Mind => change_minds_waiting(tx, &[message.id], 1),
        MemberKind::Person if message.role == Role::Agent => set_unseen(tx, &[message.id], true),
        MemberKind::Person => Ok(()),
    }
}

/// Of all broadcasts so far, a new member has only those in `backlog` unread.
pub(super) fn count_newcomer(tx: &mut Tx, member: &Member, backlog: &[MessageId]) -> Result<()> {
    tx.write_tallies()?;
    let all = Tally::Broadcasts(member.kind).read(tx, tx.id())?;
    count_for(tx, member, tx.workspace().main, backlog.len() as i64 - all);
    if member.is_mind() { change_minds_waiting(tx, backlog, 1) } else { Ok(()) }
}

/// A mind has been given these, unread.
pub(super) fn count_copied(tx: &mut Tx, mind: &Member, copies: &[Delivery]) -> Result<()> {
    copies.iter().for_each(|delivery| count_for(tx, mind, delivery.thread, 1));
    change_minds_waiting(tx, &copies.iter().map(|delivery| delivery.message).collect::<Vec<_>>(), 1)
}

/// For a name that starts again.
pub(super) fn reset(tx: &mut Tx, member: &Member) -> Result<()> {
    tx.write_tallies()?;
    tx.run("DELETE FROM tallies WHERE workspace_id = ?1 AND kind = 'unread' AND owner = ?2", &[&tx.id(), &member.name])
}

fn count_for(tx: &mut Tx, member: &Member, thread: ThreadId, change: i64) {
    tx.tally(Tally::Unread(member.name.clone(), Some(thread)), change);
    tx.tally(Tally::Unread(member.name.clone(), None), change);
}

fn change_minds_waiting(tx: &mut Tx, ids: &[MessageId], change: i64) -> Result<()> {
    let sql = "UPDATE messages SET minds_waiting = minds_waiting + ?2 WHERE id IN rarray(?1) RETURNING minds_waiting";
    let waiting: Vec<i64> = tx.all(sql, &[&ids, &change])?;
    let awaited = waiting.iter().map(|&now| i64::from(now > 0) - i64::from(now - change > 0)).sum();
    tx.tally(Tally::AwaitingMinds, awaited);
    Ok(())
}

pub(super) fn set_unseen(tx: &mut Tx, ids: &[MessageId], unseen: bool) -> Result<()> {
    let sql = "UPDATE messages SET unseen = ?2 WHERE id IN rarray(?1) AND unseen <> ?2 RETURNING sender";
    for sender in tx.all(sql, &[&ids, &unseen])? {
        tx.tally(Tally::Unseen(sender), if unseen { 1 } else { -1 });
    }
    Ok(())
}
