//! Carrying out a routing decision: the event joins or opens a session, and its request becomes a record there.

use super::draft::{Admission, Draft, NOT_FOR_US};
use crate::chat::{Outgoing, Party, Upload, route_in};
use crate::outbox;
use crate::runs::{self, Request};
use crate::space::Space;
use foldhash::HashMap;
use serde_json::Value;
use std::sync::Arc;
use synapse_core::accounts::Actor;
use synapse_core::chat::{EVENT_SOURCE, Message};
use synapse_core::json::Object;
use synapse_core::outbox::Failed;
use synapse_core::reaction::{Event, EventStatus, Place, Reaction, Session, Source};
use synapse_core::{EventId, MessageId, Result, Workspace};
use synapse_store::reactions::events;
use synapse_store::reactions::sessions::{self, Opening};
use synapse_store::{Db, Tx};

/// An event, what is to become of it, and the file that came with it.
pub(super) struct Decided {
    pub event: Event,
    pub draft: Draft,
    pub upload: Option<Upload>,
}

pub(super) fn carry_out(tx: &mut Tx, space: &Arc<Space>, source: &Source, decided: &Decided) -> Result<()> {
    let Decided { event, draft: draft @ Draft { decision, .. }, .. } = decided;
    let workspace = tx.workspace();
    let mut outcome = Event {
        status: EventStatus::Ignored,
        reason: Some(decision.reason.clone()),
        decided_by: Some(decision.decided_by),
        session_key: decision.session_key.clone(),
        source: event.source.clone(),
        kind: event.kind.clone(),
        profile: None,
        sender: draft.sender.clone(),
        payload: Value::Null,
        ..*event
    };
    if let Some((from, to)) = draft.conversation.as_deref().zip(draft.moves_to.as_deref()) {
        sessions::move_conversation(tx, source.id, from, to)?;
    }
    match draft.admission {
        // They were allowed meanwhile, so the event stays pending and is read anew.
        Admission::Held if draft.sender.as_ref().is_some_and(|sender| source.allows(sender)) => return Ok(()),
        Admission::Held => return events::settle(tx, &Event { status: EventStatus::Held, ..outcome }, None),
        _ if decision.ignore => return events::settle(tx, &outcome, None),
        _ => {}
    }
    let newest = newest_session(tx, source, draft)?.map(|session| sessions::as_of_now(tx, session));
    if draft.admission == Admission::OnlyToContinue && newest.is_none() {
        return events::settle(tx, &Event { reason: Some(NOT_FOR_US.into()), ..outcome }, None);
    }
    let Place { profile, joined, continues_id } = match Place::of(&workspace, source, decision, newest, tx.now) {
        Ok(place) => place,
        Err(error) => {
            let reason = format!("{}: {error}", decision.reason);
            outbox::follow_failure(tx, space, Failed::event(event.id, &reason))?;
            return events::settle(tx, &Event { status: EventStatus::Failed, reason: Some(reason), ..outcome }, None);
        }
    };
    let session = match joined {
        Some(session) if session.profile == profile => session,
        Some(session) => sessions::set_profile(tx, session.id, &profile).map(|()| Session { profile, ..session })?,
        None => {
            let (name, key) = (&Session::name_for(&source.name, &decision.request), decision.session_key.as_deref());
            let (profile, conversation) = (&profile, draft.enclosure(source));
            sessions::open(tx, Opening { name, profile, source: Some(source), key, conversation, continues_id })?
        }
    };
    (outcome.status, outcome.session_id, outcome.profile) =
        (EventStatus::Routed, Some(session.id), Some(session.profile.clone()));
    events::settle(tx, &outcome, draft.reply_to.as_ref())?;
    if let Some(screened) = &draft.screened {
        events::screen(tx, event.id, screened)?;
    }
    let message = write_record(tx, space, &session, decided)?;
    runs::request_answer(tx, space, &session, Request { message, is_event: true, debounce: source.debounce })
}

fn write_record(tx: &mut Tx, space: &Arc<Space>, session: &Session, decided: &Decided) -> Result<MessageId> {
    let (event, request) = (&decided.event, &decided.draft.decision.request);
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
        reaction: beside_each(tx, &workspace, &session.profile, comes_live.then_some(event.id))?.remove(&event.id),
        uploads: decided.upload.as_slice(),
        ..Outgoing::new(&sender, route, content)
    };
    Ok(outgoing.deliver(tx, space)?.entry.message.id)
}

pub(super) fn newest_session(db: &Db, source: &Source, draft: &Draft) -> Result<Option<Session>> {
    let key = draft.decision.session_key.as_deref();
    key.map_or(Ok(None), |key| sessions::newest_with_key(db, source.id, key, draft.enclosure(source)))
}

/// What a mind gets beside a message, if that is an event's record.
pub(crate) fn beside(db: &Db, workspace: &Workspace, mind: &str, message: &Message) -> Result<Option<Reaction>> {
    Ok(beside_each(db, workspace, mind, message.event_id())?.into_values().next())
}

/// What a mind gets beside the record of each of these events.
pub(crate) fn beside_each(
    db: &Db,
    workspace: &Workspace,
    mind: &str,
    events: impl IntoIterator<Item = EventId>,
) -> Result<HashMap<EventId, Reaction>> {
    let ids: Vec<EventId> = events.into_iter().collect();
    let openings = if ids.is_empty() { Vec::new() } else { events::opening_for(db, workspace.id, mind, &ids)? };
    let mut openings: HashMap<_, _> = openings.into_iter().map(|event| (event.id, event)).collect();
    Ok(ids.into_iter().map(|id| (id, Reaction::new(&workspace.reaction.content, openings.remove(&id)))).collect())
}
