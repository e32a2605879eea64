//! The board: a shared plan, apart from who holds what. Anyone may edit any task.

use crate::{Error, Result, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const TASK_ID_BYTES: usize = 512;
const MOST_DEPENDENCIES: usize = 512;

keywords! {
    TaskStatus { Open = "open", InProgress = "in_progress", Blocked = "blocked", Done = "done", Cancelled = "cancelled" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Task {
    pub task_id: String,
    pub title: String,
    pub description: String,
    pub depends_on: Vec<String>,
    pub status: TaskStatus,
    pub suggested_owner: String,
    pub project: String,
    /// From 1.
    pub version: i64,
    pub created_by: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// Where its notes and its release receipt are reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<ThreadId>,
}

/// Declares a task. Declaring it again replaces its text, dependencies and suggested owner.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Declaration {
    pub title: String,
    pub description: Option<String>,
    pub depends_on: Option<Vec<String>>,
    pub suggested_owner: Option<String>,
    pub project: Option<String>,
    /// 0 if it must be new.
    pub expected_version: Option<i64>,
    pub thread_id: Option<ThreadId>,
}

/// What to change on a task. The rest stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Amendment {
    pub status: Option<TaskStatus>,
    pub suggested_owner: Option<String>,
    pub project: Option<String>,
    pub expected_version: Option<i64>,
}

/// An amendment that may also change what was declared.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct TaskPatch {
    pub title: Option<String>,
    pub description: Option<String>,
    pub depends_on: Option<Vec<String>>,
    #[serde(flatten)]
    pub amendment: Amendment,
}

impl From<Amendment> for TaskPatch {
    fn from(amendment: Amendment) -> Self {
        Self { amendment, ..Self::default() }
    }
}

keywords! {
    NoteKind { Note = "note", Blocked = "blocked", Assessment = "assessment", Usage = "usage", Approval = "approval" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Note {
    pub task_id: String,
    pub author: String,
    pub kind: NoteKind,
    pub text: String,
    pub posted_at: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct NewNote {
    /// `note` by default.
    pub kind: Option<NoteKind>,
    pub text: String,
}

impl Declaration {
    pub fn declare(&self, task_id: &str, earlier: Option<Task>, by: &str, now: Timestamp) -> Result<Task> {
        check_version(task_id, earlier.as_ref().map_or(0, |task| task.version), self.expected_version)?;
        let trimmed = |text: &Option<String>| text.as_deref().unwrap_or_default().trim().to_owned();
        let declared = Task {
            task_id: task_id.into(),
            title: title(&self.title)?,
            description: self.description.clone().unwrap_or_default(),
            depends_on: dependencies(self.depends_on.as_deref().unwrap_or_default())?,
            status: TaskStatus::Open,
            suggested_owner: trimmed(&self.suggested_owner),
            project: trimmed(&self.project),
            version: 1,
            created_by: by.into(),
            created_at: now,
            updated_at: now,
            thread_id: self.thread_id,
        };
        match earlier {
            None => Ok(declared),
            Some(Task { project, .. }) if !project.is_empty() && !["", &project].contains(&&*declared.project) => {
                Err(Error::conflict(format!("{task_id} belongs to the project {project:?}; update it to move it")))
            }
            Some(earlier) => Ok(Task {
                status: earlier.status,
                project: if earlier.project.is_empty() { declared.project } else { earlier.project },
                version: earlier.version + 1,
                created_by: earlier.created_by,
                created_at: earlier.created_at,
                thread_id: declared.thread_id.or(earlier.thread_id),
                ..declared
            }),
        }
    }
}

impl Task {
    pub fn amended(self, patch: &TaskPatch, now: Timestamp) -> Result<Self> {
        let amendment = &patch.amendment;
        check_version(&self.task_id, self.version, amendment.expected_version)?;
        let trimmed = |text: &Option<String>| text.as_deref().map(|text| text.trim().to_owned());
        Ok(Self {
            title: patch.title.as_deref().map_or(Ok(self.title), title)?,
            description: patch.description.clone().unwrap_or(self.description),
            depends_on: patch.depends_on.as_deref().map_or(Ok(self.depends_on), dependencies)?,
            status: amendment.status.unwrap_or(self.status),
            suggested_owner: trimmed(&amendment.suggested_owner).unwrap_or(self.suggested_owner),
            project: trimmed(&amendment.project).unwrap_or(self.project),
            version: self.version + 1,
            updated_at: now,
            ..self
        })
    }

    /// It is open, and each task that it depends on exists and is done or cancelled.
    pub fn is_ready(&self, mut status_of: impl FnMut(&str) -> Result<Option<TaskStatus>>) -> Result<bool> {
        let mut is_ready = self.status == TaskStatus::Open;
        for dependency in &self.depends_on {
            is_ready = is_ready && matches!(status_of(dependency)?, Some(TaskStatus::Done | TaskStatus::Cancelled));
        }
        Ok(is_ready)
    }
}

/// A task's id, as it is stored.
pub fn task_id(typed: &str) -> Result<String> {
    match typed.trim() {
        id if (1..=TASK_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control) => Ok(id.into()),
        _ => Err(Error::task_id_required(format!("task_id is required: one line of up to {TASK_ID_BYTES} bytes"))),
    }
}

fn title(typed: &str) -> Result<String> {
    match typed.trim() {
        "" => Err(Error::bad_request("a task needs a title")),
        title => Ok(title.into()),
    }
}

fn dependencies(typed: &[String]) -> Result<Vec<String>> {
    let mut depends_on = Vec::new();
    for typed in typed.iter().filter(|typed| !typed.trim().is_empty()) {
        let dependency = task_id(typed)?;
        if depends_on.len() == MOST_DEPENDENCIES {
            return Err(Error::too_large(format!("a task depends on at most {MOST_DEPENDENCIES} others")));
        }
        depends_on.extend(Some(dependency).filter(|dependency| !depends_on.contains(dependency)));
    }
    Ok(depends_on)
}

pub(super) fn check_version(task_id: &str, version: i64, expected: Option<i64>) -> Result<()> {
    match expected {
        Some(expected) if expected != version => {
            Err(Error::conflict(format!("version conflict: {task_id} is at version {version}, not {expected}")))
        }
        _ => Ok(()),
    }
}
