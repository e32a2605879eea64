use super::{Frames, Outbox};
use crate::accounts::Holder;
use crate::chat::Party;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use synapse_core::bus::{Close, Fault, Notice};
use synapse_core::{Code, Error, NodeId, Workspace};

/// One connection, as the others see it.
pub(crate) struct Peer {
    pub id: u64,
    /// For a visitor: the other node, which has the connection itself.
    pub elsewhere: Option<NodeId>,
    pub takes_over: bool,
    /// As it signed in. A sidecar's differs from its party's.
    pub name: String,
    pub party: Party,
    pub holder: Holder,
    pub addresses: Vec<String>,
    /// It gets every change to the workspace's messages, and every stream, in place of stored chats.
    pub watches: bool,
    pub wants_presence: bool,
    pub wake_capability: Option<String>,
    pub outbox: Arc<Outbox>,
    pub hub_id: Arc<str>,
    /// Set when the writer reaches its arrival. Earlier messages are for its mailbox, and later ones come live.
    pub(super) is_live: AtomicBool,
}

impl Peer {
    pub fn is_sidecar(&self) -> bool {
        self.name != self.party.name()
    }

    pub fn is_visitor(&self) -> bool {
        self.elsewhere.is_some()
    }

    pub fn is_live(&self) -> bool {
        self.is_live.load(Relaxed)
    }

    /// Fails if the workspace no longer lets it stay.
    pub fn check(&self, workspace: &Workspace) -> Result<(), Close> {
        match &self.holder {
            Holder::Member(member) if workspace.roster.current(member.id, member.generation).is_some() => Ok(()),
            Holder::Guest(_) if workspace.roster.holder(self.party.name()).is_some() => Err(Close::RESERVED),
            Holder::Guest(token) if workspace.bus_token(*token).is_some() => Ok(()),
            _ => Err(Close::AUTH_REVOKED),
        }
    }

    pub fn tell(&self, notice: &Notice, sentence: &str) {
        self.outbox.push(Frames::notice(notice, &self.name, sentence, &self.hub_id));
    }

    /// Sends the request's own kind of refusal, if it has one and a rule refused it, and otherwise an `error`.
    pub fn deny(&self, error: &Error, denial: Option<Notice>, about: Fault) {
        match denial.filter(|_| error.cause.is_none() && error.code != Code::IdempotencyConflict) {
            Some(denial) => self.tell(&denial, &error.detail),
            None => self.refuse(error, about),
        }
    }

    /// Sends an `error`. `about` has the fields that tell which request it answers.
    pub fn refuse(&self, error: &Error, about: Fault) {
        if error.cause.is_some() {
            tracing::error!(cause = error.cause_or_detail(), "a bus request failed");
        }
        self.tell(&Notice::Error(Fault { error_code: error.code.as_str().into(), ..about }), &error.detail);
    }
}
