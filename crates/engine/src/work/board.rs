//! Changing the board.

use super::record::Recorder;
use crate::chat::Party;
use synapse_core::work::{Change, Declaration, NewNote, Note, NoteKind, Task, TaskPatch};
use synapse_core::{Error, Result, chat};
use synapse_store::Tx;
use synapse_store::work::tasks;

pub(super) fn declare(
    tx: &mut Tx,
    log: &Recorder,
    id: &str,
    declaration: &Declaration,
    party: &Party,
) -> Result<Change> {
    if let Some(thread) = declaration.thread_id {
        party.thread(tx, &tx.workspace(), thread)?;
    }
    let task = declaration.declare(id, tasks::find(tx, tx.id(), id)?, log.actor, tx.now)?;
    check_for_cycle(tx, &task)?;
    log.record(tx, Change::TaskDeclared(task))
}

pub(super) fn amend(tx: &mut Tx, log: &Recorder, id: &str, patch: &TaskPatch) -> Result<Change> {
    let task = tasks::find(tx, tx.id(), id)?.ok_or_else(|| no_such_task(id))?.amended(patch, tx.now)?;
    if patch.depends_on.is_some() {
        check_for_cycle(tx, &task)?;
    }
    log.record(tx, Change::TaskUpdated(task))
}

fn check_for_cycle(tx: &Tx, task: &Task) -> Result<()> {
    let id = &task.task_id;
    if !task.depends_on.is_empty() {
        let dependents = tasks::with_dependents(tx, id)?;
        if let Some(circular) = task.depends_on.iter().find(|&dependency| dependents.contains(dependency)) {
            return Err(Error::conflict(format!("{id} cannot depend on {circular}: that would be a cycle")));
        }
    }
    Ok(())
}

/// A note may be on any id, since a claim needs no task on the board.
pub(super) fn note(tx: &mut Tx, log: &Recorder, id: &str, note: &NewNote) -> Result<Change> {
    if note.text.trim().is_empty() {
        return Err(Error::bad_request("a note needs a text"));
    }
    chat::check_content_size(&note.text, &log.space.limits)?;
    let kind = note.kind.unwrap_or(NoteKind::Note);
    let noted = post(tx, log, id, kind, &note.text)?;
    log.report(tx, id, kind.as_str(), &note.text).map(|_| noted)
}

pub(super) fn post(tx: &mut Tx, log: &Recorder, id: &str, kind: NoteKind, text: &str) -> Result<Change> {
    let note = Note { task_id: id.into(), author: log.actor.into(), kind, text: text.into(), posted_at: tx.now };
    log.record(tx, Change::Noted(note))
}

pub(super) fn no_such_task(id: &str) -> Error {
    Error::not_found(format!("there is no task {id}"))
}
