//! Questions, seats and pausing.

use super::{Call, Client, idempotent, segment};
use crate::Result;
use std::time::Duration;
use synapse_core::accounts::{SeatDetails, SeatInfo};
use synapse_core::chat::{Ask, Message, QuestionState, Questions, WaitQuery};
use synapse_core::{MessageId, Paging};

impl Client {
    /// Asks the people, as a mind. It is tried again after a passing failure, and never asked twice.
    pub async fn ask(&self, ask: &Ask) -> Result<Message> {
        idempotent(&crate::random_id(), || self.post("/chat/ask").json(ask)).await
    }

    /// Waits for up to `wait`, 300 s at most, while the question is open.
    pub async fn question(&self, id: MessageId, wait: Duration) -> Result<QuestionState> {
        self.get(&format!("/chat/ask/{id}")).query(&WaitQuery { wait: Some(wait.as_secs_f64()) }).answer().await
    }

    /// Takes back an open question.
    pub async fn withdraw_question(&self, id: MessageId) -> Result<()> {
        self.delete(&format!("/chat/ask/{id}")).done().await
    }

    /// The open questions, for a person.
    pub async fn questions(&self, paging: Paging) -> Result<Questions> {
        self.get("/chat/questions").query(&paging).answer().await
    }

    /// Opens or updates the seat of one of this mind's windows. [`in_window`](Self::in_window) then acts as it.
    pub async fn take_seat(&self, window: &str, details: &SeatDetails) -> Result<SeatInfo> {
        Self { window: None, ..self.clone() }.put(&format!("/seats/{}", segment(window))).json(details).answer().await
    }

    /// Closes a window's seat. Its unread mail goes to the mind.
    pub async fn leave_seat(&self, window: &str) -> Result<()> {
        Self { window: None, ..self.clone() }.delete(&format!("/seats/{}", segment(window))).done().await
    }

    /// This mind, as the seat of that window.
    pub fn in_window(&self, window: &str) -> Self {
        Self { window: Some(window.into()), ..self.clone() }
    }

    /// Holds an agent's deliveries, as a person.
    pub async fn pause(&self, agent: &str) -> Result<()> {
        self.post(&format!("/agents/{}/pause", segment(agent))).done().await
    }

    /// Lets an agent have what was held.
    pub async fn resume(&self, agent: &str) -> Result<()> {
        self.post(&format!("/agents/{}/resume", segment(agent))).done().await
    }
}
