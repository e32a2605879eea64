//! Each batch leaves its signals in the workspace's feed, and every other node applies them in that order.
//!
//! The writer catches up whenever it locks a workspace. So a job sees in memory all that was committed before it.

use crate::Db;
use std::{sync::Arc, time::Duration};
use synapse_core::{NodeId, Result, Timestamp, Workspace, WorkspaceId};

/// A node that is further behind than this starts afresh.
const KEPT_FOR: Duration = Duration::from_secs(120);

/// Keeps a node's memory in step with the feed. It is called on the writer's thread.
pub trait Follower: Send + Sync {
    /// The node knows nothing of the workspace, or has missed some of its feed. The workspace is locked.
    fn start(&self, db: &Db, workspace: &Arc<Workspace>, seq: i64) -> Result<()>;

    /// The signals of other nodes, up to `seq`. If it fails it must have applied none.
    fn apply(&self, db: &Db, workspace: &Arc<Workspace>, signals: &[&str], seq: i64) -> Result<()>;

    /// This node has added `seq` to the feed. It is called before the batch's effects.
    fn added(&self, workspace: WorkspaceId, seq: i64);
}

/// A workspace's row, and its feed after some point.
pub(crate) struct News {
    pub version: i64,
    pub steward: NodeId,
    pub rows: Vec<(i64, Timestamp, String)>,
}

pub(crate) fn after(db: &Db, workspace: WorkspaceId, seq: i64) -> Result<Option<News>> {
    type Row = (Option<i64>, Option<Timestamp>, Option<String>);
    let sql = "SELECT w.version, w.steward, f.seq, f.at, f.signals
               FROM workspaces w LEFT JOIN feed f ON f.workspace_id = w.id AND f.seq > ?2 WHERE w.id = ?1 ORDER BY f.seq";
    let found: Vec<(i64, NodeId, Row)> = db.all(sql, &[&workspace, &seq])?;
    let Some(&(version, steward, _)) = found.first() else { return Ok(None) };
    let rows = found.into_iter().filter_map(|(_, _, (seq, at, signals))| Some((seq?, at?, signals?))).collect();
    Ok(Some(News { version, steward, rows }))
}

pub(crate) fn last(db: &Db, workspace: WorkspaceId) -> Result<(i64, Timestamp)> {
    let sql = "SELECT seq, at FROM feed WHERE workspace_id = ?1 ORDER BY seq DESC LIMIT 1";
    Ok(db.maybe(sql, &[&workspace])?.unwrap_or_default())
}

/// `signals` has one on each line.
pub(crate) fn add(db: &Db, workspace: WorkspaceId, seq: i64, at: Timestamp, signals: &str) -> Result<()> {
    db.run(
        "INSERT INTO feed (workspace_id, seq, at, signals) VALUES (?1, ?2, ?3, ?4)",
        &[&workspace, &seq, &at, &signals],
    )
}

/// Each workspace's last row stays, since the next is counted from it.
pub fn forget_old_signals(db: &Db, now: Timestamp) -> Result<()> {
    let sql = "DELETE FROM feed WHERE at < ?1 AND seq < (SELECT MAX(seq) FROM feed f WHERE f.workspace_id = feed.workspace_id)";
    db.run(sql, &[&(now - KEPT_FOR)])
}
