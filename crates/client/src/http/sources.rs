//! Sources and their events.

use super::{Call, Client, idempotent, segment};
use crate::{EventId, Result, random_id};
use serde_json::Value;
use synapse_core::reaction::*;

impl Client {
    /// Makes a place for webhooks. Its secret is shown this once.
    pub async fn create_source(&self, source: &NewSource) -> Result<IssuedSource> {
        self.post("/sources").json(source).answer().await
    }

    /// The sources of the workspace, without their secrets.
    pub async fn sources(&self) -> Result<Vec<SourceInfo>> {
        Ok(self.get("/sources").answer::<Sources>().await?.sources)
    }

    /// Changes a source's settings.
    pub async fn change_source(&self, name: &str, patch: &SourcePatch) -> Result<SourceInfo> {
        self.patch(&format!("/sources/{}", segment(name))).json(patch).answer().await
    }

    /// Asks the service about a source's token, and stores a test event.
    pub async fn test_source(&self, name: &str) -> Result<Trial> {
        self.post(&format!("/sources/{}/test", segment(name))).answer().await
    }

    /// Removes a source, whose path then takes no more events.
    pub async fn remove_source(&self, name: &str) -> Result<()> {
        self.delete(&format!("/sources/{}", segment(name))).done().await
    }

    /// Posts an event to the `path` of a generic source, whose secret is this client's token.
    /// If the hub cannot be reached, it is retried and stored only once.
    pub async fn post_event(&self, path: &str, payload: &Value) -> Result<Accepted> {
        self.post_event_once(&random_id(), path, payload).await
    }

    /// Like [`post_event`](Self::post_event), under your own key: a repeat is a duplicate of the first event.
    pub async fn post_event_once(&self, key: &str, path: &str, payload: &Value) -> Result<Accepted> {
        idempotent(key, || self.post(path).json(payload)).await
    }

    /// One page of events, newest first.
    pub async fn events(&self, query: &EventQuery) -> Result<Events> {
        self.get("/events").query(query).answer().await
    }

    /// One event, with its whole payload.
    pub async fn event(&self, id: EventId) -> Result<Event> {
        self.get(&format!("/events/{id}")).answer().await
    }

    /// Dispatches a failed event again.
    pub async fn retry_event(&self, id: EventId) -> Result<Event> {
        self.post(&format!("/events/{id}/retry")).answer().await
    }

    /// Allows the sender of a held event, and dispatches all that they sent.
    pub async fn approve_event(&self, id: EventId) -> Result<Event> {
        self.post(&format!("/events/{id}/approve")).answer().await
    }

    /// Deletes an event that is held, ignored or failed. A routed one goes with its session.
    pub async fn delete_event(&self, id: EventId) -> Result<()> {
        self.delete(&format!("/events/{id}")).done().await
    }
}
