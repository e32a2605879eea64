//! Keeps one connection's requests in order, while its changes share a sync.

use super::Seat;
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
    pub seat: Arc<Seat>,
    in_flight: Arc<Semaphore>,
}

impl Pipeline {
    pub fn new(space: Arc<Space>, seat: Arc<Seat>) -> Self {
        Self { space, seat, in_flight: Arc::new(Semaphore::new(IN_FLIGHT as usize)) }
    }

    /// Queues the change that a frame of `bytes` asks for, without waiting for it.
    pub async fn change(
        &self,
        bytes: usize,
        mut work: impl FnMut(&mut Tx, &Arc<Space>, &Arc<Seat>) -> Result<()> + Send + 'static,
        refuse: impl FnOnce(&Seat, Error) + Send + 'static,
    ) -> Result<()> {
        let weight = IN_FLIGHT.min(1 + (bytes / FRAME_WEIGHT) as u32);
        let place = self.in_flight.clone().acquire_many_owned(weight).await.map_err(Error::bug)?;
        let (space, seat, asker) = (self.space.clone(), self.seat.clone(), self.seat.clone());
        let allowed = move |tx: &mut Tx| match seat.check(&tx.workspace()) {
            Ok(()) => work(tx, &space, &seat),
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
    pub async fn answer(&self, ask: impl FnOnce(&Db, &Space, &Seat) -> Result<Notice> + Send + 'static) -> Result<()> {
        self.settle().await;
        self.seat.outbox.room().await;
        let (space, seat) = (self.space.clone(), self.seat.clone());
        self.seat.tell(&self.space.store.read(move |db| ask(db, &space, &seat)).await?, "");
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
