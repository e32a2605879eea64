//! The tools for the board and its claims.

use super::tool::{Output, Tool, say};
use super::view::without_blanks;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use synapse_core::work::{self, Amendment, Answer, ClaimRequest, Declaration, Evidence, Keyed, NewNote, Operation};
use synapse_core::work::{TaskPatch, TaskQuery, TaskStatus};
use synapse_core::{Code, Error, Limit, Paging, Result};
use synapse_engine::AsMind;

const LATEST_NOTES: usize = 20;

/// List the shared board and the live claims; or, with task_id, show one task with its notes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tasks {
    task_id: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = TaskStatus::ALL))]
    status: Option<TaskStatus>,
    offset: Option<u32>,
}

impl Tool for Tasks {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { task_id, status, offset } = self;
        if let Some(id) = task_id {
            let mut task = mind.task(&id).await?;
            task.notes.drain(..task.notes.len().saturating_sub(LATEST_NOTES));
            task.receipts.drain(..task.receipts.len().saturating_sub(1));
            return say(without_blanks(json!(task)));
        }
        let board = mind.tasks(TaskQuery { status, limit: Some(Limit::USUAL), offset }).await?;
        let held = mind.claims(Paging { limit: None, offset }).await?;
        let tasks = board.tasks.iter().map(|listed| {
            let work::Task { task_id, title, status, suggested_owner, .. } = &listed.task;
            let holder = listed.claim.as_ref().map(|claim| &claim.owner);
            without_blanks(json!({
                "task_id": task_id, "title": title, "status": status, "ready": listed.ready,
                "suggested_owner": suggested_owner, "holder": holder,
            }))
        });
        let claims = held.claims.iter().map(|claim| {
            without_blanks(json!({"task_id": claim.task_id, "holder": claim.owner, "scope": claim.scope}))
        });
        let next_offset = board.page.next_offset.or(held.page.next_offset);
        say(json!({"tasks": Value::from_iter(tasks), "claims": Value::from_iter(claims), "next_offset": next_offset}))
    }
}

/// Put a task on the board (give a title), change one, or add a note to it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveTask {
    task_id: String,
    title: Option<String>,
    description: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = TaskStatus::ALL))]
    status: Option<TaskStatus>,
    /// Task ids
    depends_on: Option<Vec<String>>,
    suggested_owner: Option<String>,
    note: Option<String>,
}

impl Tool for SaveTask {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { task_id, title, description, status, depends_on, suggested_owner, note } = self;
        let changes = [&title, &description, &suggested_owner].iter().any(|text| text.is_some())
            || status.is_some()
            || depends_on.is_some();
        let amendment = Amendment { status, suggested_owner, ..Amendment::default() };
        let patch = TaskPatch { title, description, depends_on, amendment };
        let mut saved = json!({});
        if changes {
            saved["task"] = save(mind, &task_id, patch).await?;
        } else if note.is_none() {
            return Err(Error::bad_request("give a note, or a field to change"));
        }
        if let Some(text) = note {
            saved["note"] = perform(mind, &task_id, Operation::Note(NewNote { kind: None, text })).await?;
        }
        say(saved)
    }
}

/// Amends the task, or declares it if it is new.
async fn save(mind: &AsMind, id: &str, patch: TaskPatch) -> Result<Value> {
    let title = match (perform(mind, id, Operation::Amend(patch.clone())).await, patch.title) {
        (Err(error), Some(title)) if error.code == Code::NotFound => title,
        (amended, _) => return amended,
    };
    let TaskPatch { description, depends_on, amendment, .. } = patch;
    let (suggested_owner, expected_version) = (amendment.suggested_owner.clone(), Some(0));
    let new = Declaration { title, description, depends_on, suggested_owner, expected_version, ..Default::default() };
    let declared = perform(mind, id, Operation::Declare(new)).await?;
    if amendment.status.is_some() { perform(mind, id, Operation::Amend(amendment.into())).await } else { Ok(declared) }
}

/// Take a task and its files, so that no one else does; or renew your claim. Any task_id will do.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    task_id: String,
    /// Files or folders, from the repository's root. With none, you claim all of it
    paths: Option<Vec<String>>,
    /// The repository, if there are several
    worktree: Option<String>,
    note: Option<String>,
    /// 3600 by default
    ttl_seconds: Option<f64>,
}

impl Tool for Claim {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { task_id, paths, worktree, note, ttl_seconds } = self;
        let claim = ClaimRequest { paths, worktree, note, ttl_seconds, ..ClaimRequest::default() };
        say(perform(mind, &task_id, Operation::Claim(claim)).await?)
    }
}

/// End your claim, with a receipt of what came of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    task_id: String,
    /// What you ran and saw
    evidence: Option<Vec<String>>,
    changed_files: Option<Vec<String>>,
    known_failures: Option<Vec<String>>,
}

impl Tool for Release {
    async fn call(self, mind: &AsMind) -> Output {
        let evidence = Evidence {
            evidence: self.evidence.unwrap_or_default(),
            changed_files: self.changed_files.unwrap_or_default(),
            known_failures: self.known_failures.unwrap_or_default(),
            ..Evidence::default()
        };
        say(perform(mind, &self.task_id, Operation::Release(work::Release { evidence, epoch: None })).await?)
    }
}

async fn perform(mind: &AsMind, task_id: &str, request: Operation) -> Result<Value> {
    let change = mind.work_on(task_id.into(), Keyed { request, idem_key: None }).await?;
    Ok(without_blanks(json!(Answer::from(change))))
}
