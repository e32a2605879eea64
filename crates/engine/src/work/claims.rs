//! Taking, keeping, passing on and giving up a claim.

use super::leases::Attendance;
use super::record::Recorder;
use super::{board, delegation};
use foldhash::HashSet;
use synapse_core::work::*;
use synapse_core::{Error, Result};
use synapse_store::Tx;
use synapse_store::work::{claims, waits};

pub(super) fn claim(tx: &mut Tx, log: &Recorder, id: &str, request: &ClaimRequest) -> Result<Change> {
    let checkpoint = match claims::last(tx, tx.id(), id)? {
        Some((held, true)) => held.check_held_by(log.actor, None).map(|()| held.checkpoint)?,
        Some((lapsed, false)) => lapsed.checkpoint,
        None => String::new(),
    };
    let claim = request.grant(id, log.actor, checkpoint, &log.space.limits, tx.now)?;
    log.record(tx, Change::Claimed(admitted(tx, claim)?))
}

pub(super) fn update(tx: &mut Tx, log: &Recorder, id: &str, update: &ClaimUpdate) -> Result<Change> {
    log.record(tx, Change::ClaimUpdated(own(tx, log, id, update.epoch)?.updated(update)?))
}

pub(super) fn checkpoint(tx: &mut Tx, log: &Recorder, id: &str, saved: &Checkpoint) -> Result<Change> {
    log.record(tx, Change::Checkpointed(own(tx, log, id, saved.epoch)?.checkpointed(&saved.checkpoint)))
}

pub(super) fn hand_off(tx: &mut Tx, log: &Recorder, id: &str, handoff: &Handoff) -> Result<Change> {
    let (workspace, held, typed) = (tx.workspace(), own(tx, log, id, handoff.epoch)?, handoff.to_agent.trim());
    let member = workspace.roster.named(typed);
    let heir = member.map_or(typed, |member| &member.name);
    if heir == log.actor || synapse_core::name::owner(heir) != heir {
        return Err(Error::bad_request("to_agent must be another agent, and no sidecar"));
    }
    if !Attendance::of(tx, log.space, &workspace, heir, tx.now)?.is_online {
        return Err(held.refusal(Error::conflict, format!("{heir:?} is not online, so {id} stays with {}", held.owner)));
    }
    let claim = admitted(tx, held.handed_to(heir, handoff.note.as_deref(), tx.now))?;
    let mut text = format!("{} handed {id} to {heir}", log.actor);
    text.extend(handoff.note.iter().filter(|note| !note.is_empty()).flat_map(|note| [": ", note]));
    board::note(tx, log, id, &NewNote { kind: None, text: text.clone() })?;
    waits::end(tx, heir, id)?;
    // A member may only poll, and so miss the announcement.
    if member.is_some() {
        log.tell(tx, heir, id, "handed_off", &text)?;
    }
    log.record(tx, Change::HandedOff(HandedOff { claim, previous_owner: log.actor.into() }))
}

pub(super) fn release(tx: &mut Tx, log: &Recorder, id: &str, release: &Release) -> Result<Change> {
    own(tx, log, id, release.epoch)?;
    let receipt = ReleaseReceipt::new(id, log.actor, &release.evidence)?;
    let summary = receipt.summary();
    let released = log.record(tx, Change::Released(receipt))?;
    if !release.evidence.is_empty() {
        board::post(tx, log, id, NoteKind::Assessment, &summary)?;
    }
    if let Some(report) = log.report(tx, id, "released", &summary)? {
        delegation::hand_back(tx, log, id, &release.evidence, report)?;
    }
    Ok(released)
}

/// Notes that `waiter` waits for a claim, unless its holder waits, however indirectly, for `waiter`.
pub(crate) fn wait(tx: &Tx, waiter: &str, typed_id: &str) -> Result<Claim> {
    let id = task_id(typed_id)?;
    let wanted = held(tx, &id)?;
    if wanted.owner == waiter {
        return Err(Error::conflict(format!("you hold {id} yourself")));
    }
    let (mut seen, mut holders) = (HashSet::default(), vec![wanted.owner.clone()]);
    while let Some(holder) = holders.pop() {
        if holder == waiter {
            let detail = format!("waiting for {id} would deadlock: {} waits for a claim of yours", wanted.owner);
            return Err(wanted.refusal(Error::conflict, detail));
        }
        if seen.insert(holder.clone()) {
            for awaited in waits::of_waiter(tx, &holder)? {
                holders.extend(claims::live(tx, tx.id(), &awaited)?.map(|claim| claim.owner));
            }
        }
    }
    waits::add(tx, waiter, &id).map(|()| wanted)
}

/// The claim under a new epoch, unless another owner holds some of its paths.
fn admitted(tx: &Tx, claim: Claim) -> Result<Claim> {
    if let Some(rival) = claims::rival(tx, &claim.scope, &claim.owner, &claim.task_id)? {
        let detail =
            format!("the paths of {} overlap {}, which is held by {}", claim.task_id, rival.task_id, rival.owner);
        return Err(rival.refusal(Error::scope_conflict, detail));
    }
    Ok(Claim { epoch: claims::next_epoch(tx)?, ..claim })
}

fn own(tx: &Tx, log: &Recorder, id: &str, epoch: Option<i64>) -> Result<Claim> {
    let claim = held(tx, id)?;
    claim.check_held_by(log.actor, epoch).map(|()| claim)
}

fn held(tx: &Tx, id: &str) -> Result<Claim> {
    let unclaimed = || Error::conflict(format!("{id} is not claimed; its lease may have run out"));
    claims::live(tx, tx.id(), id)?.ok_or_else(unclaimed)
}
