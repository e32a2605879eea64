//! The bus's questions about who is there and what was said.

use super::Peer;
use crate::chat::View;
use crate::space::Space;
use serde_json::Value;
use synapse_core::bus::{self, ChatView, Notice, Who};
use synapse_core::chat::{Audience, Entry, Label};
use synapse_core::{Error, MessageId, Result, name, target};
use synapse_store::chat::history::Span;
use synapse_store::{Db, bus::mail};

const MAILBOXES_SHOWN: usize = 10_000;
/// `client_msg_id` has no index, so it looks at this many of the newest chats.
const FILTERED_CHATS: usize = 10_000;

pub(super) fn who(db: &Db, space: &Space) -> Result<Notice> {
    let peers = space.room.everyone();
    let mut online_agents: Vec<String> = peers.iter().map(|peer| peer.name.clone()).collect();
    online_agents.dedup();
    let with_roles = peers.iter().filter(|peer| !peer.party.roles.is_empty());
    let wakes = peers.iter().filter_map(|peer| Some((peer.name.clone(), peer.wake_capability.clone()?)));
    Ok(Notice::WhoSnapshot(Who {
        online_agents,
        connected_clients: peers.len(),
        agent_roles: with_roles.map(|peer| (peer.name.clone(), peer.party.roles.to_vec())).collect(),
        mailbox_pending: mail::pending(db, space.id, MAILBOXES_SHOWN)?.into_iter().collect(),
        wake_capabilities: wakes.collect(),
        hub_version: env!("CARGO_PKG_VERSION").into(),
    }))
}

pub(super) struct Wanted {
    pub limit: Option<usize>,
    pub target: Option<String>,
    pub client_msg_id: Option<String>,
}

pub(super) fn history(db: &Db, space: &Space, peer: &Peer, wanted: &Wanted) -> Result<Notice> {
    let workspace = space.workspace();
    let mut view = View::of_thread(db, &workspace, &peer.party, workspace.main)?;
    if let Some(target) = &wanted.target {
        view = view.narrowed(labels_of(target));
    }
    let filters = [("target", &wanted.target), ("client_msg_id", &wanted.client_msg_id)];
    let reach = if wanted.client_msg_id.is_some() { FILTERED_CHATS } else { usize::MAX };
    let passes =
        |chat: &Value| filters.iter().all(|(field, value)| value.as_ref().is_none_or(|value| chat[field] == **value));
    let walk = view.walk(Span::before(MessageId::MAX)).take(reach);
    let (mut history, truncated) = snapshot(space, walk, wanted.limit.unwrap_or(usize::MAX), passes)?;
    history.reverse();
    Ok(Notice::HistorySnapshot { history, requested_limit: wanted.limit.map_or("all".into(), Value::from), truncated })
}

/// A chat with this target has one of these.
fn labels_of(target: &str) -> Vec<Label> {
    match target {
        name::ALL => Audience::PUBLIC.map(Label::Broadcast).into(),
        name::PEOPLE => vec![Label::Broadcast(Audience::People)],
        _ => target::parts(target).unwrap_or_default().into_iter().map(|address| Label::To(address.into())).collect(),
    }
}

pub(super) fn resume(db: &Db, space: &Space, peer: &Peer, since: u64) -> Result<Notice> {
    let workspace = space.workspace();
    let view = View::of_thread(db, &workspace, &peer.party, workspace.main)?;
    let walk = view.walk(Span::after(MessageId(since.try_into().unwrap_or(i64::MAX))));
    let (messages, truncated) = snapshot(space, walk, usize::MAX, |_| true)?;
    Ok(Notice::ResumeSnapshot { since, messages, truncated })
}

/// Up to `limit` chats of a walk, and whether some were left out to keep the frame small enough.
pub(super) fn snapshot(
    space: &Space,
    mut walk: impl Iterator<Item = Result<Entry>>,
    limit: usize,
    passes: impl Fn(&Value) -> bool,
) -> Result<(Vec<Value>, bool)> {
    let (mut chats, mut bytes) = (Vec::new(), 0);
    while chats.len() < limit
        && let Some(entry) = walk.next()
    {
        let mut frame = Vec::new();
        bus::write_chat(&entry?, &space.hub_id, ChatView::default(), &mut frame);
        let chat = serde_json::from_slice(&frame).map_err(Error::bug)?;
        if passes(&chat) {
            bytes += frame.len();
            if bytes > bus::SNAPSHOT_BYTES && !chats.is_empty() {
                return Ok((chats, true));
            }
            chats.push(chat);
        }
    }
    Ok((chats, false))
}
