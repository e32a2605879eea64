//! Capability cards: one for each agent, until it expires or its connection ends.

use super::steps::{STEP, in_steps};
use crate::db::Json;
use crate::{Db, Tx};
use synapse_core::work::Card;
use synapse_core::{Result, Timestamp, WorkspaceId, name};

pub fn put(tx: &Tx, card: &Card, connection: Option<&str>, expires_at: Timestamp) -> Result<()> {
    tx.run(
        "INSERT INTO cards (workspace_id, agent, connection, expires_at, card) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT (workspace_id, agent) DO UPDATE SET connection = ?3, expires_at = ?4, card = ?5",
        &[&tx.id(), &card.agent, &connection, &expires_at, &Json(card)],
    )
}

/// In order of agent.
pub fn current(db: &Db, workspace: WorkspaceId, now: Timestamp) -> impl Iterator<Item = Result<Card>> {
    let sql = "SELECT agent, card FROM cards WHERE workspace_id = ?1 AND expires_at > ?2 AND agent > ?3
               ORDER BY agent LIMIT ?4";
    in_steps(String::new(), move |after| db.all(sql, &[&workspace, &now, &after, &STEP]))
}

pub(crate) fn end_with(tx: &Tx, connection: &str) -> Result<()> {
    let sql = "DELETE FROM cards WHERE workspace_id = ?1 AND agent IN (?2, ?3) AND connection = ?2";
    tx.run(sql, &[&tx.id(), &connection, &name::owner(connection)])
}

pub fn forget_old(db: &Db, now: Timestamp) -> Result<()> {
    db.run("DELETE FROM cards WHERE expires_at <= ?1", &[&now])
}
