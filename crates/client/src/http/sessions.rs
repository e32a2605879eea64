//! Sessions and their runs.

use super::{Call, Client};
use crate::{Paging, Result, ThreadId};
use synapse_core::reaction::*;

impl Client {
    /// One page of sessions, newest first.
    pub async fn sessions(&self, query: &SessionQuery) -> Result<Sessions> {
        self.get("/sessions").query(query).answer().await
    }

    /// One session. Its transcript is the [`history`](Self::history) of its thread.
    pub async fn session(&self, id: ThreadId) -> Result<Session> {
        self.get(&format!("/sessions/{id}")).answer().await
    }

    /// Starts a conversation with a profile.
    pub async fn start_session(&self, session: &NewSession) -> Result<Session> {
        self.post("/sessions").json(session).answer().await
    }

    /// One page of a session's runs, newest first.
    pub async fn runs(&self, session: ThreadId, paging: Paging) -> Result<Runs> {
        self.get(&format!("/sessions/{session}/runs")).query(&paging).answer().await
    }

    /// Ends a session's run, and drops the runs and recalls that wait behind it.
    pub async fn stop_session(&self, id: ThreadId) -> Result<Session> {
        self.post(&format!("/sessions/{id}/stop")).answer().await
    }

    /// Repeats a session's last run, if that failed or was stopped.
    pub async fn retry_session(&self, id: ThreadId) -> Result<Session> {
        self.post(&format!("/sessions/{id}/retry")).answer().await
    }

    /// Stops a session, and deletes it with its messages, events and runs.
    pub async fn delete_session(&self, id: ThreadId) -> Result<()> {
        self.delete(&format!("/sessions/{id}")).done().await
    }

    /// The events and tokens of each day.
    pub async fn usage(&self, query: UsageQuery) -> Result<Usage> {
        self.get("/usage").query(&query).answer().await
    }
}
