use super::Packet;
use crate::space::Space;
use crate::{Hub, bus};
use std::sync::{Arc, Weak, atomic::Ordering::Relaxed};
use synapse_core::{Error, Result, Workspace, WorkspaceId};
use synapse_store::{Db, cluster::Follower};

/// Brings the other nodes' changes into this one's memory.
pub(super) struct Node(pub Weak<Hub>);

impl Node {
    fn space(&self, workspace: &Arc<Workspace>) -> Result<Arc<Space>> {
        let hub = self.0.upgrade().ok_or_else(|| Error::unavailable("the hub is stopping"))?;
        let current = hub.space(workspace.id).filter(|space| space.workspace().version >= workspace.version);
        Ok(current.unwrap_or_else(|| hub.adopt(workspace.clone())))
    }
}

impl Follower for Node {
    fn start(&self, db: &Db, workspace: &Arc<Workspace>, seq: i64) -> Result<()> {
        let space = self.space(workspace)?;
        bus::meet_visitors(db, &space)?;
        space.followed.store(seq, Relaxed);
        space.wake_all();
        Ok(())
    }

    fn apply(&self, db: &Db, workspace: &Arc<Workspace>, signals: &[&str], seq: i64) -> Result<()> {
        let space = self.space(workspace)?;
        // A newer node, during an upgrade, may have signals that this one does not know.
        space.hear(db, signals.iter().filter_map(|signal| serde_json::from_str(signal).ok()).collect())?;
        space.followed.store(seq, Relaxed);
        Ok(())
    }

    fn added(&self, workspace: WorkspaceId, seq: i64) {
        if let Some(space) = self.0.upgrade().and_then(|hub| hub.space(workspace)) {
            space.followed.store(seq, Relaxed);
            space.cluster.iter().for_each(|cluster| cluster.send_to_all(&Packet::Hint(workspace, seq)));
        }
    }
}
