//! Every version of the reaction and routing documents.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::reaction::{Document, Instructions, Version};
use synapse_core::{Paging, Result, WorkspaceId};

impl FromRow for Instructions {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { doc: row.take()?, version: row.take()?, content: row.take()? })
    }
}

pub(crate) fn current(db: &Db, workspace: WorkspaceId, doc: Document) -> Result<Instructions> {
    let sql = "SELECT doc, version, content FROM instructions WHERE workspace_id = ?1 AND doc = ?2
               ORDER BY version DESC LIMIT 1";
    Ok(db.maybe(sql, &[&workspace, &doc])?.unwrap_or(Instructions { doc, version: 0, content: String::new() }))
}

pub fn version(db: &Db, workspace: WorkspaceId, doc: Document, version: u32) -> Result<Option<Instructions>> {
    let sql = "SELECT doc, version, content FROM instructions WHERE workspace_id = ?1 AND doc = ?2 AND version = ?3";
    db.maybe(sql, &[&workspace, &doc, &version])
}

/// Newest first.
pub fn versions(db: &Db, workspace: WorkspaceId, doc: Document, paging: Paging) -> Result<Vec<Version>> {
    let sql = "SELECT doc, version, content, saved_by, saved_at FROM instructions WHERE workspace_id = ?1 AND doc = ?2
               ORDER BY version DESC LIMIT ?3 OFFSET ?4";
    let rows = db.all(sql, &[&workspace, &doc, &paging.fetch(), &paging.skip()])?.into_iter();
    Ok(rows.map(|(instructions, saved_by, saved_at)| Version { instructions, saved_by, saved_at }).collect())
}

pub fn save(tx: &Tx, instructions: &Instructions, saved_by: &str) -> Result<()> {
    tx.run(
        "INSERT INTO instructions (workspace_id, doc, version, saved_by, saved_at, content)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        &[&tx.id(), &instructions.doc, &instructions.version, &saved_by, &tx.now, &instructions.content],
    )
}
