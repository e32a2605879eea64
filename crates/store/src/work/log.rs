//! Every change to a workspace's tasks and claims. Notes and release receipts live here alone.

use super::steps::{STEP, in_steps};
use super::{claims, tasks, waits};
use crate::db::Json;
use crate::{Db, Tx};
use synapse_core::work::{Change, Effect, LogEntry, Note, ReleaseReceipt};
use synapse_core::{Result, WorkspaceId};

/// Appends the change, and brings the stored state in line with it.
pub fn record(tx: &Tx, actor: &str, change: &Change) -> Result<()> {
    match change.effect() {
        Effect::Hold(claim) => claims::put(tx, claim, true)?,
        Effect::Lapse(claim) => claims::put(tx, claim, false).and_then(|()| waits::end_for_task(tx, &claim.task_id))?,
        Effect::Forget(task_id) => claims::remove(tx, task_id).and_then(|()| waits::end_for_task(tx, task_id))?,
        Effect::Plan(task) => tasks::put(tx, task)?,
        Effect::None(_) => {}
    }
    let written = serde_json::json!(change);
    tx.run(
        "INSERT INTO work_log (workspace_id, seq, task_id, kind, at, actor, change)
         VALUES (?1, (SELECT COALESCE(MAX(seq), 0) + 1 FROM work_log WHERE workspace_id = ?1), ?2, ?3, ?4, ?5, ?6)",
        &[&tx.id(), &change.task_id(), &written["kind"].as_str(), &tx.now, &actor, &Json(&written)],
    )
}

/// The entries after `seq`, in order.
pub fn after(db: &Db, workspace: WorkspaceId, seq: i64) -> impl Iterator<Item = Result<LogEntry>> {
    let sql = "SELECT seq, at, actor, change FROM work_log WHERE workspace_id = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3";
    in_steps(seq, move |after| {
        let rows = db.all(sql, &[&workspace, &after, &STEP])?.into_iter();
        Ok(rows.map(|(seq, at, actor, Json(change))| (seq, Json(LogEntry { seq, at, actor, change }))).collect())
    })
}

/// The notes on one task or on all, newest first.
pub fn notes(db: &Db, workspace: WorkspaceId, task_id: Option<&str>) -> impl Iterator<Item = Result<Note>> {
    newest_first(db, workspace, "noted", task_id)
}

/// Newest first.
pub fn receipts(db: &Db, workspace: WorkspaceId, task_id: &str) -> impl Iterator<Item = Result<ReleaseReceipt>> {
    newest_first(db, workspace, "released", Some(task_id))
}

fn newest_first<T: serde::de::DeserializeOwned>(
    db: &Db,
    workspace: WorkspaceId,
    kind: &str,
    task_id: Option<&str>,
) -> impl Iterator<Item = Result<T>> {
    #[derive(serde::Deserialize)]
    struct Tagged<T> {
        data: T,
    }
    let sql = format!(
        "SELECT seq, change FROM work_log WHERE workspace_id = ?1 AND kind = '{kind}' {} AND seq < ?3
         ORDER BY seq DESC LIMIT ?4",
        if task_id.is_some() { "AND task_id = ?2" } else { "" }
    );
    let changes = in_steps(i64::MAX, move |before| db.all(&sql, &[&workspace, &task_id, &before, &STEP]));
    changes.map(|change| change.map(|Tagged { data }| data))
}
