//! Reads from the store what a model might see of a session.

use synapse_core::chat::{Label, Message, Role};
use synapse_core::reaction::{BYTES_PER_TOKEN, Context, EventEnvelope, Material, Run};
use synapse_core::{MessageId, Result, ThreadId, Workspace};
use synapse_store::Db;
use synapse_store::chat::history::{self, Span, Walk};
use synapse_store::reactions::{events, rounds, sessions};

const MOST_MESSAGES: usize = 2000;
const MOST_ROUNDS: usize = 100;
const LONGEST_CHAIN: usize = 32;

/// What suits one call to one model.
#[derive(Clone)]
pub(super) struct Fit {
    pub prompt: String,
    pub tokens: usize,
    pub has_tools: bool,
    pub hears_people: bool,
    pub sees_images: bool,
}

pub(super) fn context(db: &Db, workspace: &Workspace, run: &Run, fit: &Fit) -> Result<Context> {
    let session = sessions::get(db, workspace.id, run.session_id)?;
    let bytes = fit.tokens * BYTES_PER_TOKEN;
    // Answers to earlier requests may have been stored after this one.
    let mut messages = load(db, workspace, session.id, Span::after(run.request_id), &mut bytes.clone())?;
    let mut room = bytes;
    messages.extend(load(db, workspace, session.id, Span::before(MessageId(run.request_id.0 + 1)), &mut room)?);

    let mut continued = session.continues_id;
    for _ in 0..LONGEST_CHAIN {
        let Some(earlier) = continued.filter(|_| room > 0) else { break };
        let cut_off = messages.iter().map(|message| message.id).min().unwrap_or_default();
        let is_before = |message: &Message| {
            message.reply_to_id.filter(|_| message.role == Role::Agent).unwrap_or(message.id) < cut_off
        };
        messages.extend(
            load(db, workspace, earlier, Span::before(MessageId::MAX), &mut room)?.into_iter().filter(is_before),
        );
        continued = sessions::find(db, workspace.id, earlier)?.and_then(|session| session.continues_id);
    }

    let envelope = events::first_in(db, session.id)?.map(EventEnvelope::from);
    let material = Material {
        prompt: &fit.prompt,
        reaction: envelope.as_ref().map(|envelope| (envelope, &*workspace.reaction.content)),
        continues: session.continues_id.is_some(),
        messages,
        // An API may refuse tool calls in the history of a model that has no tools.
        rounds: if fit.has_tools { rounds::latest(db, session.id, MOST_ROUNDS)? } else { Vec::new() },
        request: run.request_id,
        hears_people: fit.hears_people,
        sees_images: fit.sees_images,
    };
    Ok(material.context(fit.tokens))
}

/// The thread's messages along `span`, until they have used up `room`.
fn load(db: &Db, workspace: &Workspace, thread: ThreadId, span: Span, room: &mut usize) -> Result<Vec<Message>> {
    let (mut messages, labels) = (Vec::new(), [Label::Thread(thread)]);
    let mut walk = Walk::new(db, span, |span, limit| history::ids(db, workspace.id, thread, &labels, span, limit))
        .take(MOST_MESSAGES);
    while let Some(entry) = walk.next().filter(|_| *room > 0 || messages.is_empty()) {
        let message = entry?.message;
        *room = room.saturating_sub(message.content.len());
        messages.push(message);
    }
    Ok(messages)
}
