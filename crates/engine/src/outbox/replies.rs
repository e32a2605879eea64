//! The answer to an event goes back to where the event came from. No other message of a session does.

use crate::signal::Signal;
use crate::space::Space;
use serde_json::Value;
use std::sync::Arc;
use synapse_core::chat::{Entry, Message, Role, ThreadKind};
use synapse_core::outbox::{Destination, text};
use synapse_core::reaction::Source;
use synapse_core::sources::ReplyTo;
use synapse_core::{EventId, Result, Workspace, json};
use synapse_store::chat::messages;
use synapse_store::outbox::lanes::{self, NewItem};
use synapse_store::reactions::{events, sessions};
use synapse_store::{Db, Tx};

/// A mind's message is an answer if it quotes an event's record, or quotes nothing and the newest request is one.
pub(super) fn follow_mind(tx: &mut Tx, space: &Arc<Space>, entry: &Entry, quoted: Option<&Entry>) -> Result<()> {
    let message = &entry.message;
    // A question is for the people of the workspace.
    if entry.thread_kind != ThreadKind::Session || message.role != Role::Agent || message.is_question() {
        return Ok(());
    }
    let workspace = tx.workspace();
    let Some(mind) = workspace.roster.named(&message.sender) else { return Ok(()) };
    let session = sessions::get(tx, tx.id(), message.thread_id)?;
    if !session.replies_outward {
        return Ok(());
    }
    let event = match quoted {
        Some(quoted) => quoted.message.event_id().filter(|_| quoted.message.thread_id == session.id),
        None => messages::newest_request(tx, session.id)?.and_then(|request| request.event_id()),
    };
    let Some(event) = event else { return Ok(()) };
    // The session may have passed to another profile since this mind was asked.
    let is_its_turn =
        session.profile == mind.account() || events::profile_of(tx, event)?.as_deref() == Some(mind.account());
    if is_its_turn { reply_to_event(tx, space, event, message) } else { Ok(()) }
}

/// Does nothing unless the event's source replies outward.
pub(crate) fn reply_to_event(tx: &mut Tx, space: &Arc<Space>, event: EventId, answer: &Message) -> Result<()> {
    let workspace = tx.workspace();
    let Some((source, place)) = way_back(tx, &workspace, event)? else { return Ok(()) };
    let (lane, destination) = (&place.conversation(), &Destination::Reply { source: source.id, place: place.clone() });
    let (thread, message) = (Some(answer.thread_id), Some(answer.id));
    let queue = |recipient: &str, bodies: &[Value]| {
        let parts: &Vec<String> = &bodies.iter().map(json::write).collect();
        lanes::add(tx, &NewItem { destination, recipient, lane, thread, message, parts, due_at: tx.now })
    };
    let words = text::reply(&place, &answer.content, &answer.files);
    if !words.is_empty() {
        queue(lane, &words)?;
    }
    // Each is an item of its own, so that one which is refused fails alone.
    for file in &answer.files {
        queue(&format!("{lane} (the file {})", file.name), &[text::document(&place, file)])?;
    }
    space.emit(tx, Signal::OutboxChanged);
    Ok(())
}

pub(super) fn way_back<'a>(db: &Db, workspace: &'a Workspace, event: EventId) -> Result<Option<(&'a Source, ReplyTo)>> {
    if !workspace.sources.iter().any(Source::replies_outward) {
        return Ok(None);
    }
    let source = workspace.source(events::source_of(db, event)?).filter(|source| source.replies_outward());
    Ok(source.zip(events::reply_to(db, event)?))
}
