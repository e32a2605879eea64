//! Notifications on their way: queued with their cause, and dropped if the person has seen it by the time they are due.

use crate::signal::Signal;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::chat::{Entry, QuestionStatus, Route};
use synapse_core::notifications::{self, Notification, NotificationKind, Notifier};
use synapse_core::outbox::{Destination, Failed};
use synapse_core::{MessageId, NotifierId, OutboxId, Result, Timestamp, Workspace};
use synapse_store::chat::{deliveries, messages, questions};
use synapse_store::outbox::lanes::{self, NewItem};
use synapse_store::{Db, Tx};

pub(super) fn follow_message(
    tx: &mut Tx,
    space: &Arc<Space>,
    entry: &Entry,
    route: &Route,
    quoted: Option<&Entry>,
) -> Result<()> {
    let workspace = tx.workspace();
    for notifier in &workspace.notifiers {
        if notifications::is_for(workspace.roster.member(notifier.person)?, entry, route, quoted) {
            let notification = Notification::of_message(&entry.message);
            match notification.kind {
                NotificationKind::Question => notify_now(tx, space, notifier, &notification).map(drop)?,
                _ => {
                    let lane = format!("thread {} from {}", route.thread, entry.message.sender);
                    notify_later(tx, space, notifier, &notification, &lane)?;
                }
            }
        }
    }
    Ok(())
}

pub(super) fn follow_failure(tx: &mut Tx, space: &Arc<Space>, failed: &Failed) -> Result<()> {
    let (workspace, notification) = (tx.workspace(), Notification::of_failure(failed));
    workspace.notifiers.iter().try_for_each(|notifier| notify_later(tx, space, notifier, &notification, "failures"))
}

pub(crate) fn notify_now(
    tx: &mut Tx,
    space: &Arc<Space>,
    notifier: &Notifier,
    notification: &Notification,
) -> Result<OutboxId> {
    queue(tx, space, notifier, notification, "at once", tx.now)
}

/// It takes the place of one that is waiting in its lane, so a burst is one notification.
fn notify_later(
    tx: &mut Tx,
    space: &Arc<Space>,
    notifier: &Notifier,
    notification: &Notification,
    lane: &str,
) -> Result<()> {
    let workspace = tx.workspace();
    let mut due_at = tx.now + workspace.settings.notify_after();
    if let Some(waiting) = lanes::turn_in(tx, &Destination::Notifier(notifier.id), lane)? {
        if is_wanted(tx, &workspace, notifier.id, waiting.message)? {
            due_at = waiting.due_at;
        }
        lanes::remove(tx, waiting.id)?;
    }
    queue(tx, space, notifier, notification, lane, due_at).map(drop)
}

fn queue(
    tx: &mut Tx,
    space: &Arc<Space>,
    notifier: &Notifier,
    notification: &Notification,
    lane: &str,
    due_at: Timestamp,
) -> Result<OutboxId> {
    let workspace = tx.workspace();
    let item = NewItem {
        destination: &Destination::Notifier(notifier.id),
        recipient: &format!(
            "{}, by {}",
            workspace.roster.member(notifier.person)?.name,
            notifier.info(&workspace).kind
        ),
        lane,
        thread: notification.thread_id,
        message: notification.message_id,
        parts: &notification.parts(&notifier.channel),
        due_at,
    };
    space.emit(tx, Signal::OutboxChanged);
    lanes::add(tx, &item)
}

/// Whether the notifier is still there, and the message still an open question or unread.
pub(super) fn is_wanted(
    db: &Db,
    workspace: &Workspace,
    notifier: NotifierId,
    about: Option<MessageId>,
) -> Result<bool> {
    let Some(notifier) = workspace.notifier(notifier) else { return Ok(false) };
    let Some(message) = about else { return Ok(true) };
    if let Some(question) = questions::find(db, message, Timestamp::now())? {
        return Ok(question.status == QuestionStatus::Open);
    }
    let Some(entry) = messages::find(db, message)? else { return Ok(false) };
    let deliveries = deliveries::of_message(db, workspace, &entry)?;
    Ok(deliveries.iter().any(|(reader, delivery)| reader.id == notifier.person && delivery.is_unread()))
}
