//! The board's tasks.

use super::steps::{STEP, in_steps};
use crate::db::Json;
use crate::{Db, Tx};
use foldhash::HashSet;
use synapse_core::work::{Task, TaskStatus};
use synapse_core::{Result, WorkspaceId};

pub fn find(db: &Db, workspace: WorkspaceId, task_id: &str) -> Result<Option<Task>> {
    let sql = "SELECT task FROM tasks WHERE workspace_id = ?1 AND task_id = ?2";
    Ok(db.maybe(sql, &[&workspace, &task_id])?.map(|Json(task)| task))
}

pub fn is_ready(db: &Db, workspace: WorkspaceId, task: &Task) -> Result<bool> {
    let sql = "SELECT status FROM tasks WHERE workspace_id = ?1 AND task_id = ?2";
    task.is_ready(|dependency| db.maybe(sql, &[&workspace, &dependency]))
}

/// In order of id.
pub fn all(db: &Db, workspace: WorkspaceId, status: Option<TaskStatus>) -> impl Iterator<Item = Result<Task>> {
    let sql = format!(
        "SELECT task_id, task FROM tasks WHERE workspace_id = ?1 {} AND task_id > ?3 ORDER BY task_id LIMIT ?4",
        if status.is_some() { "AND status = ?2" } else { "" }
    );
    in_steps(String::new(), move |after| db.all(&sql, &[&workspace, &status, &after, &STEP]))
}

/// The task, and all that depend on it, however indirectly.
pub fn with_dependents(tx: &Tx, task_id: &str) -> Result<HashSet<String>> {
    let sql = "SELECT task_id FROM task_dependencies WHERE workspace_id = ?1 AND dependency = ?2";
    let (mut found, mut next) = (HashSet::default(), vec![task_id.to_owned()]);
    while let Some(task_id) = next.pop() {
        if found.insert(task_id.clone()) {
            next.extend(tx.all::<String>(sql, &[&tx.id(), &task_id])?);
        }
    }
    Ok(found)
}

pub(super) fn put(tx: &Tx, task: &Task) -> Result<()> {
    let (id, before) =
        (&task.task_id, find(tx, tx.id(), &task.task_id)?.map(|task| task.depends_on).unwrap_or_default());
    if before != task.depends_on {
        let sql = "DELETE FROM task_dependencies WHERE workspace_id = ?1 AND dependency = ?2 AND task_id = ?3";
        before.iter().try_for_each(|dependency| tx.run(sql, &[&tx.id(), dependency, id]))?;
        let sql = "INSERT INTO task_dependencies (workspace_id, dependency, task_id) VALUES (?1, ?2, ?3)";
        task.depends_on.iter().try_for_each(|dependency| tx.run(sql, &[&tx.id(), dependency, id]))?;
    }
    tx.run(
        "INSERT INTO tasks (workspace_id, task_id, status, task) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (workspace_id, task_id) DO UPDATE SET status = ?3, task = ?4",
        &[&tx.id(), id, &task.status, &Json(task)],
    )
}
