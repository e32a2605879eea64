//! What the hub can tell its operator of itself. It is all read when asked for, so that no request pays for it.

use crate::Hub;
use std::time::Duration;
use synapse_store::{Backlog, WriterTotals};
use tokio::time;

const DATABASE_ANSWERS_WITHIN: Duration = Duration::from_secs(5);

pub struct Readings {
    pub bus_connections: usize,
    pub unsent_bytes: usize,
    pub writer: WriterTotals,
    /// One for each workspace. None while the database does not answer.
    pub backlogs: Option<Vec<Backlog>>,
}

impl Hub {
    pub async fn readings(&self) -> Readings {
        let (services, spaces) = (&self.services, self.spaces());
        let backlogs = services.store.read(move |db| spaces.iter().map(|space| Backlog::of(db, space.id)).collect());
        let (free_connections, unsent_bytes) = services.budget.usage();
        Readings {
            bus_connections: services.limits.connections - free_connections,
            unsent_bytes,
            writer: services.store.writer_totals(),
            backlogs: time::timeout(DATABASE_ANSWERS_WITHIN, backlogs).await.ok().and_then(Result::ok),
        }
    }
}
