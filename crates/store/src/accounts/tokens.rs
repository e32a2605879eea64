//! Invitations and bus tokens.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::accounts::{BusToken, Invitation};
use synapse_core::{Result, Timestamp, TokenId, WorkspaceId};

impl FromRow for Invitation {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { id: row.take()?, created_by: row.take()?, expires_at: row.take()? })
    }
}

pub fn invite(tx: &Tx, code_hash: &str, created_by: &str, expires_at: Timestamp) -> Result<TokenId> {
    let sql = "INSERT INTO invitations (workspace_id, code_hash, created_by, expires_at) VALUES (?1, ?2, ?3, ?4)";
    tx.insert(sql, &[&tx.id(), &code_hash, &created_by, &expires_at]).map(TokenId)
}

pub fn invitations(db: &Db, workspace: WorkspaceId, now: Timestamp) -> Result<Vec<Invitation>> {
    let sql =
        "SELECT id, created_by, expires_at FROM invitations WHERE workspace_id = ?1 AND expires_at > ?2 ORDER BY id";
    db.all(sql, &[&workspace, &now])
}

pub fn invitation(db: &Db, code_hash: &str, now: Timestamp) -> Result<Option<(WorkspaceId, TokenId)>> {
    db.maybe("SELECT workspace_id, id FROM invitations WHERE code_hash = ?1 AND expires_at > ?2", &[&code_hash, &now])
}

/// Whether there was one.
pub fn remove_invitation(tx: &Tx, id: TokenId) -> Result<bool> {
    tx.any("DELETE FROM invitations WHERE workspace_id = ?1 AND id = ?2 RETURNING id", &[&tx.id(), &id])
}

impl FromRow for BusToken {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            secret_hash: row.take()?,
            created_by: row.take()?,
            created_at: row.take()?,
            last_used_at: row.take()?,
        })
    }
}

pub fn bus_tokens(db: &Db, workspace: WorkspaceId) -> Result<Vec<BusToken>> {
    db.all(
        "SELECT id, secret_hash, created_by, created_at, last_used_at FROM bus_tokens
         WHERE workspace_id = ?1 ORDER BY id",
        &[&workspace],
    )
}

pub fn add_bus_token(tx: &Tx, secret_hash: &str, created_by: &str) -> Result<TokenId> {
    let sql = "INSERT INTO bus_tokens (workspace_id, secret_hash, created_by, created_at) VALUES (?1, ?2, ?3, ?4)";
    tx.insert(sql, &[&tx.id(), &secret_hash, &created_by, &tx.now]).map(TokenId)
}

pub fn note_bus_token_used(tx: &Tx, id: TokenId) -> Result<()> {
    tx.run("UPDATE bus_tokens SET last_used_at = ?2 WHERE id = ?1", &[&id, &tx.now])
}

/// Whether there was one.
pub fn remove_bus_token(tx: &Tx, id: TokenId) -> Result<bool> {
    tx.any("DELETE FROM bus_tokens WHERE workspace_id = ?1 AND id = ?2 RETURNING id", &[&tx.id(), &id])
}
