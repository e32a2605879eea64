//! Keeps one connection's requests in order, while its changes share a sync.

use super::Peer;
use crate::space::Space;
use std::sync::Arc;
use synapse_core::bus::Notice;
use synapse_core::{Error, Result};
use synapse_store::{Db, Tx};
use tokio::sync::Semaphore;

/// How much one connection may have queued for the writer, counted in frames of up to [`FRAME_WEIGHT`] bytes.
const IN_FLIGHT: u32 = 256;
const FRAME_WEIGHT: usize = 16 << 10;

pub(super) struct Pipeline {
    pub space: Arc<Space>,
    pub peer: Arc<Peer>,
    in_flight: Arc<Semaphore>,
}

impl Pipeline {
    pub fn new(space: Arc<Space>, peer: Arc<Peer>) -> Self {
        Self { space, peer, in_flight: Arc::new(Semaphore::new(IN_FLIGHT as usize)) }
    }

    /// Queues the change that a frame of `bytes` asks for, without waiting for it.
    pub async fn change(
        &self,
        bytes: usize,
        mut work: impl FnMut(&mut Tx, &Arc<Space>, &Arc<Peer>) -> Result<()> + Send + 'static,
        refuse: impl FnOnce(&Peer, Error) + Send + 'static,
    ) -> Result<()> {
        let weight = IN_FLIGHT.min(1 + (bytes / FRAME_WEIGHT) as u32);
        let place = self.in_flight.clone().acquire_many_owned(weight).await.map_err(Error::bug)?;
        let (space, peer, asker) = (self.space.clone(), self.peer.clone(), self.peer.clone());
        let allowed = move |tx: &mut Tx| match peer.check(&tx.workspace()) {
            Ok(()) => work(tx, &space, &peer),
            Err(_) => Err(Error::unauthenticated("this credential has been revoked")),
        };
        self.space.store.submit(self.space.id, allowed, move |outcome| {
            if let Err(error) = outcome {
                refuse(&asker, error);
            }
            drop(place);
        });
        Ok(())
    }

    /// Answers a question, after all that the connection sent before.
    pub async fn answer(&self, ask: impl FnOnce(&Db, &Space, &Peer) -> Result<Notice> + Send + 'static) -> Result<()> {
        self.settle().await;
        self.peer.outbox.room().await;
        let (space, peer) = (self.space.clone(), self.peer.clone());
        self.peer.tell(&self.space.store.read(move |db| ask(db, &space, &peer)).await?, "");
        Ok(())
    }

    pub fn is_settled(&self) -> bool {
        self.in_flight.available_permits() == IN_FLIGHT as usize
    }

    /// Waits until all earlier changes have taken effect.
    pub async fn settle(&self) {
        drop(self.in_flight.acquire_many(IN_FLIGHT).await);
    }
}
