//! The names that have been on the bus, their leases, and the addresses that are known.

use crate::work::{cards, waits};
use crate::{Db, Tx};
use synapse_core::target::{self, Matcher};
use synapse_core::{Result, Timestamp, WorkspaceId};

pub(super) fn note_address(tx: &Tx, address: &str, is_pattern: bool) -> Result<()> {
    tx.run(
        "INSERT INTO addresses (workspace_id, is_pattern, address) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING",
        &[&tx.id(), &is_pattern, &address],
    )
}

fn addresses(db: &Db, workspace: WorkspaceId, is_pattern: bool) -> Result<Vec<String>> {
    db.all("SELECT address FROM addresses WHERE workspace_id = ?1 AND is_pattern = ?2", &[&workspace, &is_pattern])
}

/// Whether any name on the bus has ever answered to this address or pattern.
pub fn was_seen(db: &Db, workspace: WorkspaceId, address: &str) -> Result<bool> {
    if target::is_pattern(address) {
        let matcher = Matcher::new(address);
        return Ok(addresses(db, workspace, false)?.iter().any(|seen| matcher.matches(seen)));
    }
    let sql = "SELECT 1 FROM addresses WHERE workspace_id = ?1 AND is_pattern = 0 AND address = ?2";
    db.any(sql, &[&workspace, &address])
}

/// `own`, and each pattern that mail was sent to and that matches one of them.
pub fn with_patterns(db: &Db, workspace: WorkspaceId, mut own: Vec<String>) -> Result<Vec<String>> {
    let mut patterns = addresses(db, workspace, true)?;
    patterns.retain(|pattern| {
        let matcher = Matcher::new(pattern);
        own.iter().any(|address| matcher.matches(address))
    });
    own.extend(patterns);
    Ok(own)
}

/// The hash of the name's lease, unless its holder left before `lapsed_at`.
pub fn lease(db: &Db, workspace: WorkspaceId, name: &str, lapsed_at: Timestamp) -> Result<Option<String>> {
    let sql = "SELECT lease_hash FROM bus_names
               WHERE workspace_id = ?1 AND name = ?2 AND (left_at IS NULL OR left_at > ?3)";
    Ok(db.maybe(sql, &[&workspace, &name, &lapsed_at])?.flatten())
}

pub fn arrive(tx: &Tx, name: &str, addresses: &[String], lease_hash: Option<&str>) -> Result<()> {
    addresses.iter().try_for_each(|address| note_address(tx, address, false))?;
    tx.run(
        "INSERT INTO bus_names (workspace_id, name, lease_hash) VALUES (?1, ?2, ?3)
         ON CONFLICT (workspace_id, name) DO UPDATE SET lease_hash = ?3, left_at = NULL",
        &[&tx.id(), &name, &lease_hash],
    )
}

/// Also ends what lasts as long as the connection: its waits and its card.
pub fn leave(tx: &Tx, name: &str) -> Result<()> {
    waits::end_for_waiter(tx, name)?;
    cards::end_with(tx, name)?;
    tx.run("UPDATE bus_names SET left_at = ?3 WHERE workspace_id = ?1 AND name = ?2", &[&tx.id(), &name, &tx.now])
}

/// For the first node to start: whoever was connected when the hub stopped has been away since `now`.
pub fn all_leave(db: &Db, now: Timestamp) -> Result<()> {
    db.run("DELETE FROM claim_waits", &[])?;
    db.run("DELETE FROM cards WHERE connection IS NOT NULL", &[])?;
    db.run("UPDATE bus_names SET left_at = ?1 WHERE left_at IS NULL", &[&now])
}

/// When the name or a sidecar of it was last on the bus; `now` if one still is.
pub fn last_seen(db: &Db, workspace: WorkspaceId, name: &str, now: Timestamp) -> Result<Option<Timestamp>> {
    let sql = "SELECT MAX(COALESCE(left_at, ?3)) FROM bus_names
               WHERE workspace_id = ?1 AND name IN (?2, ?2 || '-rx', ?2 || '-pane-rx')";
    db.one(sql, &[&workspace, &name, &now])
}
