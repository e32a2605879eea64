//! Telling a sender what became of a chat.

use super::{Frames, Peer};
use crate::chat::Sent;
use crate::space::Space;
use bytes::Bytes;
use std::sync::Arc;
use synapse_core::bus::{Notice, Receipt};
use synapse_core::{MessageId, Result};
use synapse_store::Tx;
use synapse_store::bus::receipts::{self, Due};

/// A request for a receipt.
pub(super) struct Asked<'a> {
    /// As the sender wrote it, which is what stock clients compare.
    pub target: &'a str,
    pub client_msg_id: Option<&'a str>,
}

/// Records mail that reached no one, and sends the receipt once the chat is on disk.
pub(super) fn account_for(
    tx: &mut Tx,
    space: &Space,
    peer: &Arc<Peer>,
    sent: &Sent,
    asked: Option<Asked>,
) -> Result<()> {
    let (route, id, sender) = (&sent.route, sent.entry.message.id, peer.party.name());
    if asked.is_none() && !route.is_directed() {
        return Ok(());
    }
    let recipients = sent.recipients(space, tx.now);
    let is_waiting = recipients.is_empty() && route.is_directed();
    let dead_lettered = is_waiting && route.members.is_empty() && !route.unmatched.is_empty();
    for address in route.unmatched.iter().filter(|_| dead_lettered) {
        receipts::add_dead_letter(tx, address, sender)?;
    }
    let Some(Asked { target, client_msg_id }) = asked else { return Ok(()) };
    if is_waiting {
        receipts::defer(tx, id, sender, target, client_msg_id)?;
    }
    let sentence = match &*recipients {
        [] if is_waiting => "stored; it waits for its recipient",
        [] => "stored; no recipient is online",
        _ => "delivered",
    };
    let wakes = sent.peers.iter().filter_map(|peer| Some((peer.party.name().into(), peer.wake_capability.clone()?)));
    let receipt = Receipt {
        dead_lettered,
        recipient_wake_capabilities: wakes.collect(),
        ..Receipt::new(id, route.channel.as_deref().unwrap_or(target), client_msg_id, recipients, false)
    };
    let peer = peer.clone();
    tx.on_commit(move || peer.tell(&Notice::DeliveryReceipt(receipt), sentence));
    Ok(())
}

pub(super) fn deferred(due: &Due, hub_id: &str) -> Bytes {
    let receipt =
        Receipt::new(due.message, &due.target, due.client_msg_id.as_deref(), vec![due.acked_by.clone()], true);
    Frames::notice(&Notice::DeliveryReceipt(receipt), &due.sender, "delivered from the mailbox", hub_id)
}

/// To the senders who are connected. The others get theirs when they return.
pub(crate) fn send_due_receipts(space: &Space, due: Vec<Due>) {
    let mut sent = Vec::new();
    for due in due {
        for peer in space.room.peers_of(&due.sender).iter().filter(|peer| !peer.is_sidecar() && !peer.is_visitor()) {
            peer.outbox.push(deferred(&due, &space.hub_id));
            sent.push(due.message);
        }
    }
    forget(space, sent);
}

/// After they are sent, so a crash in between repeats a receipt and never loses one.
pub(super) fn forget(space: &Space, sent: Vec<MessageId>) {
    if !sent.is_empty() {
        drop(space.store.write(space.id, move |tx| receipts::forget(tx, &sent)));
    }
}
