//! A message that another node has stored, on its way to those who are connected here.

use super::Sent;
use super::party::present;
use crate::reactions;
use crate::space::Space;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use synapse_core::bus::ChatView;
use synapse_core::chat::{Audience, Entry, Reader, Route, ThreadKind};
use synapse_core::reaction::Reaction;
use synapse_core::{MemberId, MessageId, Result, Workspace};
use synapse_store::{Db, chat::messages, reactions::sessions};

/// The message itself is read from the log, and only by a node that has connections.
#[derive(Serialize, Deserialize)]
pub(crate) struct Posted {
    pub id: MessageId,
    audience: Audience,
    members: Vec<MemberId>,
    /// Outside the main chat: who was in the thread.
    names: Vec<String>,
    /// The agents that were paused at the time.
    held: Vec<String>,
    receipt_requested: bool,
}

pub(crate) struct Loaded {
    entry: Entry,
    reaction: Option<Reaction>,
}

pub(crate) fn load_posted(db: &Db, space: &Space, ids: &[MessageId]) -> Result<HashMap<MessageId, Loaded>> {
    let (workspace, mut loaded) = (space.workspace(), HashMap::default());
    let entries = messages::load(db, if space.room.has_own_peers() { ids } else { &[] })?;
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
            audience: route.audience,
            members: route.members.iter().map(|member| member.id).collect(),
            names: if route.kind == ThreadKind::Main { Vec::new() } else { route.addresses.clone() },
            held: workspace.paused.keys().cloned().collect(),
            receipt_requested,
        }
    }

    pub fn publish(&self, space: &Space, loaded: Option<Loaded>) {
        space.bells.ring_for(self.audience, self.members.iter().copied());
        let Some(Loaded { entry, reaction }) = loaded else { return };
        let route = Route {
            thread: entry.message.thread_id,
            kind: entry.thread_kind,
            channel: entry.channel.clone(),
            audience: self.audience,
            target: entry.message.target.clone(),
            members: Vec::new(),
            addresses: if entry.thread_kind == ThreadKind::Main { entry.addresses.clone() } else { self.names.clone() },
            unmatched: Vec::new(),
        };
        let mut peers = space.room.reached_by(&space.workspace(), &route);
        peers.retain(|peer| peer.is_live() && !self.held.iter().any(|held| held == peer.party.actor.account()));
        let view =
            ChatView { receipt_requested: self.receipt_requested, reaction: reaction.as_ref(), ..ChatView::default() };
        Sent { entry, route, peers }.write_to_sockets(space, view, None);
    }
}
