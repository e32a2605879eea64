//! The Tasks API: the board, the claims and their log, for minds and people.

use super::board::no_such_task;
use super::{Attempt, sweep};
use crate::{AsPerson, Caller, Look};
use synapse_core::bus::{Allowance, SNAPSHOT_BYTES};
use synapse_core::work::*;
use synapse_core::{Error, Limit, Paging, Result, Timestamp, json, text};
use synapse_store::work::{claims, log, tasks};

impl Caller {
    /// Returns what it changed, or what it changed the first time.
    pub async fn work_on(&self, task_id: String, Keyed { request, idem_key }: Keyed<Operation>) -> Result<Change> {
        let written = json::write(&(&task_id, &request));
        // The bus announces it, and stock clients hang up on a vast frame.
        let most = self.space.limits.frame_bytes;
        if written.len() > most {
            return Err(Error::over_limit("the request", "frame_bytes", format_args!("{most} bytes")));
        }
        let attempt = Attempt::new(task_id, request, idem_key.as_deref(), || Ok(text::digest(written)))?;
        drop(sweep(&self.space, attempt.claimant(&self.party())));
        self.write(move |tx, caller| Ok(attempt.perform(tx, &caller.space, &caller.party())?.change)).await
    }

    pub async fn tasks(&self, query: TaskQuery) -> Result<Tasks> {
        self.read(move |db, caller| {
            let workspace = caller.space.id;
            let (tasks, page) = query.paging().take(tasks::all(db, workspace, query.status))?;
            let summaries = tasks.into_iter().map(|task| {
                let (ready, claim) =
                    (tasks::is_ready(db, workspace, &task)?, claims::live(db, workspace, &task.task_id)?);
                Ok(TaskSummary { task, ready, claim })
            });
            Ok(Tasks { tasks: summaries.collect::<Result<_>>()?, page })
        })
        .await
    }

    pub async fn task(&self, typed_id: &str) -> Result<TaskDetail> {
        let id = task_id(typed_id)?;
        self.read(move |db, caller| {
            let (workspace, most) = (caller.space.id, Limit::MOST.get());
            let task = tasks::find(db, workspace, &id)?;
            let mut detail = TaskDetail {
                ready: task.as_ref().map_or(Ok(false), |task| tasks::is_ready(db, workspace, task))?,
                task,
                claim: claims::live(db, workspace, &id)?,
                notes: Allowance::new(SNAPSHOT_BYTES).take(log::notes(db, workspace, Some(&id)).take(most))?,
                receipts: Allowance::new(SNAPSHOT_BYTES).take(log::receipts(db, workspace, &id).take(most))?,
            };
            detail.notes.reverse();
            detail.receipts.reverse();
            match (&detail.task, &detail.claim, &*detail.notes, &*detail.receipts) {
                (None, None, [], []) => Err(no_such_task(&id)),
                _ => Ok(detail),
            }
        })
        .await
    }

    pub async fn claims(&self, paging: Paging) -> Result<Claims> {
        let (claims, page) = self.read(move |db, caller| paging.take(claims::all(db, caller.space.id, true))).await?;
        Ok(Claims { claims, page })
    }
}

impl AsPerson {
    pub async fn log(&self, query: LogQuery) -> Result<Log> {
        let since = query.since.unwrap_or(0).try_into().unwrap_or(i64::MAX);
        let paging = Paging { limit: query.limit.or(Some(Limit::MOST)), offset: None };
        self.watch(&self.space.log_changed, query.patience()?, move |db, caller| {
            let (entries, page) = paging.take(log::after(db, caller.space.id, since))?;
            let unchanged_until = entries.is_empty().then_some(Timestamp::MAX);
            Ok(Look { found: Log { entries, has_more: page.has_more }, unchanged_until })
        })
        .await
    }
}
