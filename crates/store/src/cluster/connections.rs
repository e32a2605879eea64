//! The bus connections of all nodes, for a node that starts, and for clearing up after one that is gone.

use crate::db::Json;
use crate::{Db, Tx};
use serde::{Serialize, de::DeserializeOwned};
use synapse_core::{NodeId, Result, WorkspaceId};

pub fn add(tx: &Tx, id: u64, node: NodeId, connection: &impl Serialize) -> Result<()> {
    let sql = "INSERT INTO connections (id, workspace_id, node_id, connection) VALUES (?1, ?2, ?3, ?4)";
    tx.run(sql, &[&id, &tx.id(), &node, &Json(connection)])
}

/// Whether it was there.
pub fn remove(tx: &Tx, id: u64) -> Result<bool> {
    tx.any("DELETE FROM connections WHERE id = ?1 RETURNING id", &[&id])
}

pub fn all<T: DeserializeOwned>(db: &Db, workspace: WorkspaceId) -> Result<Vec<T>> {
    let rows = db.all("SELECT connection FROM connections WHERE workspace_id = ?1", &[&workspace])?;
    Ok(rows.into_iter().map(|Json(connection)| connection).collect())
}

/// Those of nodes that are gone.
pub fn orphans<T: DeserializeOwned>(tx: &Tx) -> Result<Vec<T>> {
    let sql = "SELECT connection FROM connections WHERE workspace_id = ?1 AND node_id NOT IN (SELECT id FROM nodes)";
    Ok(tx.all(sql, &[&tx.id()])?.into_iter().map(|Json(connection)| connection).collect())
}
