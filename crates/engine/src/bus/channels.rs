//! Private channels, as the bus's verbs change and read them.

use super::{Peer, queries};
use crate::chat::View;
use crate::{signal::Signal, space::Space};
use std::sync::Arc;
use synapse_core::bus::{Notice, Retention};
use synapse_core::{Error, MessageId, Result, ThreadId, name};
use synapse_store::bus::channels::{self, Channel};
use synapse_store::chat::{deliveries, history::Span, threads};
use synapse_store::{Db, Tx};

const NAME_CHARS: usize = 200;
const USUAL_MESSAGES: usize = 20;
const MOST_MESSAGES: usize = 10_000;

pub(super) enum Step {
    Create { label: String },
    Invite { invitee: String },
    Join,
    Leave,
}

/// Takes the step, and tells the asker who the members are then.
pub(super) fn change(tx: &mut Tx, space: &Arc<Space>, peer: &Arc<Peer>, typed: &str, step: &Step) -> Result<()> {
    let (name, asker) = (typed.trim(), peer.party.name());
    let thread = match (step, channels::find(tx, tx.id(), name)?) {
        (Step::Create { label }, None) => create(tx, name, label, asker)?,
        (Step::Create { .. }, Some(_)) => {
            return Err(Error::name_taken(format!("the channel {name:?} exists already")));
        }
        (Step::Invite { invitee }, Some(channel)) if channel.owner == asker => invite(tx, &channel, invitee)?,
        (Step::Invite { .. }, _) => return Err(Error::not_found(format!("you own no channel named {name:?}"))),
        (Step::Join, Some(channel)) if may_join(tx, &channel, asker)? => {
            threads::add_member(tx, channel.thread, asker).map(|()| channel.thread)?
        }
        (Step::Join, _) => return Err(Error::not_found(format!("you are invited to no channel named {name:?}"))),
        (Step::Leave, Some(channel)) if threads::has_member(tx, channel.thread, asker)? => {
            leave(tx, space, name, channel.thread, asker)?
        }
        (Step::Leave, _) => return Err(Error::not_in_channel(name)),
    };
    let members = if matches!(step, Step::Leave) { Vec::new() } else { threads::members(tx, thread)? };
    let (peer, notice) = (peer.clone(), Notice::ChannelResult { channel: name.into(), ok: true, members });
    tx.on_commit(move || peer.tell(&notice, "done"));
    Ok(())
}

pub(super) fn refusal(channel: &str) -> Notice {
    Notice::ChannelResult { channel: channel.trim().into(), ok: false, members: Vec::new() }
}

fn create(tx: &Tx, name: &str, label: &str, owner: &str) -> Result<ThreadId> {
    if name.is_empty()
        || name.contains(char::is_control)
        || name.chars().count().max(label.chars().count()) > NAME_CHARS
    {
        return Err(Error::bad_request(format!(
            "a channel needs a name; it and its label are one line of up to {NAME_CHARS} characters"
        )));
    }
    channels::create(tx, name, label, owner)
}

fn invite(tx: &Tx, channel: &Channel, typed: &str) -> Result<ThreadId> {
    let (workspace, typed) = (tx.workspace(), name::owner(typed.trim()));
    if !(1..=name::MAX_GUEST_BYTES).contains(&typed.len()) {
        return Err(Error::bad_request("invitee must be a name"));
    }
    let invitee = workspace.roster.holder(typed).map_or(typed, |member| &member.name);
    channels::invite(tx, channel.thread, invitee).map(|()| channel.thread)
}

fn may_join(tx: &Tx, channel: &Channel, name: &str) -> Result<bool> {
    Ok(channels::use_invitation(tx, channel.thread, name)?
        || channel.owner == name
        || threads::has_member(tx, channel.thread, name)?)
}

fn leave(tx: &mut Tx, space: &Arc<Space>, channel: &str, thread: ThreadId, name: &str) -> Result<ThreadId> {
    threads::remove_member(tx, thread, name)?;
    if let Some(mind) = tx.workspace().roster.named(name).filter(|member| member.is_mind()) {
        deliveries::forfeit(tx, mind, thread)?;
    }
    if threads::members(tx, thread)?.is_empty() {
        channels::remove(tx, channel, thread)?;
    }
    space.emit(tx, Signal::LeftChannel(thread, name.into()));
    Ok(thread)
}

pub(super) fn list(db: &Db, space: &Space, peer: &Peer) -> Result<Notice> {
    let labels = channels::of_member(db, space.id, peer.party.name())?;
    Ok(Notice::ChannelList { channels: labels.keys().cloned().collect(), labels })
}

pub(super) fn history(db: &Db, space: &Space, peer: &Peer, typed: &str, limit: Option<usize>) -> Result<Notice> {
    let workspace = space.workspace();
    let thread = peer.party.channel(db, &workspace, typed.trim())?;
    let view = View::of_thread(db, &workspace, &peer.party, thread.id)?;
    let limit = limit.unwrap_or(USUAL_MESSAGES).min(MOST_MESSAGES);
    let (mut messages, truncated) = queries::snapshot(space, view.walk(Span::before(MessageId::MAX)), limit, |_| true)?;
    messages.reverse();
    Ok(Notice::ChannelHistory {
        channel: thread.name,
        messages,
        retention: Retention { max_messages: MOST_MESSAGES },
        truncated,
    })
}
