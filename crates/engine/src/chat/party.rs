//! Whoever takes part in a chat, and what they may read.

use std::sync::Arc;
use synapse_core::accounts::Actor;
use synapse_core::chat::{Entry, Message, Reader, Thread, ThreadKind};
use synapse_core::{Error, MessageId, Result, ThreadId, Workspace};
use synapse_store::Db;
use synapse_store::bus::{channels, names};
use synapse_store::chat::{messages, threads};

#[derive(Clone, Debug)]
pub(crate) struct Party {
    pub actor: Actor,
    pub roles: Arc<[String]>,
}

impl From<Actor> for Party {
    fn from(actor: Actor) -> Self {
        Self { roles: actor.member().map(|member| (*member.roles).into()).unwrap_or_default(), actor }
    }
}

impl Party {
    /// The hub, speaking for itself.
    pub fn hub() -> Self {
        Actor::System(synapse_core::name::HUB.into()).into()
    }

    pub fn name(&self) -> &str {
        self.actor.name()
    }

    /// Every address whose mail is this party's, the patterns that match it included.
    pub fn addresses(&self, db: &Db, workspace: &Workspace) -> Result<Vec<String>> {
        names::with_patterns(db, workspace.id, workspace.roster.addresses(self.name(), &self.roles))
    }

    pub fn reader(&self, db: &Db, workspace: &Workspace) -> Result<Reader> {
        Ok(match self.actor.is_person() {
            true => Reader::person(workspace.id, self.name()),
            false => Reader::agent(workspace.id, self.actor.account(), self.addresses(db, workspace)?)
                .with_seats(workspace.roster.seats_of(self.actor.account()).iter().map(|seat| &seat.name)),
        })
    }

    /// A message that may not be read looks like one that does not exist.
    pub fn message(&self, db: &Db, workspace: &Workspace, id: MessageId) -> Result<Entry> {
        match messages::find(db, id)? {
            Some(entry) if may_read(db, &self.reader(db, workspace)?, &entry)? => Ok(entry),
            _ => Err(Error::not_found(format!("there is no message {id} that you may read"))),
        }
    }

    pub fn channel(&self, db: &Db, workspace: &Workspace, name: &str) -> Result<Thread> {
        let missing = || Error::not_in_channel(name);
        let channel = channels::find(db, workspace.id, name)?.ok_or_else(missing)?;
        self.thread(db, workspace, channel.thread).map_err(|error| error.or_missing(missing))
    }

    pub fn thread(&self, db: &Db, workspace: &Workspace, id: ThreadId) -> Result<Thread> {
        match threads::find(db, workspace.id, id)? {
            Some(thread) if thread.kind == ThreadKind::Main || self.actor.is_person() => Ok(thread),
            Some(thread) if threads::has_member(db, id, self.actor.account())? => Ok(thread),
            _ => Err(Error::not_found(format!("there is no thread {id} that you may read"))),
        }
    }
}

pub(super) fn may_read(db: &Db, reader: &Reader, entry: &Entry) -> Result<bool> {
    reader.may_read(entry, |thread| threads::has_member(db, thread, &reader.name))
}

/// The messages as this reader sees them: with the quotes that it may read.
pub(super) fn present(db: &Db, reader: &Reader, entries: Vec<Entry>) -> Result<Vec<Message>> {
    const QUOTES_AT_ONCE: usize = 64;
    let mut shown: Vec<Message> = entries.into_iter().map(|entry| entry.message).collect();
    for part in shown.chunks_mut(QUOTES_AT_ONCE) {
        let quoted_ids: Vec<MessageId> = part.iter().filter_map(|message| message.reply_to_id).collect();
        for quoted in messages::load(db, &quoted_ids)? {
            if may_read(db, reader, &quoted)? {
                let replies = part.iter_mut().filter(|message| message.reply_to_id == Some(quoted.message.id));
                replies.for_each(|reply| reply.quote(&quoted.message));
            }
        }
    }
    Ok(shown)
}
