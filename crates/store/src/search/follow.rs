//! Brings the index up to date with the log, one workspace at a time.

use super::Terms;
use crate::chat::messages;
use crate::{Db, workspaces};
use synapse_core::{MessageId, Result, Timestamp, WorkspaceId};

/// Messages that are loaded at a time, and the most in one transaction.
const STEP: usize = 128;
const BATCH: usize = 8192;

/// The last message and revision of all workspaces.
#[derive(Clone, Copy)]
pub(super) struct Seen(MessageId, i64);

/// What commits late with a lower id is passed over here, and caught by the workspace's next change or search.
pub(super) fn keep_up(log: &Db, terms: &Terms, seen: Option<Seen>) -> Result<Seen> {
    let changed = match seen {
        None => workspaces::versions(log)?.into_iter().map(|(id, _)| id).collect(),
        Some(Seen(message, revision)) => log.all(
            "SELECT workspace_id + 0 FROM messages WHERE id > ?1 UNION SELECT workspace_id + 0 FROM revisions WHERE id > ?2",
            &[&message, &revision],
        )?,
    };
    changed.into_iter().try_for_each(|workspace| catch_up(log, terms, workspace))?;
    Ok(Seen(messages::last_id(log)?, log.one("SELECT COALESCE(MAX(id), 0) FROM revisions", &[])?))
}

pub(super) fn catch_up(log: &Db, terms: &Terms, workspace: WorkspaceId) -> Result<()> {
    while terms.0.transaction(|| index_some(log, terms, workspace))? {}
    Ok(())
}

/// Returns whether there may be more.
fn index_some(log: &Db, terms: &Terms, workspace: WorkspaceId) -> Result<bool> {
    let db = &terms.0;
    db.run(
        "INSERT INTO search_cursors (workspace_id, created_at, message_id, revision_id)
         VALUES (?1, 0, 0, 0) ON CONFLICT DO NOTHING",
        &[&workspace],
    )?;
    let sql = format!(
        "SELECT created_at, message_id, revision_id FROM search_cursors WHERE workspace_id = ?1 {}",
        db.dialect("", "FOR UPDATE")
    );
    let (at, message, revision): (Timestamp, MessageId, i64) = db.one(&sql, &[&workspace])?;

    let new = messages::next_of(log, workspace, (at, message), BATCH)?;
    if let Some((at, message)) = new.last() {
        for step in new.chunks(STEP) {
            let ids: Vec<MessageId> = step.iter().map(|&(_, id)| id).collect();
            messages::load(log, &ids)?.iter().try_for_each(|entry| terms.add(entry))?;
        }
        db.run(
            "UPDATE search_cursors SET created_at = ?2, message_id = ?3 WHERE workspace_id = ?1",
            &[&workspace, at, message],
        )?;
        return Ok(true);
    }
    let sql = "SELECT id, message_id FROM revisions WHERE workspace_id = ?1 AND id > ?2 ORDER BY id LIMIT ?3";
    let revised: Vec<(i64, MessageId)> = log.all(sql, &[&workspace, &revision, &BATCH])?;
    let Some((revision, _)) = revised.last() else { return Ok(false) };
    for &(_, id) in &revised {
        terms.remove(id)?;
        messages::find(log, id)?.map_or(Ok(()), |entry| terms.add(&entry))?;
    }
    db.run("UPDATE search_cursors SET revision_id = ?2 WHERE workspace_id = ?1", &[&workspace, revision]).map(|()| true)
}
