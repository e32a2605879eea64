//! Taking in webhooks, and showing what became of them.

use crate::signal::Signal;
use crate::{AsPerson, Caller, Hub, secret};
use bytes::Bytes;
use synapse_core::reaction::{self, Accepted, Event, EventQuery, EventStatus, Events, Reading};
use synapse_core::{Error, EventId, Result, WorkspaceId, json, text};
use synapse_store::chat::threads;
use synapse_store::reactions::events;

/// A larger body is parsed off the async threads.
const QUICK_BYTES: usize = 64 << 10;

/// One delivery, as it came.
pub struct Webhook {
    pub bearer: Option<String>,
    pub content_type: String,
    pub idempotency_key: Option<String>,
    pub body: Bytes,
}

impl Hub {
    /// Returns once the event is on disk. It is routed afterwards.
    pub async fn accept_webhook(&self, workspace: WorkspaceId, source: &str, webhook: Webhook) -> Result<Accepted> {
        let missing = || Error::not_found("no source has this path");
        let space = self.current_space(workspace).await?.ok_or_else(missing)?;
        let source = space.workspace().source_named(source).map_err(|_| missing())?.clone();
        if !webhook.bearer.as_deref().is_some_and(|offered| secret::matches(offered, &source.secret)) {
            return Err(Error::unauthenticated("send the source's secret as a Bearer token"));
        }
        let (key, depth) = (webhook.idempotency_key.as_ref().map(text::digest), space.limits.json_depth);
        let is_quick = webhook.body.len() <= QUICK_BYTES;
        let parse = move || {
            let payload = reaction::read_generic(&webhook.body, &webhook.content_type, depth)?;
            Result::<_>::Ok((Reading::of_generic(&payload).kind, json::write(&payload)))
        };
        let (kind, payload) =
            if is_quick { parse()? } else { tokio::task::spawn_blocking(parse).await.map_err(Error::bug)?? };
        let accepted = self.services.store.write(workspace, move |tx| {
            tx.workspace().source(source.id).ok_or_else(missing)?;
            if let Some(event_id) =
                key.as_deref().map_or(Ok(None), |key| events::with_delivery_key(tx, source.id, key))?
            {
                return Ok(Accepted { event_id, duplicate: true });
            }
            space.emit(tx, Signal::EventsPending(source.id));
            Ok(Accepted { event_id: events::add(tx, &source, key.as_deref(), &kind, &payload)?, duplicate: false })
        });
        accepted.await
    }
}

impl Caller {
    /// A mind may read the events of the sessions that it answers.
    pub async fn event(&self, id: EventId) -> Result<Event> {
        self.read(move |db, caller| match events::find(db, caller.space.id, id)? {
            Some(event) if !caller.member.is_mind() => Ok(event),
            Some(event @ Event { session_id: Some(session), .. })
                if threads::has_member(db, session, caller.member.account())? =>
            {
                Ok(event)
            }
            _ => Err(no_such_event(id)),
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
            let event = events::find(tx, tx.id(), id)?.ok_or_else(|| no_such_event(id))?;
            let (space, source) = (caller.space.clone(), events::source_of(tx, id)?);
            if event.status != EventStatus::Failed {
                return Err(Error::conflict(format!(
                    "the event {id} is {}; only a failed one can be retried",
                    event.status
                )));
            }
            tx.workspace().source(source).ok_or_else(|| Error::conflict("the event's source has been deleted"))?;
            let event = Event { status: EventStatus::Pending, reason: None, ..event };
            space.emit(tx, Signal::EventsPending(source));
            events::update(tx, &event).map(|()| event)
        })
        .await
    }
}

fn no_such_event(id: EventId) -> Error {
    Error::not_found(format!("there is no event {id} that you may read"))
}
