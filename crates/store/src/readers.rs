//! The connections that reads share. Each is opened when it is first needed.

use crate::{Db, Location};
use parking_lot::Mutex;
use std::sync::Arc;
use synapse_core::{Code, Error, Result};
use tokio::sync::Semaphore;

const CONNECTIONS: usize = 4;

pub(crate) struct Readers {
    turns: Arc<Semaphore>,
    pool: Arc<Pool>,
}

struct Pool {
    location: Location,
    idle: Mutex<Vec<Db>>,
}

impl Readers {
    pub fn new(location: Location) -> Self {
        Self { turns: Arc::new(Semaphore::new(CONNECTIONS)), pool: Arc::new(Pool { location, idle: Mutex::default() }) }
    }

    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&Db) -> Result<T> + Send + 'static) -> Result<T> {
        let turn = self.turns.clone().acquire_owned().await.map_err(Error::bug)?;
        let pool = self.pool.clone();
        let reading = move || {
            let _turn = turn;
            let idle = pool.idle.lock().pop();
            let db = idle.map_or_else(|| Db::open(&pool.location), Ok)?;
            let outcome = db.snapshot(|| work(&db));
            match &outcome {
                // Whatever broke this connection has broken the idle ones too.
                Err(error) if error.code == Code::Unavailable => pool.idle.lock().clear(),
                _ => pool.idle.lock().push(db),
            }
            outcome
        };
        tokio::task::spawn_blocking(reading).await.map_err(Error::bug)?
    }
}
