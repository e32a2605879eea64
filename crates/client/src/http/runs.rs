//! Model profiles, and their runs in sessions.

use super::{Call, Client, segment};
use crate::{Paging, Result, ThreadId};
use synapse_core::reaction::*;

impl Client {
    /// The model profiles, and the models and tools that one may name.
    pub async fn profiles(&self) -> Result<Profiles> {
        self.get("/profiles").answer().await
    }

    /// Makes or replaces a model profile.
    pub async fn save_profile(&self, name: &str, profile: &NewProfile) -> Result<Profile> {
        self.put(&format!("/profiles/{}", segment(name))).json(profile).answer().await
    }

    /// Removes a model profile. Its sessions stay.
    pub async fn remove_profile(&self, name: &str) -> Result<()> {
        self.delete(&format!("/profiles/{}", segment(name))).done().await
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

    /// The events and tokens of each day.
    pub async fn usage(&self, query: UsageQuery) -> Result<Usage> {
        self.get("/usage").query(&query).answer().await
    }
}
