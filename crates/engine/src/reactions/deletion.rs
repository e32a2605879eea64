//! Deleting sessions and events, at a person's word.

use crate::{AsPerson, outbox, runs, signal::Signal};
use synapse_core::reaction::{Event, EventStatus};
use synapse_core::{Error, EventId, MessageId, Result, ThreadId};
use synapse_store::reactions::events;
use synapse_store::{chat::messages, retention};

impl AsPerson {
    /// Stops the session, and removes it with its messages, files, events, runs and unsent replies.
    pub async fn delete_session(&self, id: ThreadId) -> Result<()> {
        loop {
            let step = self.write(move |tx, caller| {
                runs::stop(tx, &caller.space, id)?;
                let entries = retention::next_messages(tx, id, MessageId::default(), MessageId::MAX)?;
                for entry in &entries {
                    if entry.message.is_question() {
                        caller.space.emit(tx, Signal::QuestionClosed);
                    }
                    outbox::withdraw(tx, &caller.space, entry.message.id)?;
                    messages::delete(tx, entry)?;
                }
                // In the same step, so that a steady flow of messages cannot keep the session alive.
                let is_empty = retention::next_messages(tx, id, MessageId::default(), MessageId::MAX)?.is_empty();
                Ok(is_empty && retention::remove_session(tx, id)?)
            });
            if step.await? {
                return Ok(());
            }
        }
    }

    pub async fn delete_event(&self, id: EventId) -> Result<()> {
        self.write(move |tx, _| match events::find(tx, tx.id(), id)? {
            None => Err(Error::not_found(format!("there is no event {id}"))),
            Some(Event { status: EventStatus::Pending, .. }) => {
                Err(Error::conflict(format!("the event {id} is being routed; try again shortly")))
            }
            Some(Event { session_id: Some(session), .. }) => Err(Error::conflict(format!(
                "the event {id} is a request in the session {session}; delete that, and its events go with it"
            ))),
            Some(_) => events::delete(tx, id),
        })
        .await
    }
}
