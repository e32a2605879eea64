//! Who holds which task, and the index of the paths that they hold.

use super::steps::{STEP, in_steps};
use crate::db::Json;
use crate::{Db, Tx};
use synapse_core::work::{Claim, Scope};
use synapse_core::{Result, Timestamp, WorkspaceId};

/// The last claim on a task that was not released, and whether it is still held.
pub fn last(db: &Db, workspace: WorkspaceId, task_id: &str) -> Result<Option<(Claim, bool)>> {
    let sql = "SELECT claim, is_live FROM claims WHERE workspace_id = ?1 AND task_id = ?2";
    Ok(db.maybe(sql, &[&workspace, &task_id])?.map(|(Json(claim), is_live)| (claim, is_live)))
}

pub fn live(db: &Db, workspace: WorkspaceId, task_id: &str) -> Result<Option<Claim>> {
    Ok(last(db, workspace, task_id)?.filter(|(_, is_live)| *is_live).map(|(claim, _)| claim))
}

/// The live claims, or those that lapsed, in order of `task_id`.
pub fn all(db: &Db, workspace: WorkspaceId, is_live: bool) -> impl Iterator<Item = Result<Claim>> {
    let sql = "SELECT task_id, claim FROM claims WHERE workspace_id = ?1 AND is_live = ?2 AND task_id > ?3
               ORDER BY task_id LIMIT ?4";
    in_steps(String::new(), move |after| db.all(sql, &[&workspace, &is_live, &after, &STEP]))
}

/// Another owner's claim on another task that overlaps `scope`.
pub fn rival(tx: &Tx, scope: &Scope, owner: &str, task_id: &str) -> Result<Option<Claim>> {
    let keys = scope.rival_keys();
    // Two ranges in place of `<>`, which would walk past all of this owner's own claims.
    for side in ["<", ">"] {
        let sql = format!(
            "SELECT task_id FROM claim_keys
             WHERE workspace_id = ?1 AND scope_key IN rarray(?2) AND owner {side} ?3 AND task_id <> ?4 LIMIT 1"
        );
        if let Some(rival) = tx.maybe::<String>(&sql, &[&tx.id(), &&*keys, &owner, &task_id])? {
            return live(tx, tx.id(), &rival);
        }
    }
    Ok(None)
}

pub fn next_epoch(tx: &Tx) -> Result<i64> {
    tx.one("UPDATE workspaces SET last_epoch = last_epoch + 1 WHERE id = ?1 RETURNING last_epoch", &[&tx.id()])
}

pub fn workspaces_with_expired(db: &Db, now: Timestamp) -> Result<Vec<WorkspaceId>> {
    db.all("SELECT DISTINCT workspace_id + 0 FROM claims WHERE is_live = 1 AND expires_at <= ?1", &[&now])
}

pub fn expired(tx: &Tx) -> Result<Vec<Claim>> {
    let sql = "SELECT claim FROM claims WHERE is_live = 1 AND expires_at <= ?2 AND workspace_id + 0 = ?1
               ORDER BY expires_at";
    Ok(tx.all(sql, &[&tx.id(), &tx.now])?.into_iter().map(|Json(claim)| claim).collect())
}

/// The live claims whose holders are not known to have been around after `moment`.
pub fn unattended_since(tx: &Tx, moment: Timestamp) -> Result<Vec<Claim>> {
    let sql = "SELECT claim FROM claims WHERE workspace_id = ?1 AND is_live = 1 AND attended_at <= ?2
               ORDER BY attended_at";
    Ok(tx.all(sql, &[&tx.id(), &moment])?.into_iter().map(|Json(claim)| claim).collect())
}

pub fn note_attended(tx: &Tx, task_id: &str, at: Timestamp) -> Result<()> {
    tx.run("UPDATE claims SET attended_at = ?3 WHERE workspace_id = ?1 AND task_id = ?2", &[&tx.id(), &task_id, &at])
}

/// Replaces what is stored for the claim's task.
pub(super) fn put(tx: &Tx, claim: &Claim, is_live: bool) -> Result<()> {
    remove(tx, &claim.task_id)?;
    tx.run(
        "INSERT INTO claims (workspace_id, task_id, is_live, expires_at, attended_at, claim)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        &[&tx.id(), &claim.task_id, &is_live, &claim.lease_expires_at, &tx.now, &Json(claim)],
    )?;
    let sql = "INSERT INTO claim_keys (workspace_id, scope_key, owner, task_id) VALUES (?1, ?2, ?3, ?4)";
    let keys = if is_live { claim.scope.held_keys() } else { Vec::new() };
    keys.iter().try_for_each(|key| tx.run(sql, &[&tx.id(), key, &claim.owner, &claim.task_id]))
}

pub(super) fn remove(tx: &Tx, task_id: &str) -> Result<()> {
    let Some((claim, _)) = last(tx, tx.id(), task_id)? else { return Ok(()) };
    tx.run(
        "DELETE FROM claim_keys WHERE workspace_id = ?1 AND scope_key IN rarray(?2) AND owner = ?3 AND task_id = ?4",
        &[&tx.id(), &&*claim.scope.held_keys(), &claim.owner, &task_id],
    )?;
    tx.run("DELETE FROM claims WHERE workspace_id = ?1 AND task_id = ?2", &[&tx.id(), &task_id])
}
