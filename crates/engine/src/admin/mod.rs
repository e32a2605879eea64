//! What an operator does to a hub's data from the command line.

mod check;
mod objects;
mod transfer;

pub use check::Findings;
pub use transfer::{Copied, Watcher};

use crate::Config;
use object_store::ObjectStore;
use std::sync::Arc;
use synapse_store::{Access, Store};

/// A hub's data, opened beside the hub that may be serving it.
pub struct Admin {
    pub(crate) store: Store,
    objects: Arc<dyn ObjectStore>,
}

impl Admin {
    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let (store, objects) = config.open_storage(Access::Administer).await?;
        Ok(Self { store, objects })
    }
}
