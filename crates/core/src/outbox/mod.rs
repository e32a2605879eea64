//! What goes to the outside: where to, in which words, and how often it is tried.

pub mod address;
mod item;
mod retry;
pub mod text;
mod webhook;

pub use item::{Destination, Outbox, OutboxItem, OutboxQuery, OutboxStatus};
pub use retry::{Setback, Tries};
pub use webhook::{
    Failed, FailedKind, IssuedWebhook, NewWebhook, Subscription, WebhookInfo, WebhookTopic, Webhooks, webhook_body,
};
