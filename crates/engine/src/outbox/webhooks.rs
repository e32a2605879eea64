//! Outgoing webhooks: who subscribes, and what each is sent.

use crate::AsPerson;
use crate::signal::Signal;
use crate::space::Space;
use serde::Serialize;
use std::sync::Arc;
use synapse_core::outbox::{
    Destination, IssuedWebhook, NewWebhook, Subscription, WebhookTopic, Webhooks, address, webhook_body,
};
use synapse_core::sources::standard;
use synapse_core::{Error, MessageId, Result, ThreadId, WebhookId};
use synapse_store::Tx;
use synapse_store::outbox::lanes::{self, NewItem};
use synapse_store::outbox::webhooks;

impl AsPerson {
    pub async fn create_webhook(&self, wanted: NewWebhook) -> Result<IssuedWebhook> {
        let (topics, url) = (wanted.checked_topics()?, self.space.outside.guarded.admit(&wanted.url).await?);
        let secret = standard::secret_of(&rand::random::<[u8; 32]>());
        self.change(move |tx, caller| {
            let most = caller.space.limits.webhooks;
            if tx.workspace().webhooks.len() >= most {
                return Err(Error::over_limit("the number of webhooks", "webhooks", most));
            }
            let (url, secret, topics) = (url.clone(), secret.clone(), topics.clone());
            let mut new = Subscription { id: WebhookId(0), url, secret, topics, disabled: false, created_at: tx.now };
            new.id = webhooks::add(tx, &new)?;
            Ok(IssuedWebhook { webhook: new.info(), secret: new.secret })
        })
        .await
    }

    pub fn webhooks(&self) -> Webhooks {
        Webhooks { webhooks: self.space.workspace().webhooks.iter().map(Subscription::info).collect() }
    }

    pub async fn remove_webhook(&self, id: WebhookId) -> Result<()> {
        self.change(move |tx, _| {
            tx.workspace().webhook(id).ok_or_else(|| Error::not_found(format!("there is no webhook {id}")))?;
            webhooks::remove(tx, id)
        })
        .await
    }
}

/// A topic's news keeps its order within each thread.
pub(super) struct News<'a> {
    pub topic: WebhookTopic,
    pub kind: &'a str,
    pub thread: Option<ThreadId>,
    pub message: Option<MessageId>,
}

pub(super) fn publish<T: Serialize>(
    tx: &mut Tx,
    space: &Arc<Space>,
    news: News,
    data: impl FnOnce() -> T,
) -> Result<()> {
    let (workspace, News { topic, kind, thread, message }) = (tx.workspace(), news);
    let mut subscribers = workspace.webhooks.iter().filter(|webhook| webhook.wants(topic)).peekable();
    if subscribers.peek().is_none() {
        return Ok(());
    }
    let (parts, lane) = (&[webhook_body(kind, tx.now, &data())], &format!("{topic} {}", thread.unwrap_or_default()));
    for Subscription { id, url, .. } in subscribers {
        let (destination, recipient) =
            (&Destination::Webhook(*id), &format!("webhook {id} at {}", address::shown(url)));
        lanes::add(tx, &NewItem { destination, recipient, lane, thread, message, parts, due_at: tx.now })?;
    }
    space.emit(tx, Signal::OutboxChanged);
    Ok(())
}
