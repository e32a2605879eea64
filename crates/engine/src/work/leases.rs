//! Claims that end without a release: their lease runs out, or their holder stays away.

use super::{delegation, record::Recorder};
use crate::Hub;
use crate::space::Space;
use std::{sync::Arc, time::Duration};
use synapse_core::chat::Liveness;
use synapse_core::work::Change;
use synapse_core::{Result, Timestamp, Workspace, name};
use synapse_store::work::claims;
use synapse_store::{Db, Tx, accounts::members, bus::names};

const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

/// Whether a name is around, on any door.
#[derive(Clone, Copy)]
pub(super) struct Attendance {
    pub is_online: bool,
    pub last_seen_at: Timestamp,
}

impl Attendance {
    pub fn of(db: &Db, space: &Space, workspace: &Workspace, name: &str, now: Timestamp) -> Result<Self> {
        let mind = workspace.roster.named(name).filter(|member| member.is_mind());
        if space.room.is_listening(name) || mind.is_some_and(|mind| space.bells.of(mind.id).is_polling(now)) {
            return Ok(Self { is_online: true, last_seen_at: now });
        }
        // Without NATS, only the database tells of calls to other nodes.
        let stored = mind.map_or(Ok(None), |mind| members::last_seen(db, mind.id))?;
        let last_call = mind.and_then(|mind| space.bells.last_seen(mind)).max(stored);
        Ok(Self {
            is_online: Liveness::of(false, last_call, now) == Liveness::Online,
            last_seen_at: last_call.max(names::last_seen(db, workspace.id, name, now)?).unwrap_or_default(),
        })
    }
}

/// Queues the end of the leases that have run out and, for a `claimant`, of the claims that were abandoned.
///
/// It is a job of its own, so that it holds even if the request that follows it is refused.
pub(crate) fn sweep(space: &Arc<Space>, claimant: Option<String>) -> impl Future<Output = Result<()>> + use<> {
    let swept = space.clone();
    space.store.write(space.id, move |tx| {
        expire(tx, &swept)?;
        claimant.as_ref().map_or(Ok(()), |claimant| free_abandoned(tx, &swept, claimant))
    })
}

pub(crate) async fn end_expired_leases(hub: &Hub) -> Result<()> {
    let due = hub.services.store.read(|db| claims::workspaces_with_expired(db, Timestamp::now())).await?;
    for space in due.into_iter().filter_map(|id| hub.space(id)) {
        sweep(&space, None).await?;
    }
    Ok(())
}

fn expire(tx: &mut Tx, space: &Arc<Space>) -> Result<()> {
    let log = Recorder::new(space, name::HUB);
    for claim in claims::expired(tx)? {
        let text = format!("Your lease on {} has run out. Claim it again before you go on.", claim.task_id);
        log.tell(tx, &claim.owner, &claim.task_id, "expired", &text)?;
        delegation::report_lapse(tx, &log, &claim)?;
        log.record(tx, Change::Expired(claim))?;
    }
    Ok(())
}

/// A person works away from the hub, so only the lease ends a person's claim.
fn free_abandoned(tx: &mut Tx, space: &Arc<Space>, claimant: &str) -> Result<()> {
    let (workspace, log) = (tx.workspace(), Recorder::new(space, claimant));
    let long_ago = tx.now - ABANDONED_AFTER;
    for claim in claims::unattended_since(tx, long_ago)? {
        let attended_at = match workspace.roster.named(&claim.owner) {
            Some(member) if !member.is_mind() => tx.now,
            _ => Attendance::of(tx, space, &workspace, &claim.owner, tx.now)?.last_seen_at,
        };
        if attended_at > long_ago {
            claims::note_attended(tx, &claim.task_id, attended_at)?;
        } else {
            let text = format!("Your claim on {} was freed, because you were away for an hour.", claim.task_id);
            log.tell(tx, &claim.owner, &claim.task_id, "abandoned", &text)?;
            delegation::report_lapse(tx, &log, &claim)?;
            log.record(tx, Change::Abandoned(claim))?;
        }
    }
    Ok(())
}
