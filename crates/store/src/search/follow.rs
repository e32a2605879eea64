//! Brings the index up to date with the log, one workspace at a time.

use super::Terms;
use crate::chat::messages;
use crate::{Db, workspaces};
use foldhash::HashMap;
use synapse_core::{MessageId, Result, Timestamp, WorkspaceId};

/// Messages that are loaded at a time, and the most in one transaction.
const STEP: usize = 128;
const BATCH: usize = 8192;
/// A transaction that has this much text takes no more. PostgreSQL ends one that is silent for long.
const BATCH_BYTES: usize = 8 << 20;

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

    let new = one_batch(log, messages::next_of(log, workspace, (at, message), BATCH)?)?;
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
    let revised: Vec<(i64, MessageId)> = one_batch(log, log.all(sql, &[&workspace, &revision, &BATCH])?)?;
    let Some((revision, _)) = revised.last() else { return Ok(false) };
    for &(_, id) in &revised {
        terms.remove(id)?;
        messages::find(log, id)?.map_or(Ok(()), |entry| terms.add(&entry))?;
    }
    db.run("UPDATE search_cursors SET revision_id = ?2 WHERE workspace_id = ?1", &[&workspace, revision]).map(|()| true)
}

/// The first of `next`, up to and including the message that fills a batch.
fn one_batch<T>(log: &Db, mut next: Vec<(T, MessageId)>) -> Result<Vec<(T, MessageId)>> {
    let sql = "SELECT id, CAST(octet_length(content) + octet_length(metadata) AS BIGINT) FROM messages
               WHERE id IN rarray(?1)";
    let (mut count, mut bytes) = (0, 0);
    while count < next.len() && bytes < BATCH_BYTES {
        let ids: Vec<MessageId> = next[count..].iter().take(STEP).map(|&(_, id)| id).collect();
        let sizes: HashMap<MessageId, usize> = log.all(sql, &[&&*ids])?.into_iter().collect();
        for id in ids {
            if bytes < BATCH_BYTES {
                (count, bytes) = (count + 1, bytes + sizes.get(&id).unwrap_or(&0));
            }
        }
    }
    next.truncate(count);
    Ok(next)
}
