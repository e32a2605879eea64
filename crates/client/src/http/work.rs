//! Tasks, claims and their log. A change is retried if the hub cannot be reached, and takes effect only once.

use super::{Call, Client, retried, segment};
use crate::{Error, Paging, Result, random_id};
use reqwest::Method;
use serde::{Serialize, de::DeserializeOwned};
use synapse_core::work::*;

impl Client {
    /// One page of the board, in order of id.
    pub async fn tasks(&self, query: &TaskQuery) -> Result<Tasks> {
        self.get("/tasks").query(query).answer().await
    }

    /// One task, with its claim, notes and receipts.
    pub async fn task(&self, task_id: &str) -> Result<TaskDetail> {
        self.get(&task_path(task_id, "")?).answer().await
    }

    /// Puts a task on the board, or replaces its text, dependencies and suggested owner.
    pub async fn declare_task(&self, task_id: &str, declaration: Declaration) -> Result<Task> {
        self.change(Method::POST, "/tasks", NewTask { task_id: task_id.into(), declaration }).await
    }

    /// Changes a task's status, suggested owner or project.
    pub async fn amend_task(&self, task_id: &str, amendment: Amendment) -> Result<Task> {
        self.change(Method::PATCH, &task_path(task_id, "")?, amendment).await
    }

    /// Writes a note on a task.
    pub async fn add_note(&self, task_id: &str, note: NewNote) -> Result<Note> {
        self.change(Method::POST, &task_path(task_id, "/notes")?, note).await
    }

    /// One page of the live claims, in order of task.
    pub async fn claims(&self, paging: Paging) -> Result<Claims> {
        self.get("/claims").query(&paging).answer().await
    }

    /// Takes a task, or renews the caller's claim on it.
    pub async fn claim(&self, task_id: &str, request: ClaimRequest) -> Result<Claim> {
        self.change(Method::POST, &task_path(task_id, "/claim")?, request).await
    }

    /// Changes the status, note or `data_ref` of the caller's claim.
    pub async fn update_claim(&self, task_id: &str, update: ClaimUpdate) -> Result<Claim> {
        self.change(Method::PATCH, &task_path(task_id, "/claim")?, update).await
    }

    /// Saves where the work stands, for whoever takes it over.
    pub async fn checkpoint(&self, task_id: &str, checkpoint: Checkpoint) -> Result<Claim> {
        self.change(Method::POST, &task_path(task_id, "/checkpoint")?, checkpoint).await
    }

    /// Gives the caller's claim to someone who is online.
    pub async fn hand_off(&self, task_id: &str, handoff: Handoff) -> Result<HandedOff> {
        self.change(Method::POST, &task_path(task_id, "/handoff")?, handoff).await
    }

    /// Ends the caller's claim. The receipt is the lasting record of the work.
    pub async fn release(&self, task_id: &str, release: Release) -> Result<ReleaseReceipt> {
        let released: Released = self.change(Method::POST, &task_path(task_id, "/release")?, release).await?;
        Ok(released.receipt)
    }

    /// One page of the changes to tasks and claims, in order. For a person.
    pub async fn log(&self, query: &LogQuery) -> Result<Log> {
        self.get("/log").query(query).answer().await
    }

    async fn change<T: DeserializeOwned>(&self, method: Method, path: &str, request: impl Serialize) -> Result<T> {
        let body = Keyed { request, idem_key: Some(random_id()) };
        retried(|| self.request(method.clone(), path).json(&body)).await
    }
}

fn task_path(task_id: &str, rest: &str) -> Result<String> {
    match task_id.trim() {
        // However these are escaped, a URL reads them as another route.
        "" | "." | ".." => Err(Error::Invalid(format!("{task_id:?} cannot be a task's id in a URL"))),
        task_id => Ok(format!("/tasks/{}{rest}", segment(task_id))),
    }
}
