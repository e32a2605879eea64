use crate::db::{FromRow, Json, Row};
use crate::{Db, Tx};
use synapse_core::reaction::Profile;
use synapse_core::{Result, WorkspaceId, name};

impl FromRow for Profile {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self {
            name: row.take()?,
            model: row.take()?,
            prompt: row.take()?,
            description: row.take()?,
            tools: row.json()?,
        })
    }
}

/// Sorted, with the built-in `assistant` unless one is saved.
pub(crate) fn all(db: &Db, workspace: WorkspaceId) -> Result<Vec<Profile>> {
    let sql = "SELECT name, model, prompt, description, tools FROM profiles WHERE workspace_id = ?1";
    let mut profiles: Vec<Profile> = db.all(sql, &[&workspace])?;
    if profiles.iter().all(|profile| profile.name != name::ASSISTANT) {
        profiles.push(Profile::assistant());
    }
    profiles.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(profiles)
}

pub fn put(tx: &Tx, profile: &Profile) -> Result<()> {
    tx.run(
        "INSERT INTO profiles (workspace_id, name, model, prompt, description, tools) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT (workspace_id, name) DO UPDATE SET model = ?3, prompt = ?4, description = ?5, tools = ?6",
        &[&tx.id(), &profile.name, &profile.model, &profile.prompt, &profile.description, &Json(&profile.tools)],
    )
}

pub fn remove(tx: &Tx, name: &str) -> Result<()> {
    tx.run("DELETE FROM profiles WHERE workspace_id = ?1 AND name = ?2", &[&tx.id(), &name])
}
