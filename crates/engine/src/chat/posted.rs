//! A message that another node has stored, on its way to those who are connected here.

use super::Sent;
use super::party::present;
use crate::bus::Peer;
use crate::reactions;
use crate::space::Space;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use synapse_core::bus::ChatView;
use synapse_core::chat::{Audience, Entry, Reader, Route, ThreadKind};
use synapse_core::reaction::Reaction;
use synapse_core::{MemberId, MessageId, Result, ThreadId, Workspace};
use synapse_store::{Db, chat::messages, reactions::sessions};

/// The message itself is read from the log, and only by a node that has a reader for it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Posted {
    pub id: MessageId,
    thread: ThreadId,
    kind: ThreadKind,
    audience: Audience,
    members: Vec<MemberId>,
    addresses: Vec<String>,
    /// The agents that were paused at the time.
    held: Vec<String>,
    receipt_requested: bool,
}

pub(crate) struct Loaded {
    entry: Entry,
    reaction: Option<Reaction>,
}

pub(crate) fn load_posted<'a>(
    db: &Db,
    space: &Space,
    posted: impl Iterator<Item = &'a Posted>,
) -> Result<HashMap<MessageId, Loaded>> {
    let (workspace, mut loaded) = (space.workspace(), HashMap::default());
    let is_watched = space.room.watchers().iter().any(|watcher| !watcher.is_visitor());
    let wanted = posted.filter(|posted| is_watched || !posted.readers_here(space).is_empty());
    let entries = messages::load(db, &wanted.map(|posted| posted.id).collect::<Vec<_>>())?;
    let quoting = present(db, &Reader::person(space.id, ""), entries.clone())?;
    for (entry, message) in entries.into_iter().zip(quoting) {
        let session = message.event_id().map_or(Ok(None), |_| sessions::find(db, space.id, message.thread_id))?;
        let mind = session.map(|session| session.profile).filter(|profile| space.room.is_listening(profile));
        let reaction = mind.map_or(Ok(None), |mind| reactions::beside(db, &workspace, &mind, &message))?;
        loaded.insert(message.id, Loaded { entry: Entry { message, ..entry }, reaction });
    }
    Ok(loaded)
}

impl Posted {
    pub(super) fn of(sent: &Sent, workspace: &Workspace, receipt_requested: bool) -> Self {
        let route = &sent.route;
        Self {
            id: sent.entry.message.id,
            thread: route.thread,
            kind: route.kind,
            audience: route.audience,
            members: route.members.iter().map(|member| member.id).collect(),
            addresses: route.addresses.clone(),
            held: workspace.paused.keys().cloned().collect(),
            receipt_requested,
        }
    }

    pub fn publish(&self, space: &Space, loaded: Option<Loaded>) {
        space.bells.ring_for(self.audience, self.members.iter().copied());
        let Some(Loaded { entry, reaction }) = loaded else { return };
        let view =
            ChatView { receipt_requested: self.receipt_requested, reaction: reaction.as_ref(), ..ChatView::default() };
        Sent { entry, route: self.route(), peers: self.readers_here(space) }.write_to_sockets(space, view, None);
    }

    fn readers_here(&self, space: &Space) -> Vec<Arc<Peer>> {
        let is_held = |peer: &Peer| self.held.iter().any(|held| held == peer.party.actor.account());
        let mut peers = space.room.reached_by(&space.workspace(), &self.route());
        peers.retain(|peer| peer.is_live() && !peer.is_visitor() && !is_held(peer));
        peers
    }

    /// As much of it as decides who gets the message.
    fn route(&self) -> Route {
        Route {
            thread: self.thread,
            kind: self.kind,
            channel: None,
            audience: self.audience,
            target: None,
            members: Vec::new(),
            addresses: self.addresses.clone(),
            unmatched: Vec::new(),
        }
    }
}
