//! Carrying out a routing decision: the event joins or opens a session, and its request becomes a record there.

use crate::chat::{Outgoing, Party, route_in};
use crate::runs::{self, Request};
use crate::space::Space;
use serde_json::Value;
use std::sync::Arc;
use synapse_core::accounts::Actor;
use synapse_core::chat::{EVENT_SOURCE, Message};
use synapse_core::json::Object;
use synapse_core::reaction::{Decision, Event, EventStatus, Place, Reaction, Session, Source};
use synapse_core::{EventId, MessageId, Result, ThreadId, Workspace};
use synapse_store::reactions::events;
use synapse_store::reactions::sessions::{self, Opening};
use synapse_store::{Db, Tx};

pub(super) fn carry_out(
    tx: &mut Tx,
    space: &Arc<Space>,
    source: &Source,
    event: &Event,
    decision: &Decision,
) -> Result<()> {
    let workspace = tx.workspace();
    let mut outcome = Event {
        status: EventStatus::Ignored,
        reason: Some(decision.reason.clone()),
        decided_by: Some(decision.decided_by),
        session_key: decision.session_key.clone(),
        source: event.source.clone(),
        kind: event.kind.clone(),
        profile: None,
        payload: Value::Null,
        ..*event
    };
    if decision.ignore {
        return events::update(tx, &outcome);
    }
    let newest = newest_session(tx, source, decision)?.map(|session| sessions::as_of_now(tx, session));
    let Place { profile, joined, continues_id } = match Place::of(&workspace, source, decision, newest, tx.now) {
        Ok(place) => place,
        Err(error) => {
            let reason = Some(format!("{}: {error}", decision.reason));
            return events::update(tx, &Event { status: EventStatus::Failed, reason, ..outcome });
        }
    };
    let session = match joined {
        Some(session) if session.profile == profile => session,
        Some(session) => sessions::set_profile(tx, session.id, &profile).map(|()| Session { profile, ..session })?,
        None => {
            let (name, key) = (&Session::name_for(&source.name, &decision.request), decision.session_key.as_deref());
            sessions::open(tx, Opening { name, profile: &profile, source: Some(source), key, continues_id })?
        }
    };
    (outcome.status, outcome.session_id, outcome.profile) =
        (EventStatus::Routed, Some(session.id), Some(session.profile.clone()));
    events::update(tx, &outcome)?;
    let message = write_record(tx, space, &session, event, &decision.request)?;
    runs::request_answer(tx, space, &session, Request { message, is_event: true, debounce: source.debounce })
}

fn write_record(tx: &mut Tx, space: &Arc<Space>, session: &Session, event: &Event, request: &str) -> Result<MessageId> {
    let (workspace, sender) = (tx.workspace(), Party::from(Actor::System(event.source.as_str().into())));
    let is_for_a_mind = workspace.roster.named(&session.profile).is_some();
    if is_for_a_mind {
        sessions::admit(tx, session.id, &session.profile, Some(event.id))?;
    }
    let route = route_in(tx, &workspace, &session.thread(), &sender)?;
    let content = request[..request.floor_char_boundary(space.limits.content_bytes)].into();
    let comes_live = is_for_a_mind && space.room.is_listening(&session.profile);
    let outgoing = Outgoing {
        metadata: Object::from_iter([("source".into(), EVENT_SOURCE.into()), ("event_id".into(), event.id.0.into())]),
        reaction: comes_live.then(|| reaction(tx, &workspace, &session.profile, session.id, event.id)).transpose()?,
        ..Outgoing::new(&sender, route, content)
    };
    Ok(outgoing.deliver(tx, space)?.entry.message.id)
}

pub(super) fn newest_session(db: &Db, source: &Source, decision: &Decision) -> Result<Option<Session>> {
    decision.session_key.as_deref().map_or(Ok(None), |key| sessions::newest_with_key(db, source.id, key))
}

/// What a mind gets beside a message, if that is an event's record.
pub(crate) fn beside(db: &Db, workspace: &Workspace, mind: &str, message: &Message) -> Result<Option<Reaction>> {
    message.event_id().map(|event| reaction(db, workspace, mind, message.thread_id, event)).transpose()
}

fn reaction(db: &Db, workspace: &Workspace, mind: &str, session: ThreadId, event: EventId) -> Result<Reaction> {
    let is_first = sessions::opening_event(db, session, mind)? == Some(event);
    let opening = if is_first { events::find(db, workspace.id, event)? } else { None };
    Ok(Reaction::new(&workspace.reaction.content, opening))
}
