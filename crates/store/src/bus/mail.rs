//! Listed messages of the main chat, by the addresses that may read them. The directed ones are the mailboxes.

use crate::chat::history::Span;
use crate::tallies::Tally;
use crate::{Db, Tx};
use synapse_core::chat::{DeliveryState, Entry};
use synapse_core::{MessageId, Result, WorkspaceId, target};

pub(crate) fn add(tx: &mut Tx, entry: &Entry, directed: bool, reached: impl Fn(&str) -> bool) -> Result<()> {
    for address in &entry.addresses {
        let state = if reached(address) { DeliveryState::HandedOver } else { DeliveryState::Waiting };
        tx.run(
            "INSERT INTO mail (workspace_id, address, message_id, directed, state) VALUES (?1, ?2, ?3, ?4, ?5)",
            &[&tx.id(), address, &entry.message.id, &directed, &state],
        )?;
        if target::is_pattern(address) {
            super::names::note_address(tx, address, true)?;
        }
        if directed {
            tx.tally(Tally::Mailbox(address.clone()), 1);
        }
    }
    Ok(())
}

pub(crate) fn withdraw(tx: &mut Tx, entry: &Entry) -> Result<()> {
    for address in &entry.addresses {
        let sql = "DELETE FROM mail WHERE workspace_id = ?1 AND address = ?2 AND message_id = ?3
                   RETURNING directed, state";
        let removed: Option<(bool, DeliveryState)> = tx.maybe(sql, &[&tx.id(), address, &entry.message.id])?;
        if removed.is_some_and(|(directed, state)| directed && state != DeliveryState::Acknowledged) {
            tx.tally(Tally::Mailbox(address.clone()), -1);
        }
    }
    super::receipts::forget(tx, &[entry.message.id])
}

/// The first `limit` directed messages to any of `addresses`.
pub fn directed(
    db: &Db,
    workspace: WorkspaceId,
    addresses: &[String],
    span: Span,
    limit: usize,
) -> Result<Vec<MessageId>> {
    let mut found = Vec::new();
    for address in addresses {
        found.extend(db.all::<MessageId>(
            "SELECT message_id FROM mail
             WHERE workspace_id = ?1 AND address = ?2 AND message_id > ?3 AND message_id < ?4 AND directed = 1
             ORDER BY message_id LIMIT ?5",
            &[&workspace, address, &span.after, &span.before, &limit],
        )?);
    }
    Ok(span.first(found, limit))
}

/// Acknowledges those of `ids` that went to any of `addresses`, and returns the ones that were not yet.
pub fn acknowledge(tx: &mut Tx, addresses: &[String], ids: &[MessageId]) -> Result<Vec<MessageId>> {
    let mut acknowledged = Vec::new();
    for address in addresses {
        let rows: Vec<(MessageId, bool)> = tx.all(
            "UPDATE mail SET state = 'acknowledged'
             WHERE workspace_id = ?1 AND address = ?2 AND message_id IN rarray(?3) AND state <> 'acknowledged'
             RETURNING message_id, directed",
            &[&tx.id(), address, &ids],
        )?;
        tx.tally(Tally::Mailbox(address.clone()), -(rows.iter().filter(|(_, directed)| *directed).count() as i64));
        acknowledged.extend(rows.into_iter().map(|(id, _)| id));
    }
    Ok(acknowledged)
}

pub fn state(db: &Db, workspace: WorkspaceId, address: &str, message: MessageId) -> Result<Option<DeliveryState>> {
    let sql = "SELECT state FROM mail WHERE workspace_id = ?1 AND address = ?2 AND message_id = ?3";
    db.maybe(sql, &[&workspace, &address, &message])
}

pub(crate) fn is_in_mailbox(db: &Db, workspace: WorkspaceId, address: &str, message: MessageId) -> Result<bool> {
    let sql = "SELECT 1 FROM mail WHERE workspace_id = ?1 AND address = ?2 AND message_id = ?3
               AND directed = 1 AND state <> 'acknowledged'";
    db.any(sql, &[&workspace, &address, &message])
}

/// How much each address has not acknowledged, for up to `limit` of them.
pub fn pending(db: &Db, workspace: WorkspaceId, limit: usize) -> Result<Vec<(String, u64)>> {
    let sql = "SELECT owner, count FROM tallies WHERE workspace_id = ?1 AND kind = 'mailbox' AND count > 0 LIMIT ?2";
    db.all(sql, &[&workspace, &limit])
}
