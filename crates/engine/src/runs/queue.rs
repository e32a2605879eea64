//! From a request to the run that will answer it.

use crate::{outbox, signal::Signal, space::Space};
use std::{sync::Arc, time::Duration};
use synapse_core::bus::Notice;
use synapse_core::outbox::{Failed, FailedKind};
use synapse_core::reaction::{Run, RunStatus, Session};
use synapse_core::{MessageId, Result, ThreadId, name};
use synapse_store::Tx;
use synapse_store::reactions::runs::{self, Order};

/// A message in a session that calls for an answer.
pub(crate) struct Request {
    pub message: MessageId,
    pub is_event: bool,
    /// How long to wait for more.
    pub debounce: Duration,
}

impl Request {
    /// From a person, a task or a recall.
    pub fn from_inside(message: MessageId) -> Self {
        Self { message, is_event: false, debounce: Duration::ZERO }
    }
}

/// A run that has not started takes the request in. A mind needs no run, and neither does `assistant` on a hub
/// without a model: the session has the request on record.
pub(crate) fn request_answer(tx: &mut Tx, space: &Arc<Space>, session: &Session, request: Request) -> Result<()> {
    let workspace = tx.workspace();
    let has_no_model =
        |profile: &str| workspace.model_profile(profile).is_some_and(|it| space.models.get(&it.model).is_none());
    if workspace.roster.holder(&session.profile).is_some()
        || (session.profile == name::ASSISTANT && has_no_model(name::ASSISTANT))
    {
        return Ok(());
    }
    let waiting = match runs::last(tx, session.id)? {
        Some(run) if run.status == RunStatus::Queued && may_take_in(tx, session, &run, &request)? => Some(run),
        _ => None,
    };
    let order = Order {
        profile: &session.profile,
        request: request.message,
        answers_event: request.is_event || waiting.as_ref().is_some_and(|run| run.answers_event),
        held_until: Run::held_until(waiting.as_ref().map_or(tx.now, |run| run.created_at), request.debounce, tx.now),
    };
    match waiting {
        Some(run) => runs::amend(tx, run.id, &order)?,
        None => runs::queue(tx, session.id, &order)?,
    }
    announce(tx, space, session.id);
    Ok(())
}

/// An answer that leaves the hub goes to one place, and must not also be the answer to a request from inside.
fn may_take_in(tx: &Tx, session: &Session, run: &Run, request: &Request) -> Result<bool> {
    Ok(!session.replies_outward
        || (run.answers_event == request.is_event
            && runs::place_of(tx, run.request_id)? == runs::place_of(tx, request.message)?))
}

pub(super) fn fail(tx: &mut Tx, space: &Arc<Space>, run: &Run, error: &str) -> Result<()> {
    runs::set_status(tx, run, RunStatus::Failed, Some(error))?;
    let failed = Failed { kind: FailedKind::Run, id: run.id.0, session_id: Some(run.session_id), error };
    outbox::follow_failure(tx, space, failed)
}

/// Tells the watchers and the scheduler that the session's runs have changed.
pub(super) fn announce(tx: &mut Tx, space: &Arc<Space>, session_id: ThreadId) {
    space.emit(tx, Signal::ToWatchers(Notice::SessionUpdate { session_id }));
    space.emit(tx, Signal::RunsChanged);
}
