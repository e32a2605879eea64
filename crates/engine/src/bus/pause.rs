//! Holding an agent's deliveries. They stay in the log, and come when it is resumed.

use super::{Frames, Peer};
use crate::accounts::announce_status;
use crate::chat::View;
use crate::{AsPerson, reactions};
use crate::{signal::News, space::Space};
use bytes::Bytes;
use std::collections::BTreeMap;
use synapse_core::bus::{ChatView, Close, SNAPSHOT_BYTES};
use synapse_core::{Error, MessageId, Result, Workspace, name};
use synapse_store::accounts::pauses;
use synapse_store::chat::{history::Span, messages, threads};
use synapse_store::{Db, bus::names};

impl AsPerson {
    pub async fn pause(&self, typed: String) -> Result<()> {
        self.change(move |tx, caller| {
            announce_status(tx, &caller.space);
            pauses::add(tx, &agent(tx, &tx.workspace(), &typed)?, messages::last_id(tx)?)
        })
        .await
    }

    pub async fn resume(&self, typed: String) -> Result<()> {
        self.change(move |tx, caller| {
            let (workspace, name) = (tx.workspace(), agent(tx, &tx.workspace(), &typed)?);
            let Some(&last) = workspace.paused.get(&name) else { return Ok(()) };
            let through = messages::last_id(tx)?;
            tx.signal(|| News::Resumed(name.clone(), last, through));
            let send_missed = catch_up(tx, &caller.space, &name, last, through);
            tx.on_commit(send_missed);
            announce_status(tx, &caller.space);
            pauses::remove(tx, &name)
        })
        .await
    }
}

/// A mind, with all its seats, or a guest.
fn agent(db: &Db, workspace: &Workspace, typed: &str) -> Result<String> {
    let typed = name::owner(typed.trim());
    match workspace.roster.holder(typed) {
        Some(member) if member.is_mind() => Ok(member.account().into()),
        None if names::last_seen(db, workspace.id, typed, Default::default())?.is_some() => Ok(typed.into()),
        _ => Err(Error::not_found(format!("there is no agent named {typed:?}"))),
    }
}

/// Reads what the agent's connections here have missed, and returns the step that sends it. One that has missed too
/// much for one go is closed like any reader that is far behind, and catches up from its mailbox.
pub(crate) fn catch_up(
    db: &Db,
    space: &Space,
    name: &str,
    after: MessageId,
    through: MessageId,
) -> impl FnOnce() + use<> {
    let span = Span { after, before: MessageId(through.0 + 1), newest_first: false };
    let peers = space.room.peers_of(name).into_iter().filter(|peer| peer.is_live() && !peer.is_visitor());
    let missed: Vec<_> = peers.map(|peer| (missed(db, space, &space.workspace(), &peer, span), peer)).collect();
    move || {
        for (frames, peer) in missed {
            match frames {
                Ok(Some(frames)) => frames.into_iter().for_each(|frame| peer.outbox.push(frame)),
                Ok(None) => peer.outbox.close(Close::TOO_SLOW),
                Err(_) => peer.outbox.close(Close::UNAVAILABLE),
            }
        }
    }
}

/// `None` if they are too many.
fn missed(db: &Db, space: &Space, workspace: &Workspace, peer: &Peer, span: Span) -> Result<Option<Vec<Bytes>>> {
    let (mut frames, mut bytes, name) = (BTreeMap::new(), 0, peer.party.name());
    for thread in threads::of_member(db, workspace.id, name, usize::MAX)?.into_iter().chain([workspace.main]) {
        for entry in View::of_thread(db, workspace, &peer.party, thread)?.walk(span) {
            let entry = entry?;
            if entry.message.is_from(name) || (entry.channel.is_some() && peer.is_sidecar()) {
                continue;
            }
            let reaction = reactions::beside(db, workspace, name, &entry.message)?;
            let frame =
                Frames::chat(&entry, &space.hub_id, ChatView { reaction: reaction.as_ref(), ..ChatView::default() });
            bytes += frame.len();
            if bytes > SNAPSHOT_BYTES {
                return Ok(None);
            }
            frames.insert(entry.message.id, frame);
        }
    }
    Ok(Some(frames.into_values().collect()))
}
