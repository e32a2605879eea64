//! What goes to the outside: the outbox, outgoing webhooks and notifications.

use super::{Call, Client};
use crate::{NotifierId, OutboxId, Result, WebhookId};
use synapse_core::notifications::{NewNotifier, NotifierInfo, Notifiers};
use synapse_core::outbox::*;

impl Client {
    /// The outbox's items, newest first.
    pub async fn outbox(&self, query: &OutboxQuery) -> Result<Outbox> {
        self.get("/outbox").query(query).answer().await
    }

    /// How one item has fared.
    pub async fn outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.get(&format!("/outbox/{id}")).answer().await
    }

    /// Tries a failed or waiting item again, from its first unsent part.
    pub async fn retry_outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.post(&format!("/outbox/{id}/retry")).answer().await
    }

    /// Subscribes a URL to what happens in the workspace. Its secret is shown this once.
    pub async fn create_webhook(&self, webhook: &NewWebhook) -> Result<IssuedWebhook> {
        self.post("/webhooks").json(webhook).answer().await
    }

    /// The outgoing webhooks, without their secrets.
    pub async fn webhooks(&self) -> Result<Vec<WebhookInfo>> {
        Ok(self.get("/webhooks").answer::<Webhooks>().await?.webhooks)
    }

    /// Removes an outgoing webhook. What was waiting for it fails.
    pub async fn remove_webhook(&self, id: WebhookId) -> Result<()> {
        self.delete(&format!("/webhooks/{id}")).done().await
    }

    /// Adds a way to notify this person.
    pub async fn add_notifier(&self, notifier: &NewNotifier) -> Result<NotifierInfo> {
        self.post("/me/notifiers").json(notifier).answer().await
    }

    /// The ways in which this person is notified.
    pub async fn notifiers(&self) -> Result<Vec<NotifierInfo>> {
        Ok(self.get("/me/notifiers").answer::<Notifiers>().await?.notifiers)
    }

    /// Queues a test notification.
    pub async fn test_notifier(&self, id: NotifierId) -> Result<OutboxItem> {
        self.post(&format!("/me/notifiers/{id}/test")).answer().await
    }

    /// Stops notifying this person that way.
    pub async fn remove_notifier(&self, id: NotifierId) -> Result<()> {
        self.delete(&format!("/me/notifiers/{id}")).done().await
    }
}
