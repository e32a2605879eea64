//! Checks that what is kept for speed agrees with what it is derived from. Each returns the faults, in words.

use crate::Db;
use crate::chat::unread;
use crate::work::{claims, log, tasks};
use std::collections::{BTreeMap, BTreeSet};
use synapse_core::chat::Audience;
use synapse_core::work::WorkState;
use synapse_core::{Result, Workspace, WorkspaceId};

/// SQLite checks its pages and indexes. PostgreSQL has no such statement.
pub fn database(db: &Db) -> Result<Vec<String>> {
    let findings: Vec<String> = db.all(db.dialect("PRAGMA integrity_check", "SELECT 'ok'"), &[])?;
    Ok(findings.into_iter().filter(|finding| finding != "ok").collect())
}

/// Replays the log, and compares. Also returns the number of entries.
pub fn work(db: &Db, workspace: WorkspaceId) -> Result<(i64, Vec<String>)> {
    let (mut replayed, mut stored, mut faults, mut last) = (WorkState::default(), WorkState::default(), Vec::new(), 0);
    for entry in log::after(db, workspace, 0) {
        let entry = entry?;
        faults.extend((entry.seq != last + 1).then(|| format!("the log has a gap after entry {last}")));
        replayed.apply(&entry.change);
        last = entry.seq;
    }
    for task in tasks::all(db, workspace, None) {
        task.map(|task| stored.tasks.insert(task.task_id.clone(), task))?;
    }
    for (is_live, place) in [(true, &mut stored.claims), (false, &mut stored.lapsed)] {
        for claim in claims::all(db, workspace, is_live) {
            claim.map(|claim| place.insert(claim.task_id.clone(), claim))?;
        }
    }
    faults
        .extend(differing(&replayed.tasks, &stored.tasks).map(|id| format!("the task {id} is not as the log has it")));
    let claims = differing(&replayed.claims, &stored.claims).chain(differing(&replayed.lapsed, &stored.lapsed));
    faults.extend(claims.map(|id| format!("the claim on {id} is not as the log has it")));

    let indexed = db.all("SELECT scope_key, owner, task_id FROM claim_keys WHERE workspace_id = ?1", &[&workspace])?;
    let held = stored.claims.values().flat_map(|claim| {
        claim.scope.held_keys().into_iter().map(|key| (key, claim.owner.clone(), claim.task_id.clone()))
    });
    if BTreeSet::from_iter(indexed) != held.collect() {
        faults.push("the index of claimed paths does not match the claims".into());
    }
    let indexed = db.all("SELECT dependency, task_id FROM task_dependencies WHERE workspace_id = ?1", &[&workspace])?;
    let declared = stored.tasks.iter().flat_map(|(id, task)| task.depends_on.iter().map(|on| (on.clone(), id.clone())));
    if BTreeSet::from_iter(indexed) != declared.collect() {
        faults.push("the index of dependencies does not match the tasks".into());
    }
    Ok((last, faults))
}

/// Counts again what the tallies keep.
pub fn counts(db: &Db, workspace: &Workspace) -> Result<Vec<String>> {
    const RECOUNTS: [(&str, &str); 3] = [
        (
            "mailbox",
            "SELECT address, COUNT(*) FROM mail
                     WHERE workspace_id = ?1 AND directed = 1 AND state <> 'acknowledged' GROUP BY address",
        ),
        ("unseen", "SELECT sender, COUNT(*) FROM messages WHERE workspace_id = ?1 AND unseen = 1 GROUP BY sender"),
        (
            "awaiting_minds",
            "SELECT '', COUNT(*) FROM messages WHERE workspace_id = ?1 AND minds_waiting > 0 GROUP BY workspace_id",
        ),
    ];
    let mut faults = Vec::new();
    for (kind, recount) in RECOUNTS {
        let sql = "SELECT owner, count FROM tallies WHERE workspace_id = ?1 AND kind = ?2 AND count <> 0";
        let kept = BTreeMap::<String, i64>::from_iter(db.all(sql, &[&workspace.id, &kind])?);
        let counted = BTreeMap::from_iter(db.all(recount, &[&workspace.id])?);
        faults.extend(differing(&kept, &counted).map(|owner| format!("the {kind} count of {owner:?} is wrong")));
    }
    for member in workspace.roster.active() {
        let sql = "SELECT COUNT(*) FROM deliveries WHERE member_id = ?1 AND progress = 'waiting'";
        let mut counted: u64 = db.one(sql, &[&member.id])?;
        for audience in Audience::delivered_to(member.kind) {
            let sql = "SELECT COUNT(*) FROM messages WHERE thread_id = ?1 AND audience <> 'listed' AND audience = ?2
                       AND id > (SELECT unfolded_through FROM members WHERE id = ?3)";
            counted += db.one::<u64>(sql, &[&workspace.main, &audience, &member.id])?;
        }
        if counted != unread::of_member(db, workspace, member)? {
            faults.push(format!("the unread count of {:?} is wrong", member.name));
        }
    }
    Ok(faults)
}

fn differing<'a, T: PartialEq>(
    one: &'a BTreeMap<String, T>,
    other: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = &'a String> {
    let keys: BTreeSet<&String> = one.keys().chain(other.keys()).collect();
    keys.into_iter().filter(|&key| one.get(key) != other.get(key))
}
