//! How a mind and its seats share mail.
//!
//! Whatever is for the mind is delivered to it and to each live seat. The mind's own delivery follows the first seat
//! that takes it, and until then waits for the next seat to open.
//!
//! What a seat took and closed without acknowledging is *left over*: handed over at time 0, so due again at once.

use super::{deliveries, threads, unread};
use crate::Tx;
use synapse_core::accounts::Member;
use synapse_core::chat::{Delivery, Progress, ThreadKind};
use synapse_core::{MessageId, Result, Timestamp};

/// Starts the inbox of a seat that has just been occupied.
pub fn open(tx: &mut Tx, seat: &Member, mind: &Member) -> Result<()> {
    unread::reset(tx, seat)?;
    deliveries::open_inbox(tx, seat)?;
    let waiting = deliveries::unread(tx, mind, MessageId::MAX, usize::MAX)?;
    copy(tx, seat, &waiting)?;
    leave(tx, seat, &taken_by(tx, mind, Timestamp::default())?)
}

/// Empties the inbox of a seat that is ending. What only it had unread goes to the mind and the other seats.
pub fn close(tx: &mut Tx, seat: &Member, mind: &Member) -> Result<()> {
    pass_on_taken(tx, seat, mind)?;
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

/// Passes on what the seat has not acknowledged, unless another has, or has taken it too.
fn pass_on_taken(tx: &Tx, seat: &Member, mind: &Member) -> Result<()> {
    let (workspace, mut left) = (tx.workspace(), taken_by(tx, seat, Timestamp::MAX)?);
    tx.run("DELETE FROM deliveries WHERE member_id = ?1 AND message_id IN rarray(?2)", &[&seat.id, &&*ids(&left)])?;
    let others = || workspace.roster.live_seats_of(&mind.name).filter(|other| other.id != seat.id);
    let mut in_hand = deliveries::among(tx, mind, &ids(&left))?;
    in_hand.retain(|delivery| delivery.progress == Progress::Acknowledged);
    for other in others() {
        in_hand.extend(deliveries::among(tx, other, &ids(&left))?.into_iter().filter(|copy| !is_untaken(copy)));
    }
    let in_hand: foldhash::HashSet<MessageId> = ids(&in_hand).into_iter().collect();
    left.retain(|delivery| !in_hand.contains(&delivery.message));
    others().map(|other| &**other).chain([mind]).try_for_each(|heir| leave(tx, heir, &left))
}

/// A seat's deliveries have moved on to `progress`. A session's request is for one window to answer, so there the
/// other seats' deliveries follow too.
pub(super) fn follow(tx: &mut Tx, seat: &Member, taken: &[Delivery], progress: Progress) -> Result<()> {
    let (workspace, Some(window)) = (tx.workspace(), &seat.window) else { return Ok(()) };
    let mind = workspace.roster.member(window.mind)?;
    let mut behind = deliveries::among(tx, mind, &ids(taken))?;
    behind.retain(|delivery| is_untaken(delivery) || ![Progress::Acknowledged, progress].contains(&delivery.progress));
    deliveries::set_progress(tx, mind, &behind, progress)?;

    let mut requests = Vec::new();
    for delivery in taken.iter().filter(|delivery| delivery.thread != workspace.main) {
        let thread = threads::find(tx, workspace.id, delivery.thread)?;
        requests.extend(thread.filter(|thread| thread.kind == ThreadKind::Session).map(|_| delivery.message));
    }
    for other in workspace.roster.live_seats_of(&mind.name).filter(|other| other.id != seat.id) {
        let mut copies = deliveries::among(tx, other, &requests)?;
        copies.retain(is_untaken);
        unread::count_read(tx, other, &copies.iter().copied().filter(Delivery::is_unread).collect::<Vec<_>>())?;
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

/// Makes these left over for the mind `to`, except what it has unread or is done with.
fn leave(tx: &Tx, to: &Member, taken: &[Delivery]) -> Result<()> {
    taken.iter().try_for_each(|delivery| {
        tx.run(
            "INSERT INTO deliveries (member_id, message_id, thread_id, progress, handed_at, revised)
             VALUES (?1, ?2, ?3, 'handed_over', 0, 0)
             ON CONFLICT (member_id, message_id) DO UPDATE SET handed_at = 0 WHERE deliveries.progress = 'handed_over'",
            &[&to.id, &delivery.message, &delivery.thread],
        )
    })
}

/// What was handed over once, no later than `until`, and is not acknowledged.
fn taken_by(tx: &Tx, member: &Member, until: Timestamp) -> Result<Vec<Delivery>> {
    let period = (Timestamp::default(), until);
    deliveries::handed_over(tx, member.id, Progress::HandedOver, period, MessageId::MAX, usize::MAX)
}

/// Unread, or left over.
fn is_untaken(delivery: &Delivery) -> bool {
    delivery.is_unread() || (delivery.progress == Progress::HandedOver && delivery.handed_at == Timestamp::default())
}

fn ids(deliveries: &[Delivery]) -> Vec<MessageId> {
    deliveries.iter().map(|delivery| delivery.message).collect()
}
