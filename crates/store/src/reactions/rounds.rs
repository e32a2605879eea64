//! A model's tool calls, with their results.

use crate::db::Json;
use crate::{Db, Tx};
use synapse_core::reaction::{Run, ToolRound};
use synapse_core::{MessageId, Result, RunId, ThreadId};

pub fn add(tx: &Tx, run: &Run, round: &ToolRound) -> Result<()> {
    let sql = "INSERT INTO tool_rounds (session_id, run_id, request_id, round) VALUES (?1, ?2, ?3, ?4)";
    tx.run(sql, &[&run.session_id, &run.id, &run.request_id, &Json(round)])
}

/// The session's last `limit`, oldest first, each with the request that it was made for.
pub fn latest(db: &Db, session: ThreadId, limit: usize) -> Result<Vec<(MessageId, ToolRound)>> {
    let sql = "SELECT request_id, round FROM tool_rounds WHERE session_id = ?1 ORDER BY id DESC LIMIT ?2";
    Ok(db.all(sql, &[&session, &limit])?.into_iter().rev().map(|(request, Json(round))| (request, round)).collect())
}

pub fn of_run(db: &Db, run: RunId) -> Result<Vec<ToolRound>> {
    let rounds = db.all("SELECT round FROM tool_rounds WHERE run_id = ?1 ORDER BY id", &[&run])?;
    Ok(rounds.into_iter().map(|Json(round)| round).collect())
}
