//! Claims, the board and the cards, each in one bus frame.

use super::leases::Attendance;
use crate::space::Space;
use std::collections::BTreeMap;
use synapse_core::bus::*;
use synapse_core::work::{Card, Change};
use synapse_core::{Code, Result, Timestamp};
use synapse_store::retries::Retry;
use synapse_store::work::{cards, claims, log, tasks};
use synapse_store::{Db, bus::receipts};

const NOTES_SHOWN: usize = 5000;

pub(crate) fn state(db: &Db, space: &Space) -> Result<State> {
    let (workspace, now, mut room) = (space.workspace(), Timestamp::now(), Allowance::new(SNAPSHOT_BYTES));
    let here = Attendance { is_online: true, last_seen_at: now };
    let mut agents: BTreeMap<_, _> = space.room.everyone().iter().map(|peer| (peer.name.clone(), here)).collect();
    let active = claims::all(db, space.id, true).map(|claim| {
        let claim = claim?;
        let holder = match agents.get(&claim.owner) {
            Some(&known) => known,
            None => Attendance::of(db, space, &workspace, &claim.owner, now)?,
        };
        agents.insert(claim.owner.clone(), holder);
        let away = now.since(holder.last_seen_at.max(claim.claimed_at)).as_secs_f64();
        let holder_offline_seconds = (!holder.is_online).then_some(away);
        Ok(InSeconds(ActiveClaim { claim, holder_online: holder.is_online, holder_offline_seconds }))
    });
    let dead_letters = room.take(receipts::dead_letters(db, space.id, now)?.into_iter().map(Ok))?;
    let active_claims = room.take(active)?;
    let agents =
        agents.into_iter().map(|(agent, seen)| Ok(SeenAgent { agent, last_seen: seen.last_seen_at.seconds() }));
    let agents = room.take(agents)?;
    Ok(State {
        active_claims,
        agents,
        dead_letters,
        generated_at: now.seconds(),
        truncated: room.is_spent,
        ..State::default()
    })
}

pub(crate) fn confirm_release(
    db: &Db,
    space: &Space,
    asker: &str,
    question: ReleaseQuestion,
) -> Result<ReleaseConfirmation> {
    let retry = Retry::new("release", &question.operation_id, question.request_digest.clone())?;
    let answer = match retry.earlier(db, space.id, asker) {
        Ok(Some(Change::Released(receipt))) if receipt.task_id == question.task_id.trim() => ReleaseAnswer::Confirmed {
            owner: asker.into(),
            release_operation_id: retry.key,
            receipt: Box::new(receipt),
        },
        Err(error) if error.code != Code::IdempotencyConflict => return Err(error),
        _ => ReleaseAnswer::Unknown,
    };
    Ok(ReleaseConfirmation { question, answer })
}

pub(crate) fn board(db: &Db, space: &Space) -> Result<Board> {
    let mut room = Allowance::new(SNAPSHOT_BYTES);
    let tasks = room.take(tasks::all(db, space.id, None).map(|task| task.map(InSeconds)))?;
    let ready = tasks.iter().map(|task| Ok(tasks::is_ready(db, space.id, task)?.then(|| task.task_id.clone())));
    let ready = ready.filter_map(Result::transpose).collect::<Result<_>>()?;
    let mut progress = room.take(log::notes(db, space.id, None).take(NOTES_SHOWN).map(|note| note.map(InSeconds)))?;
    progress.reverse();
    Ok(Board { tasks, ready, progress, truncated: room.is_spent })
}

pub(crate) fn manifest(db: &Db, space: &Space) -> Result<Vec<InSeconds<Card>>> {
    Allowance::new(SNAPSHOT_BYTES).take(cards::current(db, space.id, Timestamp::now()).map(|card| card.map(InSeconds)))
}
