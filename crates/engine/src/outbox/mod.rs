//! The outbox: all that the hub sends to the outside.
//!
//! An item is written in the transaction of its cause. Each workspace's courier sends those whose turn it is.

mod attempt;
mod calls;
mod control;
mod courier;
mod gestures;
mod notices;
mod replies;
mod webhooks;

pub(crate) use courier::Courier;
pub(crate) use gestures::{confirm_press, show_typing};
pub(crate) use notices::notify_now;
pub(crate) use replies::reply_to_event;

use crate::signal::Signal;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::chat::{Entry, Route};
use synapse_core::outbox::{Failed, WebhookTopic};
use synapse_core::work::Change;
use synapse_core::{MessageId, Result};
use synapse_store::Tx;
use synapse_store::outbox::lanes;
use webhooks::News;

/// Queues what a new message causes. It takes no query unless something does go out.
pub(crate) fn follow_message(
    tx: &mut Tx,
    space: &Arc<Space>,
    entry: &Entry,
    route: &Route,
    quoted: Option<&Entry>,
) -> Result<()> {
    replies::follow_mind(tx, space, entry, quoted)?;
    notices::follow_message(tx, space, entry, route, quoted)?;
    let (thread, message) = (Some(entry.message.thread_id), Some(entry.message.id));
    let news = News { topic: WebhookTopic::Messages, kind: "message.created", thread, message };
    webhooks::publish(tx, space, news, || &entry.message)
}

pub(crate) fn follow_task(tx: &mut Tx, space: &Arc<Space>, actor: &str, change: &Change) -> Result<()> {
    let news = News { topic: WebhookTopic::Tasks, kind: "task.changed", thread: None, message: None };
    webhooks::publish(tx, space, news, || {
        let mut data = serde_json::json!(change);
        (data["task_id"], data["actor"]) = (change.task_id().into(), actor.into());
        data
    })
}

pub(crate) fn follow_failure(tx: &mut Tx, space: &Arc<Space>, failed: Failed) -> Result<()> {
    notices::follow_failure(tx, space, &failed)?;
    let kind = &format!("{}.failed", failed.kind);
    let news = News { topic: WebhookTopic::Failures, kind, thread: failed.session_id, message: None };
    webhooks::publish(tx, space, news, || &failed)
}

/// A deleted message goes out no further.
pub(crate) fn withdraw(tx: &mut Tx, space: &Arc<Space>, message: MessageId) -> Result<()> {
    if lanes::withdraw(tx, message)? {
        space.emit(tx, Signal::OutboxChanged);
    }
    Ok(())
}
