//! What an operator does to a hub's data from the command line.

mod check;
mod diagnosis;
mod doctor;
mod objects;
mod password;
mod transfer;

pub use check::Findings;
pub use diagnosis::{Diagnosis, Verdict};
pub use transfer::{Copied, Watcher};

use crate::Config;
use object_store::ObjectStore;
use std::sync::Arc;
use synapse_store::{Access, Store};

/// A hub's data, opened beside the hub that may be serving it.
pub struct Admin {
    store: Store,
    objects: Arc<dyn ObjectStore>,
}

impl Admin {
    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let (store, objects) = config.open_storage(Access::Administer).await?;
        Ok(Self { store, objects })
    }
}

/// Leaves out the words with which the hub hides a cause from its callers.
pub fn for_the_operator(error: anyhow::Error) -> anyhow::Error {
    let hides_a_cause = |error: &synapse_core::Error| error.cause.is_some();
    let causes = error.chain().filter(|cause| !cause.downcast_ref().is_some_and(hides_a_cause));
    anyhow::anyhow!("{}", causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
