//! Showing what became of events, and giving them another chance.

use super::sources;
use crate::signal::Signal;
use crate::{AsPerson, Caller};
use synapse_core::reaction::{Event, EventQuery, EventStatus, Events, Source};
use synapse_core::{Error, EventId, Result};
use synapse_store::Tx;
use synapse_store::chat::threads;
use synapse_store::reactions::events;

impl Caller {
    /// A mind may read the events of the sessions that it answers, without what strangers wrote.
    pub async fn event(&self, id: EventId) -> Result<Event> {
        self.read(move |db, caller| {
            if !caller.member.is_mind() {
                return events::find(db, caller.space.id, id)?.ok_or_else(|| no_such_event(id));
            }
            match events::find_for_agent(db, caller.space.id, id)? {
                Some(event @ Event { session_id: Some(session), .. })
                    if threads::has_member(db, session, caller.member.account())? =>
                {
                    Ok(event)
                }
                _ => Err(no_such_event(id)),
            }
        })
        .await
    }
}

impl AsPerson {
    pub async fn events(&self, query: EventQuery) -> Result<Events> {
        let source = self.space.workspace().source_filter(query.source.as_deref())?;
        self.read(move |db, caller| {
            let mut events = events::list(db, caller.space.id, source, query.status, query.paging())?;
            Ok(Events { page: query.paging().cut(&mut events), events })
        })
        .await
    }

    /// Dispatches a failed event again.
    pub async fn retry_event(&self, id: EventId) -> Result<Event> {
        self.write(move |tx, caller| {
            let (event, source) = reopened(tx, id, EventStatus::Failed, "retried")?;
            caller.space.emit(tx, Signal::EventsPending(source.id));
            events::retry(tx, id).map(|()| event)
        })
        .await
    }

    /// Allows the sender of a held event, and dispatches all that they sent.
    pub async fn approve_event(&self, id: EventId) -> Result<Event> {
        self.write(move |tx, caller| {
            let (event, mut source) = reopened(tx, id, EventStatus::Held, "approved")?;
            source.allow_senders.extend(event.sender.clone());
            sources::save(tx, &caller.space, &source).map(|()| event)
        })
        .await
    }
}

/// The event as it will be when pending again, and its source. It must now have the status `wanted`.
fn reopened(tx: &Tx, id: EventId, wanted: EventStatus, verb: &str) -> Result<(Event, Source)> {
    let event = events::find(tx, tx.id(), id)?.ok_or_else(|| no_such_event(id))?;
    if event.status != wanted {
        return Err(Error::conflict(format!("the event {id} is {}; only a {wanted} one can be {verb}", event.status)));
    }
    let source = tx.workspace().source(events::source_of(tx, id)?).cloned();
    let source = source.ok_or_else(|| Error::conflict("the event's source has been deleted"))?;
    Ok((Event { status: EventStatus::Pending, reason: None, ..event }, source))
}

fn no_such_event(id: EventId) -> Error {
    Error::not_found(format!("there is no event {id} that you may read"))
}
