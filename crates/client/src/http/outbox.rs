use super::{Call, Client};
use crate::Result;
use synapse_core::outbox::*;
use synapse_core::{OutboxId, WebhookId};

impl Client {
    /// What goes to the outside, newest first.
    pub async fn outbox(&self, query: &OutboxQuery) -> Result<Outbox> {
        self.get("/outbox").query(query).answer().await
    }

    pub async fn outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.get(&format!("/outbox/{id}")).answer().await
    }

    pub async fn retry_outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.post(&format!("/outbox/{id}/retry")).answer().await
    }

    pub async fn create_webhook(&self, webhook: &NewWebhook) -> Result<IssuedWebhook> {
        self.post("/webhooks").json(webhook).answer().await
    }

    pub async fn webhooks(&self) -> Result<Vec<WebhookInfo>> {
        Ok(self.get("/webhooks").answer::<Webhooks>().await?.webhooks)
    }

    pub async fn remove_webhook(&self, id: WebhookId) -> Result<()> {
        self.delete(&format!("/webhooks/{id}")).done().await
    }
}
