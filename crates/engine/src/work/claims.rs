//! Taking, keeping, passing on and giving up a claim.

use super::leases::Attendance;
use super::record::Recorder;
use super::{board, delegation};
use foldhash::HashSet;
use synapse_core::work::*;
use synapse_core::{Error, Result, name};
use synapse_store::Tx;
use synapse_store::work::{claims, waits};

pub(super) fn claim(tx: &mut Tx, log: &Recorder, id: &str, request: &ClaimRequest) -> Result<Change> {
    let checkpoint = match claims::last(tx, tx.id(), id)? {
        Some((held, true)) => held.check_held_by(log.actor, request.epoch).map(|()| held.checkpoint)?,
        _ if request.epoch.is_some_and(|epoch| epoch != 0) => return Err(unclaimed(id)),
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
    if heir == log.actor || name::owner(heir) != heir {
        return Err(Error::bad_request("to_agent must be another agent, and no sidecar"));
    }
    if !Attendance::of(tx, log.space, &workspace, heir, tx.now)?.is_online {
        return Err(held.refusal(Error::conflict, format!("{heir:?} is not online, so {id} stays with {}", held.owner)));
    }
    if waits_from(tx, heir)?.iter().any(|(waiter, awaited)| waiter != heir && awaited.task_id == id) {
        let detail = format!("handing {id} to {heir} would deadlock: {heir} waits for someone who waits for {id}");
        return Err(held.refusal(Error::conflict, detail));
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

/// Notes that `connection` waits for a claim, unless its holder waits, however indirectly, for that connection's agent.
pub(crate) fn wait(tx: &Tx, connection: &str, typed_id: &str) -> Result<Claim> {
    let (id, waiter) = (task_id(typed_id)?, name::owner(connection));
    let wanted = held(tx, &id)?;
    if wanted.owner == waiter {
        return Err(Error::conflict(format!("you hold {id} yourself")));
    }
    if waits_from(tx, &wanted.owner)?.iter().any(|(_, awaited)| awaited.owner == waiter) {
        let detail = format!("waiting for {id} would deadlock: {} waits for a claim of yours", wanted.owner);
        return Err(wanted.refusal(Error::conflict, detail));
    }
    waits::add(tx, connection, &id).map(|()| wanted)
}

/// The waits of `first`, of those whom it waits for, and so on: each waiter, with the claim that it waits for.
fn waits_from(tx: &Tx, first: &str) -> Result<Vec<(String, Claim)>> {
    let (mut found, mut seen, mut next) = (Vec::new(), HashSet::default(), vec![first.to_owned()]);
    while let Some(waiter) = next.pop() {
        if seen.insert(waiter.clone()) {
            for id in waits::of_agent(tx, &waiter)? {
                let awaited = claims::live(tx, tx.id(), &id)?;
                next.extend(awaited.iter().map(|claim| claim.owner.clone()));
                found.extend(awaited.map(|claim| (waiter.clone(), claim)));
            }
        }
    }
    Ok(found)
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
    claims::live(tx, tx.id(), id)?.ok_or_else(|| unclaimed(id))
}

fn unclaimed(id: &str) -> Error {
    Error::conflict(format!("{id} is not claimed; its lease may have run out"))
}
