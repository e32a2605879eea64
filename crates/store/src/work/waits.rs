//! Who waits for which claim. A wait reserves nothing; it is kept only so that a deadlock can be refused.

use crate::Tx;
use synapse_core::Result;

/// A sidecar waits for its agent.
const OF_AGENT: &str = "workspace_id = ?1 AND waiter IN (?2, ?2 || '-rx', ?2 || '-pane-rx')";

pub fn add(tx: &Tx, waiter: &str, task_id: &str) -> Result<()> {
    let sql = "INSERT INTO claim_waits (workspace_id, waiter, task_id) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    tx.run(sql, &[&tx.id(), &waiter, &task_id])
}

pub fn of_agent(tx: &Tx, agent: &str) -> Result<Vec<String>> {
    tx.all(&format!("SELECT task_id FROM claim_waits WHERE {OF_AGENT}"), &[&tx.id(), &agent])
}

pub fn end(tx: &Tx, agent: &str, task_id: &str) -> Result<()> {
    tx.run(&format!("DELETE FROM claim_waits WHERE {OF_AGENT} AND task_id = ?3"), &[&tx.id(), &agent, &task_id])
}

pub(super) fn end_for_task(tx: &Tx, task_id: &str) -> Result<()> {
    tx.run("DELETE FROM claim_waits WHERE workspace_id = ?1 AND task_id = ?2", &[&tx.id(), &task_id])
}

pub(crate) fn end_for_waiter(tx: &Tx, waiter: &str) -> Result<()> {
    tx.run("DELETE FROM claim_waits WHERE workspace_id = ?1 AND waiter = ?2", &[&tx.id(), &waiter])
}
