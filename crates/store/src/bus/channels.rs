//! Private channels: a name, an owner and invitations, for a thread.

use crate::chat::threads;
use crate::{Db, Tx};
use std::collections::BTreeMap;
use synapse_core::chat::ThreadKind;
use synapse_core::{Result, ThreadId, WorkspaceId};

pub struct Channel {
    pub thread: ThreadId,
    pub owner: String,
}

pub fn find(db: &Db, workspace: WorkspaceId, name: &str) -> Result<Option<Channel>> {
    let sql = "SELECT thread_id, owner FROM channels WHERE workspace_id = ?1 AND name = ?2";
    Ok(db.maybe(sql, &[&workspace, &name])?.map(|(thread, owner)| Channel { thread, owner }))
}

/// Its owner is its first member.
pub fn create(tx: &Tx, name: &str, label: &str, owner: &str) -> Result<ThreadId> {
    let thread = threads::create(tx, tx.id(), ThreadKind::Channel, name, tx.now)?.id;
    tx.run(
        "INSERT INTO channels (workspace_id, name, thread_id, owner, label) VALUES (?1, ?2, ?3, ?4, ?5)",
        &[&tx.id(), &name, &thread, &owner, &label],
    )?;
    threads::add_member(tx, thread, owner).map(|()| thread)
}

/// Frees the name. The thread stays, for the people to read.
pub fn remove(tx: &Tx, name: &str, thread: ThreadId) -> Result<()> {
    tx.run("DELETE FROM channel_invitations WHERE thread_id = ?1", &[&thread])?;
    tx.run("DELETE FROM channels WHERE workspace_id = ?1 AND name = ?2", &[&tx.id(), &name])
}

pub fn invite(tx: &Tx, thread: ThreadId, name: &str) -> Result<()> {
    tx.run(
        "INSERT INTO channel_invitations (thread_id, name) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
        &[&thread, &name],
    )
}

/// Whether there was one.
pub fn use_invitation(tx: &Tx, thread: ThreadId, name: &str) -> Result<bool> {
    tx.any("DELETE FROM channel_invitations WHERE thread_id = ?1 AND name = ?2 RETURNING thread_id", &[&thread, &name])
}

/// Each one's name and label.
pub fn of_member(db: &Db, workspace: WorkspaceId, member: &str) -> Result<BTreeMap<String, String>> {
    let sql = "SELECT c.name, c.label FROM channels c CROSS JOIN thread_members m
               WHERE c.workspace_id = ?1 AND m.thread_id = c.thread_id AND m.name = ?2";
    db.all(sql, &[&workspace, &member]).map(BTreeMap::from_iter)
}
