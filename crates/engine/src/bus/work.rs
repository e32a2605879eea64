//! Claims, the board and cards, as the bus's verbs change them.

use super::Peer;
use super::pipeline::Pipeline;
use crate::work::{self, Attempt};
use crate::{signal::Signal, space::Space};
use std::sync::Arc;
use synapse_core::bus::{self, Denial, Fault, InSeconds, Notice, OnTask, ReleaseIds};
use synapse_core::work::{Advert, Operation};
use synapse_core::{Error, Result};
use synapse_store::Tx;
use synapse_store::work::cards;

pub(super) async fn perform(line: &Pipeline, asked: OnTask<Operation>, frame: &str) -> Result<()> {
    let OnTask { task_id, request, idem_key } = asked;
    let attempt = Arc::new(Attempt::new(task_id, request, idem_key.as_deref(), || bus::request_digest(frame))?);
    drop(work::sweep(&line.space, attempt.claimant(&line.peer.party)));
    let refused = attempt.clone();
    let perform = move |tx: &mut Tx, space: &Arc<Space>, peer: &Arc<Peer>| {
        let outcome = attempt.perform(tx, space, &peer.party)?;
        if (outcome.is_repeat || !outcome.change.is_announced())
            && let Some((notice, sentence)) = outcome.change.notice(peer.party.name(), attempt.release_ids())
        {
            let peer = peer.clone();
            tx.on_commit(move || peer.tell(&notice, &sentence));
        }
        Ok(())
    };
    line.change(frame.len(), perform, move |peer, error| deny(peer, &refused, &error)).await
}

fn deny(peer: &Peer, attempt: &Attempt, error: &Error) {
    let denial = Denial::new(attempt.task_id.trim(), error, attempt.release_ids());
    let about = Fault {
        task_id: Some(denial.task_id.clone()),
        release_operation_id: denial.release.release_operation_id.clone(),
        ..Fault::default()
    };
    let denial = match attempt.operation {
        Operation::Claim(_) => Some(Notice::ClaimDenied(denial)),
        Operation::Checkpoint(_) => Some(Notice::CheckpointDenied(denial)),
        Operation::Handoff(_) => Some(Notice::HandoffDenied(denial)),
        Operation::Release(_) => Some(Notice::ReleaseDenied(denial)),
        Operation::Update(_) | Operation::Declare(_) | Operation::Amend(_) | Operation::Note(_) => None,
    };
    peer.deny(error, denial, about);
}

pub(super) async fn wait(line: &Pipeline, task_id: String) -> Result<()> {
    drop(work::sweep(&line.space, None));
    let (bytes, refused) = (task_id.len(), task_id.trim().to_owned());
    let wait = move |tx: &mut Tx, _: &Arc<Space>, peer: &Arc<Peer>| {
        let (claim, peer) = (work::wait(tx, &peer.name, &task_id)?, peer.clone());
        let sentence = format!("{} holds {}; watch for its release", claim.owner, claim.task_id);
        tx.on_commit(move || {
            peer.tell(&Notice::WaitGranted { task_id: claim.task_id, holder: claim.owner }, &sentence)
        });
        Ok(())
    };
    let deny = move |peer: &Peer, error| {
        let denial = Notice::WaitDenied(Denial::new(&refused, &error, ReleaseIds::default()));
        peer.deny(&error, Some(denial), Fault { task_id: Some(refused), ..Fault::default() });
    };
    line.change(bytes, wait, deny).await
}

pub(super) async fn advertise(line: &Pipeline, advert: Advert, bytes: usize) -> Result<()> {
    let advertise = move |tx: &mut Tx, space: &Arc<Space>, peer: &Arc<Peer>| {
        let (card, lasts) = advert.clone().card(&peer.name, tx.now)?;
        cards::put(tx, &card, (!advert.persist).then_some(&peer.name), tx.now + lasts)?;
        let sentence = format!("{} advertised what it can do", card.agent);
        let notice = Notice::CapabilityAdvertised { agent: card.agent.clone(), card: Box::new(InSeconds(card)) };
        space.emit(tx, Signal::ToEveryone(notice, sentence));
        Ok(())
    };
    line.change(bytes, advertise, |peer, error| peer.refuse(&error, Fault::default())).await
}
