use super::intake::{Incoming, store_all};
use crate::Hub;
use crate::space::Space;
use serde_json::Value;
use std::sync::Arc;
use synapse_core::reaction::{Accepted, Source};
use synapse_core::sources::{Delivery, Unpacked, service};
use synapse_core::{Error, Result, SourceId, Timestamp, WorkspaceId};

/// A larger body is checked and parsed off the async threads.
const QUICK_BYTES: usize = 64 << 10;

/// What the sender of a webhook is told.
pub enum Receipt {
    Handshake(Value),
    One(Accepted),
    Batch(Vec<Accepted>),
}

enum Contents {
    Handshake(Value),
    Events { source: SourceId, events: Vec<Incoming>, is_batch: bool },
}

impl Hub {
    /// Returns once the delivery's events are on disk. They are routed afterwards.
    pub async fn accept_webhook(&self, workspace: WorkspaceId, source: String, delivery: Delivery) -> Result<Receipt> {
        let space = self.current_space(workspace).await?.ok_or_else(no_such_path)?;
        let (opening, is_quick) = (space.clone(), delivery.body.len() <= QUICK_BYTES);
        let open = move || open(&opening, &source, &delivery);
        match if is_quick { open()? } else { tokio::task::spawn_blocking(open).await.map_err(Error::bug)?? } {
            Contents::Handshake(answer) => Ok(Receipt::Handshake(answer)),
            Contents::Events { source, events, is_batch } => {
                let accepted = store_all(&space, source, events).await?;
                Ok(match accepted[..] {
                    [only] if !is_batch => Receipt::One(only),
                    _ => Receipt::Batch(accepted),
                })
            }
        }
    }

    /// Succeeds if the source would take deliveries from whoever sent this.
    pub async fn consent_to_webhooks(&self, workspace: WorkspaceId, source: &str, delivery: &Delivery) -> Result<()> {
        let workspace = self.current_space(workspace).await?.ok_or_else(no_such_path)?.workspace();
        verify(workspace.source_named(source).map_err(|_| no_such_path())?, delivery)
    }
}

fn open(space: &Arc<Space>, source: &str, delivery: &Delivery) -> Result<Contents> {
    let workspace = space.workspace();
    let source = workspace.source_named(source).map_err(|_| no_such_path())?;
    verify(source, delivery)?;
    let (events, is_batch) = match service(source.kind).unpack(delivery, space.limits.json_depth)? {
        Unpacked::Handshake(answer) => return Ok(Contents::Handshake(answer)),
        Unpacked::One(parcel) => (vec![parcel.into()], false),
        Unpacked::Batch(parcels) => (parcels.into_iter().map(Into::into).collect(), true),
    };
    Ok(Contents::Events { source: source.id, events, is_batch })
}

fn verify(source: &Source, delivery: &Delivery) -> Result<()> {
    service(source.kind).verify(delivery, &source.secret, Timestamp::now())
}

fn no_such_path() -> Error {
    Error::not_found("no source has this path")
}
