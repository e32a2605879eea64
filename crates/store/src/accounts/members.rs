//! People and minds.

use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::accounts::{Member, MemberKind, Window};
use synapse_core::{MemberId, MessageId, Result, Timestamp, WorkspaceId};

pub struct NewMember<'a> {
    pub name: &'a str,
    pub kind: MemberKind,
    pub is_owner: bool,
    pub email: Option<&'a str>,
    pub secret_hash: &'a str,
    pub joined_after: MessageId,
    pub created_by: Option<&'a str>,
}

impl FromRow for Member {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            name: row.take()?,
            kind: row.take()?,
            is_owner: row.take()?,
            email: row.take()?,
            secret_hash: row.take()?,
            generation: row.take()?,
            roles: row.json()?,
            joined_after: row.take()?,
            created_by: row.take()?,
            created_at: row.take()?,
            last_seen_at: row.take()?,
            removed: row.take()?,
            window: match <(Option<_>, Option<_>, Option<_>)>::from_row(row)? {
                (Some(id), Some(mind), Some(mind_name)) => Some(Window { id, mind, mind_name }),
                _ => None,
            },
        })
    }
}

pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Member>> {
    db.all(
        "SELECT id, name, kind, is_owner, email, secret_hash, generation, roles, joined_after, created_by, created_at,
                last_seen_at, removed, window_id, seat_of, (SELECT name FROM members mind WHERE mind.id = m.seat_of)
         FROM members m WHERE workspace_id = ?1",
        &[&workspace],
    )
}

pub fn with_email(db: &Db, email: &str) -> Result<Option<(WorkspaceId, MemberId)>> {
    db.maybe("SELECT workspace_id, id FROM members WHERE email = ?1", &[&email])
}

pub fn add(db: &Db, workspace: WorkspaceId, member: &NewMember, now: Timestamp) -> Result<MemberId> {
    let NewMember { name, kind, is_owner, email, secret_hash, joined_after, created_by } = member;
    let id = db.insert(
        "INSERT INTO members (workspace_id, name, kind, is_owner, email, secret_hash, generation, roles, joined_after,
                              created_by, created_at, removed, unfolded_through, last_poll)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1, '[]', ?7, ?8, ?9, 0, ?7, '[]')",
        &[&workspace, name, kind, is_owner, email, secret_hash, joined_after, created_by, &now],
    );
    id.map(MemberId)
}

/// Ends everything that the old secret opened.
pub fn replace_secret(tx: &Tx, id: MemberId, secret_hash: &str, made_by: Option<&str>) -> Result<()> {
    tx.run(
        "UPDATE members SET secret_hash = ?2, generation = generation + 1, created_by = COALESCE(?3, created_by)
         WHERE id = ?1",
        &[&id, &secret_hash, &made_by],
    )
}

/// The name stays taken. The email address is free to register again.
pub fn remove(tx: &Tx, id: MemberId) -> Result<()> {
    let sql =
        "UPDATE members SET removed = 1, email = NULL, secret_hash = '', generation = generation + 1 WHERE id = ?1";
    tx.run(sql, &[&id])
}

pub fn set_roles(tx: &Tx, id: MemberId, roles: &[String]) -> Result<()> {
    tx.run("UPDATE members SET roles = ?2 WHERE id = ?1", &[&id, &Json(roles)])
}

/// Another node may have noted a later call.
pub fn note_seen(tx: &Tx, id: MemberId, at: Timestamp) -> Result<()> {
    tx.run("UPDATE members SET last_seen_at = ?2 WHERE id = ?1 AND COALESCE(last_seen_at, 0) < ?2", &[&id, &at])
}

/// As any node has noted it. The workspace's snapshot has it only as of its last change.
pub fn last_seen(db: &Db, id: MemberId) -> Result<Option<Timestamp>> {
    db.one("SELECT last_seen_at FROM members WHERE id = ?1", &[&id])
}

pub fn last_poll(db: &Db, id: MemberId) -> Result<Vec<MessageId>> {
    db.one("SELECT last_poll FROM members WHERE id = ?1", &[&id]).map(|Json(ids)| ids)
}

pub fn set_last_poll(tx: &Tx, id: MemberId, returned: &[MessageId]) -> Result<()> {
    tx.run("UPDATE members SET last_poll = ?2 WHERE id = ?1 AND last_poll <> ?2", &[&id, &Json(returned)])
}
