//! `task`: the board, and the work on a claimed task.

use super::arguments::{Text, keyword};
use super::claims;
use super::exit::Exit;
use super::output::{self, Format};
use super::remote::Run;
use anyhow::Result;
use synapse_client::work::*;
use synapse_client::{Client, Error, Limit, Page, Paging, ThreadId};
use synapse_core::Code;

#[derive(clap::Args)]
pub struct Tasks {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the tasks on the board
    List {
        /// Only those with this status
        #[arg(long, ignore_case = true, value_parser = keyword(TaskStatus::ALL, TaskStatus::as_str))]
        status: Option<TaskStatus>,
        /// Only those that are open, and whose dependencies are finished
        #[arg(long)]
        ready: bool,
    },
    /// Show a task, with its claim, notes and receipts
    Show { task: String },
    /// Put a task on the board
    Add(Add),
    /// Change a task on the board
    Update {
        task: String,
        #[command(flatten)]
        changes: Changes,
        /// Refuse unless the task has this version
        #[arg(long, value_name = "N")]
        if_version: Option<i64>,
    },
    /// Write a note on a task
    Note {
        task: String,
        #[command(flatten)]
        text: Text,
        /// What kind of note it is [default: note]
        #[arg(long, ignore_case = true, value_parser = keyword(NoteKind::ALL, NoteKind::as_str))]
        kind: Option<NoteKind>,
    },
    /// List who holds what
    Claims,
    /// Set the status of your claim
    Progress {
        #[command(flatten)]
        held: Held,
        #[arg(ignore_case = true, value_parser = keyword(ClaimStatus::ALL, ClaimStatus::as_str))]
        status: ClaimStatus,
        /// What you are doing, for others to see
        #[arg(long)]
        note: Option<String>,
        /// Where the result can be found
        #[arg(long, value_name = "TEXT")]
        data_ref: Option<String>,
    },
    /// Save where your work stands, for whoever takes it over
    Checkpoint {
        #[command(flatten)]
        held: Held,
        #[command(flatten)]
        text: Text,
    },
    /// Give your claim to someone who is online
    Handoff {
        #[command(flatten)]
        held: Held,
        /// The next holder
        to: String,
        /// A word for the next holder
        #[arg(long)]
        note: Option<String>,
    },
}

#[derive(clap::Args)]
struct Add {
    /// Its id, such as web/login
    task: String,
    /// What is to be done, in a line
    #[arg(required = true)]
    title: Vec<String>,
    /// More about it
    #[arg(long, short, value_name = "TEXT")]
    description: Option<String>,
    /// A task that must be finished first; may be repeated
    #[arg(long, value_name = "TASK")]
    after: Vec<String>,
    /// Who should take it
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// The project that it belongs to
    #[arg(long)]
    project: Option<String>,
    /// Report its notes and its receipt in this thread
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    /// If it exists, replace its text, dependencies and owner
    #[arg(long)]
    replace: bool,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Changes {
    /// Its new status
    #[arg(long, ignore_case = true, value_parser = keyword(TaskStatus::ALL, TaskStatus::as_str))]
    status: Option<TaskStatus>,
    /// Who should take it
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// The project that it belongs to
    #[arg(long)]
    project: Option<String>,
}

#[derive(clap::Args)]
struct Held {
    /// The task that you hold
    task: String,
    /// Refuse unless the claim has this epoch
    #[arg(long)]
    epoch: Option<i64>,
}

impl Run for Tasks {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        match self.action {
            Action::List { status, ready } => list(hub, status, ready, format).await,
            Action::Show { task } => format.one(&hub.task(&task).await?, describe_detail),
            Action::Add(add) => {
                let declaration = Declaration {
                    title: add.title.join(" "),
                    description: add.description,
                    depends_on: Some(add.after),
                    suggested_owner: add.owner,
                    project: add.project,
                    expected_version: (!add.replace).then_some(0),
                    thread_id: add.thread,
                };
                match hub.declare_task(&add.task, declaration).await {
                    Err(refusal) if !add.replace && is_on_the_board(hub, &add.task, &refusal).await => {
                        Err(Exit::CONFLICT
                            .because(format!("{} is already on the board; --replace rewrites it", add.task)))
                    }
                    task => format.one(&task?, describe),
                }
            }
            Action::Update { task, changes: Changes { status, owner, project }, if_version } => {
                let amendment = Amendment { status, suggested_owner: owner, project, expected_version: if_version };
                format.one(&hub.amend_task(&task, amendment).await?, describe)
            }
            Action::Note { task, text, kind } => {
                format.one(&hub.add_note(&task, NewNote { kind, text: text.read()? }).await?, describe_note)
            }
            Action::Claims => list_claims(hub, format).await,
            Action::Progress { held: Held { task, epoch }, status, note, data_ref } => {
                let update = ClaimUpdate { status: Some(status), note, data_ref, epoch, expected_version: None };
                format.one(&hub.update_claim(&task, update).await?, claims::describe)
            }
            Action::Checkpoint { held: Held { task, epoch }, text } => {
                let claim = hub.checkpoint(&task, Checkpoint { checkpoint: text.read()?, epoch }).await?;
                format.one(&claim, claims::describe)
            }
            Action::Handoff { held: Held { task, epoch }, to, note } => {
                let handed = hub.hand_off(&task, Handoff { to_agent: to, note, epoch }).await?;
                format.one(&handed, |handed| claims::describe(&handed.claim))
            }
        }
    }
}

/// A cycle of dependencies is a conflict too.
async fn is_on_the_board(hub: &Client, task: &str, refusal: &Error) -> bool {
    refusal.code() == Some(Code::Conflict.as_str()) && hub.task(task).await.is_ok_and(|detail| detail.task.is_some())
}

async fn list(hub: &Client, status: Option<TaskStatus>, only_ready: bool, format: Format) -> Result<()> {
    let mut tasks = all_pages(async |Paging { limit, offset }| {
        hub.tasks(&TaskQuery { status, limit, offset }).await.map(|found| (found.tasks, found.page))
    })
    .await?;
    tasks.retain(|summary| summary.ready || !only_ready);
    format.table(&tasks, ["TASK", "STATUS", "READY", "HOLDER", "TITLE"], |TaskSummary { task, ready, claim }| {
        let holder = claim.as_ref().map_or("-", |claim| &claim.owner);
        [&*task.task_id, task.status.as_str(), if *ready { "yes" } else { "no" }, holder, &task.title].map(Into::into)
    })
}

async fn list_claims(hub: &Client, format: Format) -> Result<()> {
    let held = all_pages(async |paging| hub.claims(paging).await.map(|found| (found.claims, found.page))).await?;
    format.table(&held, ["TASK", "HOLDER", "STATUS", "UNTIL", "COVERS"], |claim| {
        let until = output::time(claim.lease_expires_at);
        [claim.task_id.clone(), claim.owner.clone(), claim.status.to_string(), until, claims::scope(claim)]
    })
}

async fn all_pages<T>(fetch: impl AsyncFn(Paging) -> synapse_client::Result<(Vec<T>, Page)>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    loop {
        let (items, page) = fetch(Paging { limit: Some(Limit::MOST), offset: Some(all.len().try_into()?) }).await?;
        all.extend(items);
        if !page.has_more {
            return Ok(all);
        }
    }
}

fn describe(task: &Task) -> String {
    let heading = format!("{}: {} ({}, version {})", task.task_id, task.title, task.status, task.version);
    let facts = [
        ("after: ", &task.depends_on.join(", ")),
        ("owner: ", &task.suggested_owner),
        ("project: ", &task.project),
        ("", &task.description),
    ];
    output::with_facts(&heading, &facts)
}

fn describe_note(note: &Note) -> String {
    format!("{}  {} ({})\n{}", output::time(note.posted_at), note.author, note.kind, output::indented(&note.text))
}

fn describe_detail(detail: &TaskDetail) -> String {
    let mut parts: Vec<_> = detail.task.iter().map(describe).collect();
    parts.extend(detail.claim.iter().map(claims::describe));
    // The hub quotes each receipt in a note.
    let summaries: Vec<_> = detail.receipts.iter().map(ReleaseReceipt::summary).collect();
    parts.extend(detail.notes.iter().filter(|note| !summaries.contains(&note.text)).map(describe_note));
    parts.extend(detail.receipts.iter().map(claims::describe_receipt));
    parts.join("\n\n")
}
