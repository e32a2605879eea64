//! What a person can see of the outbox, and do to it.

use crate::AsPerson;
use crate::signal::Signal;
use synapse_core::outbox::{Outbox, OutboxItem, OutboxQuery, OutboxStatus};
use synapse_core::{Error, OutboxId, Result};
use synapse_store::outbox::{items, lanes};

impl AsPerson {
    pub async fn outbox(&self, query: OutboxQuery) -> Result<Outbox> {
        self.read(move |db, caller| {
            let mut items = items::list(db, caller.space.id, query.status, query.paging())?;
            Ok(Outbox { page: query.paging().cut(&mut items), items })
        })
        .await
    }

    pub async fn outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.read(move |db, caller| items::get(db, caller.space.id, id)).await
    }

    /// The parts that have gone out are not sent again.
    pub async fn retry_outbox_item(&self, id: OutboxId) -> Result<OutboxItem> {
        self.write(move |tx, caller| {
            if items::get(tx, tx.id(), id)?.status == OutboxStatus::Sent {
                return Err(Error::conflict(format!("the item {id} has been sent")));
            }
            lanes::retry(tx, id)?;
            caller.space.emit(tx, Signal::OutboxChanged);
            items::get(tx, tx.id(), id)
        })
        .await
    }
}
