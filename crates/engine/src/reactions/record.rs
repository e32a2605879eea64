//! Carrying out a routing decision: the event joins or opens a session, and its request becomes a record there.

use crate::chat::{Outgoing, Party, route_in};
use crate::space::Space;
use serde_json::Value;
use std::sync::Arc;
use synapse_core::accounts::Actor;
use synapse_core::chat::{EVENT_SOURCE, Message};
use synapse_core::json::Object;
use synapse_core::reaction::{Decision, Event, EventStatus, Reaction, Session, Source};
use synapse_core::{EventId, Result, ThreadId, Workspace, name};
use synapse_store::reactions::{events, sessions};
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
    let joined = newest.filter(|session| session.is_joinable(workspace.settings.session_ttl(), tx.now));
    let profile = match profile_for(&workspace, source, decision, joined.as_ref()) {
        Ok(profile) => profile,
        Err(error) => {
            let reason = Some(format!("{}: {error}", decision.reason));
            return events::update(tx, &Event { status: EventStatus::Failed, reason, ..outcome });
        }
    };
    let session = match joined {
        Some(session) if session.profile == profile => session,
        Some(session) => sessions::set_profile(tx, session.id, &profile).map(|()| session)?,
        None => {
            let name = Session::name_for(&source.name, &decision.request);
            sessions::open(tx, &name, source, decision.session_key.as_deref(), &profile)?
        }
    };
    (outcome.status, outcome.session_id, outcome.profile) =
        (EventStatus::Routed, Some(session.id), Some(profile.clone()));
    events::update(tx, &outcome)?;
    write_record(tx, space, &session, &profile, event, &decision.request)
}

fn write_record(
    tx: &mut Tx,
    space: &Arc<Space>,
    session: &Session,
    profile: &str,
    event: &Event,
    request: &str,
) -> Result<()> {
    let (workspace, sender) = (tx.workspace(), Party::from(Actor::System(event.source.as_str().into())));
    let is_for_a_mind = workspace.roster.named(profile).is_some();
    if is_for_a_mind {
        sessions::admit(tx, session.id, profile, event.id)?;
    }
    let route = route_in(tx, &workspace, &session.thread(), &sender)?;
    let content = request[..request.floor_char_boundary(space.limits.content_bytes)].into();
    let comes_live = is_for_a_mind && space.room.is_listening(profile);
    let outgoing = Outgoing {
        metadata: Object::from_iter([("source".into(), EVENT_SOURCE.into()), ("event_id".into(), event.id.0.into())]),
        reaction: comes_live.then(|| reaction(tx, &workspace, profile, session.id, event.id)).transpose()?,
        ..Outgoing::new(&sender, route, content)
    };
    outgoing.deliver(tx, space).map(drop)
}

pub(super) fn newest_session(db: &Db, source: &Source, decision: &Decision) -> Result<Option<Session>> {
    decision.session_key.as_deref().map_or(Ok(None), |key| sessions::newest_with_key(db, source.id, key))
}

/// Fails if the decision names a profile that does not exist. One that was removed from elsewhere is passed over.
pub(super) fn profile_for(
    workspace: &Workspace,
    source: &Source,
    decision: &Decision,
    joined: Option<&Session>,
) -> Result<String> {
    if let Some(named) = &decision.profile {
        return workspace.profile(named);
    }
    let usual =
        [joined.map(|session| &session.profile), source.profile.as_ref(), workspace.settings.default_profile.as_ref()];
    Ok(usual.into_iter().flatten().find_map(|name| workspace.profile(name).ok()).unwrap_or(name::ASSISTANT.into()))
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
