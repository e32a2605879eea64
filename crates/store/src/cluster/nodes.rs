//! A node's lease on being one of the cluster. All that it holds, names and duties alike, lasts as long as that.

use crate::{Db, Location, Tx};
use synapse_core::{NodeId, Result, WorkspaceId};

const NOW: &str = "(EXTRACT(EPOCH FROM clock_timestamp()) * 1000)::BIGINT";
/// Milliseconds without a pulse after which a node is gone: if it may only be stalled, and if its connection has ended.
const STALLED_AFTER: i64 = 7000;
const DEAD_AFTER: i64 = 1500;
/// After the database has been away, the others get this many beats to come back.
const BEATS_OF_GRACE: u32 = 6;

/// A connection of its own, so that a busy writer does not look like a dead node.
pub struct Pulse {
    location: Location,
    db: Option<Db>,
    beats_to_wait: u32,
}

/// The cluster, as one beat found it.
pub struct Beat {
    /// This node. It is a new one if the others had given the old one up.
    pub node: NodeId,
    /// Sorted.
    pub nodes: Vec<NodeId>,
    pub posts: Vec<Post>,
    /// The workspaces that have connections on nodes that are gone.
    pub orphaned: Vec<WorkspaceId>,
}

pub struct Post {
    pub workspace: WorkspaceId,
    pub steward: NodeId,
    /// The last of its feed.
    pub seq: i64,
}

impl Pulse {
    pub(crate) fn new(location: Location) -> Self {
        Self { location, db: None, beats_to_wait: 0 }
    }

    /// Renews the lease of `node`, or takes a new one. It blocks.
    pub fn beat(&mut self, node: Option<NodeId>) -> Result<Beat> {
        let waited = std::mem::replace(&mut self.beats_to_wait, BEATS_OF_GRACE);
        let db = self.db.take().map_or_else(|| Db::open(&self.location), Ok)?;
        let renew = format!("UPDATE nodes SET seen_at = {NOW}, pid = pg_backend_pid() WHERE id = ?1 RETURNING id");
        let node = match db.maybe(&renew, &[&node])? {
            Some(node) => node,
            None => {
                NodeId(db.insert(&format!("INSERT INTO nodes (seen_at, pid) VALUES ({NOW}, pg_backend_pid())"), &[])?)
            }
        };
        if waited == 0 {
            let sql = format!(
                "DELETE FROM nodes WHERE seen_at < {NOW} - ?1
                 OR (seen_at < {NOW} - ?2 AND pid NOT IN (SELECT pid FROM pg_stat_activity)) RETURNING id"
            );
            db.any(&sql, &[&STALLED_AFTER, &DEAD_AFTER])?;
        }
        let posts =
            "SELECT id, steward, (SELECT COALESCE(MAX(seq), 0) FROM feed WHERE workspace_id = id) FROM workspaces";
        let beat = Beat {
            node,
            // Before `nodes`, so that a steward that has only just come is not taken for gone.
            posts: db
                .all(posts, &[])?
                .into_iter()
                .map(|(workspace, steward, seq)| Post { workspace, steward, seq })
                .collect(),
            nodes: db.all("SELECT id FROM nodes ORDER BY id", &[])?,
            orphaned: db.all(
                "SELECT DISTINCT workspace_id FROM connections WHERE node_id NOT IN (SELECT id FROM nodes)",
                &[],
            )?,
        };
        (self.db, self.beats_to_wait) = (Some(db), waited.saturating_sub(1));
        Ok(beat)
    }

    /// Gives up the lease, so that the others take over at once. It blocks.
    pub fn end(&mut self, node: NodeId) -> Result<()> {
        let db = self.db.take().map_or_else(|| Db::open(&self.location), Ok)?;
        db.any("DELETE FROM nodes WHERE id = ?1 RETURNING id", &[&node]).map(drop)
    }
}

pub fn has_nodes(db: &Db) -> Result<bool> {
    db.any("SELECT id FROM nodes LIMIT 1", &[])
}

/// For data that no node can be using: a copy, or that of a hub that runs alone.
pub fn forget_nodes(db: &Db) -> Result<()> {
    db.run("DELETE FROM connections", &[])?;
    db.run("DELETE FROM nodes", &[])
}

/// False for a node that is gone, or is about to be given up.
pub fn has_pulse(db: &Db, node: NodeId) -> Result<bool> {
    let sql = format!(
        "SELECT id FROM nodes WHERE id = ?1 AND seen_at >= {NOW} - ?2 AND pid IN (SELECT pid FROM pg_stat_activity)"
    );
    db.any(&sql, &[&node, &DEAD_AFTER])
}

/// Makes `node` the workspace's steward, unless another that is alive already is. Returns whether it is now.
pub fn set_steward(tx: &mut Tx, node: NodeId) -> Result<bool> {
    let sql = "UPDATE workspaces SET steward = ?2
               WHERE id = ?1 AND (steward = ?2 OR steward NOT IN (SELECT id FROM nodes)) RETURNING id";
    let is_taken = tx.any(sql, &[&tx.id(), &node])?;
    if is_taken {
        tx.note_steward(node);
    }
    Ok(is_taken)
}
