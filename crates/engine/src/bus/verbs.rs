//! What each request other than a chat does.

use super::channels::{self, Step};
use super::pipeline::Pipeline;
use super::{Peer, queries, work};
use crate::chat::{acknowledge_mail, acknowledge_seen};
use crate::space::Space;
use crate::work::{board, confirm_release, manifest, state};
use std::sync::Arc;
use synapse_core::bus::{self, Fault, Notice, OnTask, Request};
use synapse_core::work::{NewNote, Operation};
use synapse_core::{Code, Error, Result, json, text};
use synapse_store::Tx;
use synapse_store::chat::messages;

pub(super) async fn act(line: &Pipeline, verb: &str, frame: &str) -> Result<()> {
    let perform = async |request| work::perform(line, request, frame).await;
    match json::object(frame)? {
        Request::Heartbeat => {
            line.peer.party.actor.member().into_iter().for_each(|member| line.space.bells.of(member.id).note_seen());
            Ok(())
        }
        Request::Ack { seq, .. } => {
            line.change(
                0,
                move |tx, space, peer| ack(tx, space, peer, seq),
                |peer, error| peer.refuse(&error, Fault::default()),
            )
            .await
        }

        Request::WhoRequest => line.answer(|db, space, _| queries::who(db, space)).await,
        Request::HistoryRequest { limit, history_target, history_client_msg_id } => {
            let wanted = queries::Wanted { limit, target: history_target, client_msg_id: history_client_msg_id };
            line.answer(move |db, space, peer| queries::history(db, space, peer, &wanted)).await
        }
        Request::ResumeRequest { since } => {
            line.answer(move |db, space, peer| queries::resume(db, space, peer, since)).await
        }

        Request::ChannelCreate { channel, label } => {
            change_channel(line, channel, Step::Create { label: label.unwrap_or_default() }, frame).await
        }
        Request::ChannelInvite { channel, invitee } => {
            change_channel(line, channel, Step::Invite { invitee }, frame).await
        }
        Request::ChannelJoin { channel } => change_channel(line, channel, Step::Join, frame).await,
        Request::ChannelLeave { channel } => change_channel(line, channel, Step::Leave, frame).await,
        Request::ChannelListRequest => line.answer(channels::list).await,
        Request::ChannelHistoryRequest { channel, limit } => {
            let refusal = channels::refusal(&channel);
            match line.answer(move |db, space, peer| channels::history(db, space, peer, &channel, limit)).await {
                Err(error) if error.code == Code::NotFound => line.peer.tell(&refusal, &error.detail),
                outcome => outcome?,
            }
            Ok(())
        }

        Request::Claim(request) => perform(request.map(Operation::Claim)).await,
        Request::TaskUpdate(request) => perform(request.map(Operation::Update)).await,
        Request::Checkpoint(request) => perform(request.map(Operation::Checkpoint)).await,
        Request::Handoff(request) => perform(request.map(Operation::Handoff)).await,
        Request::Release(request) => perform(request.map(Operation::Release)).await,
        Request::WaitRequest { task_id } => work::wait(line, task_id).await,
        Request::StateRequest { request_id, release_confirmation: question } => {
            line.answer(move |db, space, peer| {
                let snapshot = question.is_none().then(|| state(db, space)).transpose()?;
                let confirmed = question.map(|question| confirm_release(db, space, peer.party.name(), question));
                Ok(Notice::StateSnapshot {
                    request_id,
                    snapshot,
                    release_confirmation: confirmed.transpose()?.map(Box::new),
                })
            })
            .await
        }

        Request::LedgerTask(request) => perform(request.map(Operation::Declare)).await,
        Request::LedgerTaskUpdate(request) => {
            perform(request.map(|amendment| Operation::Amend(amendment.into()))).await
        }
        Request::LedgerProgress { task_id, kind, payload, idem_key } => {
            perform(OnTask { task_id, request: Operation::Note(NewNote { kind, text: payload }), idem_key }).await
        }
        Request::BoardRequest => {
            line.answer(|db, space, _| Ok(Notice::BoardSnapshot { board: board(db, space)? })).await
        }
        Request::Advertise(advert) => work::advertise(line, advert, frame.len()).await,
        Request::ManifestRequest => {
            // A departure is announced before the end of its card is on disk.
            line.space.store.write(line.space.id, |_| Ok(())).await?;

            line.answer(|db, space, _| Ok(Notice::ManifestSnapshot { manifest: manifest(db, space)? })).await
        }

        Request::Unknown => Err(Error::bad_request(match (text::shortened(verb, 64), bus::is_left_out(verb)) {
            (verb, true) => format!("this hub leaves out synapse-channel's verb {verb:?}"),
            (verb, false) => format!("this hub has no verb {verb:?}"),
        })),
    }
}

async fn change_channel(line: &Pipeline, channel: String, step: Step, frame: &str) -> Result<()> {
    let (refusal, about) = (channels::refusal(&channel), Fault { channel: Some(channel.clone()), ..Fault::default() });
    let change =
        move |tx: &mut Tx, space: &Arc<Space>, peer: &Arc<Peer>| channels::change(tx, space, peer, &channel, &step);
    line.change(frame.len(), change, move |peer, error| peer.deny(&error, Some(refusal), about)).await
}

/// A sidecar only wakes its owner, so its `ack` settles the mailbox and leaves the message unread for poll.
fn ack(tx: &mut Tx, space: &Arc<Space>, peer: &Peer, seq: u64) -> Result<()> {
    let id = bus::message_at(seq);
    match messages::sender(tx, id)? {
        Some(sender) if sender != peer.party.name() && peer.is_sidecar() => {
            acknowledge_mail(tx, space, &peer.party, &[id])
        }
        Some(sender) if sender != peer.party.name() => acknowledge_seen(tx, space, &peer.party, &[id]),
        _ => Ok(()),
    }
}
