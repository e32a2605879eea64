//! What an agent remembers across its connections.

use crate::Notice;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use synapse_core::name;
use tokio::sync::broadcast;

pub(super) struct Memory {
    /// The epoch under which this agent last got each task. Another connection's claim never changes it.
    pub epochs: Mutex<HashMap<String, i64>>,
    /// The name of everyone who lets go of a task.
    pub letting_go: broadcast::Sender<String>,
    connections_lost: AtomicU64,
}

impl Default for Memory {
    fn default() -> Self {
        Self { epochs: Mutex::default(), letting_go: broadcast::Sender::new(16), connections_lost: AtomicU64::new(0) }
    }
}

impl Memory {
    pub fn observe(&self, notice: &Notice, own_name: &str) {
        match notice {
            Notice::ReleaseGranted { owner, .. } => _ = self.letting_go.send(owner.clone()),
            Notice::HandoffGranted(handed) => {
                if name::owner(&handed.claim.owner) == name::owner(own_name) {
                    self.epochs.lock().insert(handed.claim.task_id.clone(), handed.claim.epoch);
                }
                _ = self.letting_go.send(handed.previous_owner.clone());
            }
            _ => {}
        }
    }

    pub fn note_connection_lost(&self) {
        self.connections_lost.fetch_add(1, Relaxed);
    }

    pub fn connections_lost(&self) -> u64 {
        self.connections_lost.load(Relaxed)
    }
}
