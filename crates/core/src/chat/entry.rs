//! A message as the log holds it, and who may read it.

use super::{Audience, Message, ThreadKind};
use crate::{ThreadId, WorkspaceId, text};

/// The counterpart of a message that no person sent or got. No name is empty.
pub const AMONG_AGENTS: &str = "";

#[derive(Clone, Debug)]
pub struct Entry {
    pub message: Message,
    pub workspace: WorkspaceId,
    pub thread_kind: ThreadKind,
    /// The name of its thread, if that is a channel.
    pub channel: Option<String>,
    pub audience: Audience,
    /// The addresses that may read it, if it is in the main chat and not a broadcast.
    pub addresses: Vec<String>,
    /// The members that it mentions, of those who may read it.
    pub mentions: Vec<String>,
    /// In the main chat, the one agent or person that it is a word with; or [`AMONG_AGENTS`].
    pub counterpart: Option<String>,
    /// The fields of a bus chat that the hub only passes on, as a JSON object; or empty.
    pub extra: String,
}

/// Something that the log has an index for. Every view of history is made of these.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Workspace(WorkspaceId),
    Thread(ThreadId),
    Broadcast(Audience),
    From(String),
    To(String),
    Mentions(String),
    With(String),
}

impl Label {
    /// Its term in the search index. No word begins with `§`.
    pub fn term(&self) -> String {
        let short = |name: &str| text::digest(name)[..12].to_owned();
        match self {
            Self::Workspace(id) => format!("§w{id}"),
            Self::Thread(id) => format!("§t{id}"),
            Self::Broadcast(audience) => format!("§b{audience}"),
            Self::From(name) => format!("§f{}", short(name)),
            Self::To(address) => format!("§a{}", short(address)),
            Self::Mentions(name) => format!("§m{}", short(name)),
            Self::With(name) => format!("§c{}", short(name)),
        }
    }
}

impl Entry {
    pub fn has(&self, label: &Label) -> bool {
        match label {
            Label::Workspace(id) => self.workspace == *id,
            Label::Thread(id) => self.message.thread_id == *id,
            Label::Broadcast(audience) => self.audience == *audience,
            Label::From(name) => self.message.is_from(name),
            Label::To(address) => self.addresses.contains(address),
            Label::Mentions(name) => self.mentions.contains(name),
            Label::With(name) => self.counterpart.as_ref() == Some(name),
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        let message = &self.message;
        [Label::Workspace(self.workspace), Label::Thread(message.thread_id), Label::From(message.sender.clone())]
            .into_iter()
            .chain((self.audience != Audience::Listed).then_some(Label::Broadcast(self.audience)))
            .chain(self.addresses.iter().cloned().map(Label::To))
            .chain(self.mentions.iter().cloned().map(Label::Mentions))
            .chain(self.counterpart.clone().map(Label::With))
    }
}

/// Someone who reads the log.
#[derive(Clone, Debug)]
pub struct Reader {
    pub workspace: WorkspaceId,
    pub name: String,
    /// A message of the main chat is readable if it has one of these. A person has none, and reads everything.
    pub main_labels: Option<Vec<Label>>,
}

impl Reader {
    pub fn person(workspace: WorkspaceId, name: &str) -> Self {
        Self { workspace, name: name.into(), main_labels: None }
    }

    /// An agent reads what is public, what it sent, and what went to one of its `addresses`.
    pub fn agent(workspace: WorkspaceId, name: &str, addresses: Vec<String>) -> Self {
        let labels = Audience::PUBLIC.into_iter().map(Label::Broadcast).chain([Label::From(name.into())]);
        let main_labels = Some(labels.chain(addresses.into_iter().map(Label::To)).collect());
        Self { workspace, name: name.into(), main_labels }
    }

    /// A mind and its seats share a key, so each reads what any of them sent or got.
    pub fn with_seats<'a>(mut self, seats: impl Iterator<Item = &'a String>) -> Self {
        let more = seats.flat_map(|seat| [Label::From(seat.clone()), Label::To(seat.clone())]);
        if let Some(labels) = &mut self.main_labels {
            labels.extend(more);
        }
        self
    }

    pub fn is_person(&self) -> bool {
        self.main_labels.is_none()
    }

    /// `takes_part` says whether the reader is in a channel or session, and is asked only if that decides.
    pub fn may_read<E>(&self, entry: &Entry, takes_part: impl FnOnce(ThreadId) -> Result<bool, E>) -> Result<bool, E> {
        match &self.main_labels {
            _ if entry.workspace != self.workspace => Ok(false),
            None => Ok(true),
            Some(labels) if entry.thread_kind == ThreadKind::Main => Ok(labels.iter().any(|label| entry.has(label))),
            Some(_) => takes_part(entry.message.thread_id),
        }
    }
}
