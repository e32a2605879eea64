//! The agents whose deliveries are held.

use crate::{Db, Tx};
use std::collections::BTreeMap;
use synapse_core::{MessageId, Result, WorkspaceId};

pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<BTreeMap<String, MessageId>> {
    db.all("SELECT name, message_id FROM pauses WHERE workspace_id = ?1", &[&workspace]).map(BTreeMap::from_iter)
}

pub fn add(tx: &Tx, name: &str, last: MessageId) -> Result<()> {
    let sql = "INSERT INTO pauses (workspace_id, name, message_id) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    tx.run(sql, &[&tx.id(), &name, &last])
}

pub fn remove(tx: &Tx, name: &str) -> Result<()> {
    tx.run("DELETE FROM pauses WHERE workspace_id = ?1 AND name = ?2", &[&tx.id(), &name])
}
