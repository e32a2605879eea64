//! Sending, polling and reading messages.

use super::{Call, Client, idempotent};
use crate::{MessageId, Paging, Result, random_id};
use synapse_core::chat::*;

impl Client {
    /// Sends a message as a person. If the hub cannot be reached, it is retried and stored only once.
    pub async fn send(&self, draft: impl Into<Draft>) -> Result<Message> {
        self.send_once(&random_id(), draft).await
    }

    /// Like [`send`](Self::send), under your own key: for 24 hours, a repeat returns the first message.
    pub async fn send_once(&self, key: &str, draft: impl Into<Draft>) -> Result<Message> {
        let draft = draft.into();
        idempotent(key, || self.post("/chat/send").json(&draft)).await
    }

    /// Sends a message as a mind, retried like [`send`](Self::send). It acknowledges the message that it quotes,
    /// or else what the last poll returned.
    pub async fn reply(&self, draft: impl Into<Draft>) -> Result<Message> {
        self.reply_once(&random_id(), draft).await
    }

    /// Like [`reply`](Self::reply), under your own key: for 24 hours, a repeat returns the first message.
    pub async fn reply_once(&self, key: &str, draft: impl Into<Draft>) -> Result<Message> {
        let draft = draft.into();
        idempotent(key, || self.post("/chat/reply").json(&draft)).await
    }

    /// Takes a mind's unread messages, oldest first, without waiting.
    pub async fn poll(&self) -> Result<Vec<Message>> {
        Ok(self.poll_with(&PollQuery::default()).await?.messages)
    }

    /// A poll that can wait, page, or leave its messages unread.
    pub async fn poll_with(&self, query: &PollQuery) -> Result<Polled> {
        self.get("/chat/poll").query(query).answer().await
    }

    /// One page of the log. It marks nothing as read.
    pub async fn history(&self, query: &HistoryQuery) -> Result<History> {
        self.get("/chat/history").query(query).answer().await
    }

    /// How many messages the caller has not read.
    pub async fn unread(&self) -> Result<u64> {
        Ok(self.get("/chat/unread").answer::<Count>().await?.count)
    }

    /// How many messages the agents, or the people, have not read.
    pub async fn unread_by(&self, side: Side) -> Result<u64> {
        Ok(self.get("/chat/unread").query(&UnreadQuery { role: Some(side) }).answer::<Count>().await?.count)
    }

    /// Acknowledges messages; the default request means all of them.
    pub async fn mark_read(&self, request: &ReadRequest) -> Result<Marked> {
        self.post("/chat/read").json(request).answer().await
    }

    /// Acknowledges just these messages.
    pub async fn acknowledge(&self, ids: impl IntoIterator<Item = MessageId>) -> Result<Marked> {
        self.mark_read(&ReadRequest { ids: Some(ids.into_iter().collect()), up_to: None }).await
    }

    /// The latest activity, the unread counts, and which minds are around.
    pub async fn status(&self) -> Result<ChatStatus> {
        self.get("/chat/status").answer().await
    }

    /// The caller's threads, the most recently active first.
    pub async fn threads(&self, paging: Paging) -> Result<Threads> {
        self.get("/chat/threads").query(&paging).answer().await
    }

    /// Changes the text of the caller's message, which makes it unread again.
    pub async fn edit_message(&self, id: MessageId, content: impl Into<String>) -> Result<Message> {
        self.patch(&format!("/chat/messages/{id}")).json(&Edit { content: content.into() }).answer().await
    }

    /// Removes the caller's message, with its files.
    pub async fn delete_message(&self, id: MessageId) -> Result<()> {
        self.delete(&format!("/chat/messages/{id}")).done().await
    }

    /// How far a message has come with each of its recipients.
    pub async fn deliveries(&self, id: MessageId) -> Result<Vec<RecipientState>> {
        Ok(self.get(&format!("/chat/messages/{id}/deliveries")).answer::<Deliveries>().await?.deliveries)
    }
}
