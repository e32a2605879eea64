//! How a mind and its seats share mail.
//!
//! Whatever is for the mind is delivered to it and to each live seat. The mind's own delivery follows the first seat
//! that takes it, and until then waits for the next seat to open.

use super::{deliveries, threads, unread};
use crate::Tx;
use synapse_core::accounts::Member;
use synapse_core::chat::{Delivery, Progress, ThreadKind};
use synapse_core::{MessageId, Result};

/// Starts the inbox of a seat that has just been occupied.
pub fn open(tx: &mut Tx, seat: &Member, mind: &Member) -> Result<()> {
    unread::reset(tx, seat)?;
    deliveries::open_inbox(tx, seat)?;
    let waiting = deliveries::unread(tx, mind, MessageId::MAX, usize::MAX)?;
    copy(tx, seat, &waiting)
}

/// Empties the inbox of a seat that is ending. What only it had unread goes to the mind and the other seats.
pub fn close(tx: &mut Tx, seat: &Member, mind: &Member) -> Result<()> {
    let mut orphans = deliveries::unread(tx, seat, MessageId::MAX, usize::MAX)?;
    unread::count_read(tx, seat, &orphans)?;
    tx.run(
        "DELETE FROM deliveries WHERE member_id = ?1 AND progress <> 'acknowledged' AND progress = 'waiting'",
        &[&seat.id],
    )?;
    let shared: foldhash::HashSet<MessageId> = ids(&deliveries::among(tx, mind, &ids(&orphans))?).into_iter().collect();
    orphans.retain(|delivery| !shared.contains(&delivery.message));
    let workspace = tx.workspace();
    let others = workspace.roster.live_seats_of(&mind.name).filter(|other| other.id != seat.id);
    others.map(|other| &**other).chain([mind]).try_for_each(|heir| copy(tx, heir, &orphans))
}

/// A seat's deliveries have moved on to `progress`. A session's request is for one window to answer, so there the
/// other seats' deliveries follow too.
pub(super) fn follow(tx: &mut Tx, seat: &Member, taken: &[Delivery], progress: Progress) -> Result<()> {
    let (workspace, Some(window)) = (tx.workspace(), &seat.window) else { return Ok(()) };
    let mind = workspace.roster.member(window.mind)?;
    let mut behind = deliveries::among(tx, mind, &ids(taken))?;
    behind.retain(|delivery| delivery.progress != Progress::Acknowledged && delivery.progress != progress);
    deliveries::set_progress(tx, mind, &behind, progress)?;

    let mut requests = Vec::new();
    for delivery in taken.iter().filter(|delivery| delivery.thread != workspace.main) {
        let thread = threads::find(tx, workspace.id, delivery.thread)?;
        requests.extend(thread.filter(|thread| thread.kind == ThreadKind::Session).map(|_| delivery.message));
    }
    for other in workspace.roster.live_seats_of(&mind.name).filter(|other| other.id != seat.id) {
        let mut copies = deliveries::among(tx, other, &requests)?;
        copies.retain(Delivery::is_unread);
        unread::count_read(tx, other, &copies)?;
        tx.run(
            "DELETE FROM deliveries WHERE member_id = ?1 AND message_id IN rarray(?2)",
            &[&other.id, &&*ids(&copies)],
        )?;
    }
    Ok(())
}

/// Makes these unread for the mind `to`, which does not have them unread.
fn copy(tx: &mut Tx, to: &Member, unread: &[Delivery]) -> Result<()> {
    for delivery in unread {
        tx.run(
            "INSERT INTO deliveries (member_id, message_id, thread_id, progress, handed_at, revised)
             VALUES (?1, ?2, ?3, 'waiting', 0, 0)
             ON CONFLICT (member_id, message_id) DO UPDATE SET progress = 'waiting', handed_at = 0",
            &[&to.id, &delivery.message, &delivery.thread],
        )?;
    }
    unread::count_copied(tx, to, unread)
}

fn ids(deliveries: &[Delivery]) -> Vec<MessageId> {
    deliveries.iter().map(|delivery| delivery.message).collect()
}
