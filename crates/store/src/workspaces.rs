//! The hub's identity, and each workspace's snapshot.

use crate::accounts::{members, pauses, tokens};
use crate::chat::threads;
use crate::db::Json;
use crate::outbox::{notifiers, webhooks};
use crate::reactions::{instructions, profiles, sources};
use crate::{Db, Tx};
use std::sync::Arc;
use synapse_core::accounts::Roster;
use synapse_core::chat::ThreadKind;
use synapse_core::reaction::Document;
use synapse_core::{Result, Settings, Timestamp, Workspace, WorkspaceId};

#[derive(Clone)]
pub struct Identity {
    pub hub_id: String,
    pub signing_key: String,
}

/// The stored identity. A new hub takes on `proposed`.
pub fn identity(db: &Db, proposed: &Identity) -> Result<Identity> {
    if let Some((hub_id, signing_key)) = db.maybe("SELECT hub_id, signing_key FROM hub", &[])? {
        return Ok(Identity { hub_id, signing_key });
    }
    db.run("INSERT INTO hub (hub_id, signing_key) VALUES (?1, ?2)", &[&proposed.hub_id, &proposed.signing_key])?;
    Ok(proposed.clone())
}

pub fn create(db: &Db, now: Timestamp) -> Result<WorkspaceId> {
    let sql = "INSERT INTO workspaces (version, settings) VALUES (1, ?1)";
    let id = WorkspaceId(db.insert(sql, &[&Json(Settings::default())])?);
    threads::create(db, id, ThreadKind::Main, "main", now)?;
    Ok(id)
}

pub fn versions(db: &Db) -> Result<Vec<(WorkspaceId, i64)>> {
    db.all("SELECT id, version FROM workspaces", &[])
}

pub fn load(db: &Db, id: WorkspaceId) -> Result<Arc<Workspace>> {
    let (version, Json(settings)) = db.one("SELECT version, settings FROM workspaces WHERE id = ?1", &[&id])?;
    Ok(Arc::new(Workspace {
        id,
        version,
        main: threads::main(db, id)?,
        // Read as a patch, so that a setting which is newer than the row has its default.
        settings: Settings::default().patched(settings),
        roster: Roster::new(members::all(db, id)?),
        bus_tokens: tokens::bus_tokens(db, id)?,
        paused: pauses::all(db, id)?,
        sources: sources::all(db, id)?,
        profiles: profiles::all(db, id)?,
        reaction: instructions::current(db, id, Document::Reaction)?,
        routing: instructions::current(db, id, Document::Routing)?,
        webhooks: webhooks::all(db, id)?,
        notifiers: notifiers::all(db, id)?,
    }))
}

pub fn save_settings(tx: &Tx, settings: &Settings) -> Result<()> {
    tx.run("UPDATE workspaces SET settings = ?2 WHERE id = ?1", &[&tx.id(), &Json(settings)])
}

/// SQLite has one writer anyway.
pub(crate) fn lock(db: &Db, id: WorkspaceId) -> Result<()> {
    db.dialect(None, Some("SELECT FROM workspaces WHERE id = ?1 FOR NO KEY UPDATE"))
        .map_or(Ok(()), |sql| db.run(sql, &[&id]))
}

pub(crate) fn version(db: &Db, id: WorkspaceId) -> Result<i64> {
    db.one("SELECT version FROM workspaces WHERE id = ?1", &[&id])
}

pub(crate) fn raise_version(db: &Db, id: WorkspaceId) -> Result<()> {
    db.run("UPDATE workspaces SET version = version + 1 WHERE id = ?1", &[&id])
}
