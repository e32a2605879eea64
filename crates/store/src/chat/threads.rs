//! Threads, and who takes part in the channels and sessions.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::chat::{Reader, Thread, ThreadKind};
use synapse_core::{Paging, Result, ThreadId, Timestamp, Workspace, WorkspaceId};

impl FromRow for Thread {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { id: row.take()?, kind: row.take()?, name: row.take()? })
    }
}

pub(crate) fn create(db: &Db, workspace: WorkspaceId, kind: ThreadKind, name: &str, now: Timestamp) -> Result<Thread> {
    let sql = "INSERT INTO threads (workspace_id, kind, name, created_at, last_active_at) VALUES (?1, ?2, ?3, ?4, ?4)";
    Ok(Thread { id: ThreadId(db.insert(sql, &[&workspace, &kind, &name, &now])?), kind, name: name.into() })
}

pub(crate) fn main(db: &Db, workspace: WorkspaceId) -> Result<ThreadId> {
    db.one("SELECT id FROM threads WHERE workspace_id = ?1 AND kind = 'main'", &[&workspace])
}

pub fn find(db: &Db, workspace: WorkspaceId, id: ThreadId) -> Result<Option<Thread>> {
    db.maybe("SELECT id, kind, name FROM threads WHERE id = ?2 AND workspace_id = ?1", &[&workspace, &id])
}

pub(crate) fn mark_active(db: &Db, id: ThreadId, now: Timestamp) -> Result<()> {
    db.run("UPDATE threads SET last_active_at = ?2 WHERE id = ?1", &[&id, &now])?;
    db.run("UPDATE thread_members SET last_active_at = ?2 WHERE thread_id = ?1", &[&id, &now])
}

/// The threads that the reader may read, each with its last activity, the most recent first.
pub fn recent(
    db: &Db,
    workspace: &Workspace,
    reader: &Reader,
    kind: Option<ThreadKind>,
    paging: Paging,
) -> Result<Vec<(Thread, Timestamp)>> {
    const SELECT: &str = "SELECT t.id, t.kind, t.name, t.last_active_at FROM";
    let (is_wanted, kind) = kind.map_or(("t.kind <> ?2", ""), |kind| ("t.kind = ?2", kind.as_str()));
    let most = paging.skip() + paging.fetch();
    let mut threads: Vec<(Thread, Timestamp)> = if reader.is_person() {
        let sql = format!(
            "{SELECT} threads t WHERE workspace_id = ?1 AND {is_wanted} AND id <> ?3
             ORDER BY last_active_at DESC, id DESC LIMIT ?4"
        );
        db.all(&sql, &[&workspace.id, &kind, &workspace.main, &most])?
    } else {
        let sql = format!(
            "{SELECT} thread_members m CROSS JOIN threads t
             WHERE m.workspace_id = ?1 AND {is_wanted} AND m.name = ?3 AND t.id = m.thread_id
             ORDER BY m.last_active_at DESC, m.thread_id DESC LIMIT ?4"
        );
        db.all(&sql, &[&workspace.id, &kind, &reader.name, &most])?
    };
    // The main chat's activity is not recorded, which would add three pages to nearly every commit.
    let main = format!(
        "SELECT id, kind, name,
                COALESCE((SELECT created_at FROM messages WHERE thread_id = ?1 ORDER BY id DESC LIMIT 1), created_at)
         FROM threads t WHERE id = ?1 AND {is_wanted}"
    );
    threads.extend(db.maybe(&main, &[&workspace.main, &kind])?);
    threads.sort_by_key(|(thread, active_at)| std::cmp::Reverse((*active_at, thread.id)));
    Ok(threads.into_iter().skip(paging.skip()).take(paging.fetch()).collect())
}

/// Sorted.
pub fn members(db: &Db, thread: ThreadId) -> Result<Vec<String>> {
    let mut names: Vec<String> = db.all("SELECT name FROM thread_members WHERE thread_id = ?1", &[&thread])?;
    names.sort();
    Ok(names)
}

pub fn has_member(db: &Db, thread: ThreadId, name: &str) -> Result<bool> {
    db.any("SELECT 1 FROM thread_members WHERE thread_id = ?1 AND name = ?2", &[&thread, &name])
}

pub fn of_member(db: &Db, workspace: WorkspaceId, name: &str, limit: usize) -> Result<Vec<ThreadId>> {
    let sql = "SELECT thread_id FROM thread_members WHERE workspace_id = ?1 AND name = ?2 LIMIT ?3";
    db.all(sql, &[&workspace, &name, &limit])
}

pub fn add_member(tx: &Tx, thread: ThreadId, name: &str) -> Result<()> {
    tx.run(
        "INSERT INTO thread_members (thread_id, name, workspace_id, last_active_at)
         SELECT id, ?2, workspace_id, last_active_at FROM threads WHERE id = ?1 ON CONFLICT DO NOTHING",
        &[&thread, &name],
    )
}

pub fn remove_member(tx: &Tx, thread: ThreadId, name: &str) -> Result<()> {
    tx.run("DELETE FROM thread_members WHERE thread_id = ?1 AND name = ?2", &[&thread, &name])
}
