//! Acknowledging. A read, a reply and a bus `ack` all settle the same state.

use super::Party;
use crate::space::Space;
use crate::{Caller, signal::Signal};
use std::sync::Arc;
use synapse_core::accounts::Member;
use synapse_core::chat::{Delivery, Marked, Progress, ReadRequest};
use synapse_core::{Error, MessageId, Result, Timestamp};
use synapse_store::Tx;
use synapse_store::bus::{mail, receipts};
use synapse_store::chat::{deliveries, messages};

/// A long backlog is settled in steps of this many, so that others can write in between.
const STEP: usize = 2000;

impl Caller {
    pub async fn mark_read(&self, request: ReadRequest) -> Result<Marked> {
        let mut marked = 0;
        match request {
            ReadRequest { up_to: Some(_), ids: Some(_) } => {
                return Err(Error::bad_request("give up_to or ids, not both"));
            }
            ReadRequest { ids: Some(ids), .. } => {
                for ids in ids.chunks(STEP).map(Vec::from) {
                    marked += self
                        .write(move |tx, caller| caller.settle(tx, &deliveries::among(tx, &caller.member, &ids)?))
                        .await?;
                }
            }
            ReadRequest { up_to, .. } => {
                let mut rest = Some(up_to.unwrap_or(MessageId::MAX));
                while let Some(through) = rest {
                    let count;
                    (count, rest) = self.write(move |tx, caller| caller.settle_through(tx, through)).await?;
                    marked += count;
                }
            }
        }
        let mind_id = self.member.is_mind().then(|| self.member.id.to_string());
        Ok(Marked { status: "read".into(), marked, scope: mind_id.as_ref().map(|_| "mind".into()), mind_id })
    }

    /// One step. If another is needed it tells up to where, which leaves out what arrives meanwhile.
    fn settle_through(&self, tx: &mut Tx, through: MessageId) -> Result<(usize, Option<MessageId>)> {
        let through = through.min(messages::last_id(tx)?);
        let mut open = deliveries::unread(tx, &self.member, through, STEP)?;
        for progress in [Progress::HandedOver, Progress::Redelivered] {
            let ever = (Timestamp::default(), Timestamp::MAX);
            open.extend(deliveries::handed_over(tx, self.member.id, progress, ever, through, STEP)?);
        }
        Ok((self.settle(tx, &open)?, (open.len() >= STEP).then_some(through)))
    }

    fn settle(&self, tx: &mut Tx, deliveries: &[Delivery]) -> Result<usize> {
        settle(tx, &self.space, &self.party(), &self.member, deliveries)
    }
}

/// Acknowledges messages that were answered or confirmed, but not one that has changed since it was handed over.
pub(crate) fn acknowledge_seen(tx: &mut Tx, space: &Arc<Space>, party: &Party, ids: &[MessageId]) -> Result<()> {
    let Some(member) = party.actor.member() else { return acknowledge_mail(tx, space, party, ids) };
    let mut seen = deliveries::among(tx, member, ids)?;
    seen.retain(|delivery| !delivery.revised);
    settle(tx, space, party, member, &seen).map(drop)
}

/// Returns how many were unread.
fn settle(tx: &mut Tx, space: &Arc<Space>, party: &Party, member: &Member, deliveries: &[Delivery]) -> Result<usize> {
    let open: Vec<Delivery> =
        deliveries.iter().copied().filter(|open| open.progress != Progress::Acknowledged).collect();
    let marked = deliveries::advance(tx, member, &open, Progress::Acknowledged)?;
    acknowledge_mail(tx, space, party, &open.iter().map(|delivery| delivery.message).collect::<Vec<_>>())?;
    Ok(marked)
}

/// Takes messages out of the party's mailbox, and sends the receipts that were waiting for that.
pub(crate) fn acknowledge_mail(tx: &mut Tx, space: &Arc<Space>, party: &Party, ids: &[MessageId]) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let addresses = party.addresses(tx, &tx.workspace())?;
    let acknowledged = mail::acknowledge(tx, &addresses, ids)?;
    if !acknowledged.is_empty() {
        let due = receipts::settle(tx, &acknowledged, party.name())?;
        if !due.is_empty() {
            space.emit(tx, Signal::ReceiptsDue(due));
        }
    }
    Ok(())
}
