//! Storing an event once.

use crate::notifications;
use crate::signal::Signal;
use crate::space::Space;
use std::{sync::Arc, time::Duration};
use synapse_core::reaction::Accepted;
use synapse_core::sources::Parcel;
use synapse_core::{Error, Result, SourceId, json};
use synapse_store::Tx;
use synapse_store::reactions::events;

/// A parcel with its payload written out, so that the writer does not have to.
pub(super) struct Incoming {
    kind: String,
    key: Option<String>,
    key_lasts: Option<Duration>,
    payload: String,
}

impl From<Parcel> for Incoming {
    fn from(Parcel { kind, key, key_lasts, payload }: Parcel) -> Self {
        Self { kind, key, key_lasts, payload: json::write(&payload) }
    }
}

impl Incoming {
    pub fn store(&self, tx: &mut Tx, space: &Arc<Space>, id: SourceId) -> Result<Accepted> {
        let (workspace, key) = (tx.workspace(), self.key.as_deref());
        let source = workspace.source(id).ok_or_else(|| Error::not_found("the source has been deleted"))?;
        if let Some((event_id, came_at)) = key.map_or(Ok(None), |key| events::with_delivery_key(tx, id, key))? {
            if self.key_lasts.is_none_or(|lasts| tx.now < came_at + lasts) {
                return Ok(Accepted { event_id, duplicate: true });
            }
            events::forget_delivery_key(tx, event_id)?;
        }
        let event_id = events::add(tx, source, key, &self.kind, &self.payload)?;
        match notifications::take_response(tx, space, source, &self.kind, &self.payload)? {
            Some(reason) => events::ignore(tx, event_id, &reason)?,
            None => space.emit(tx, Signal::EventsPending(id)),
        }
        Ok(Accepted { event_id, duplicate: false })
    }
}

/// Returns once all are on disk, or none.
pub(super) async fn store_all(space: &Arc<Space>, source: SourceId, all: Vec<Incoming>) -> Result<Vec<Accepted>> {
    let storing = space.clone();
    space.store.write(space.id, move |tx| all.iter().map(|event| event.store(tx, &storing, source)).collect()).await
}
