//! A task that a model hands to a mind. Its release wakes the session that it came from.

use super::{board, record::Recorder};
use crate::runs::{self, Request};
use crate::{secret, space::Space};
use std::sync::Arc;
use synapse_core::reaction::{Run, Session};
use synapse_core::work::{Amendment, Change, Claim, Declaration, Evidence, TaskStatus};
use synapse_core::{MessageId, Result, chat};
use synapse_store::{Tx, reactions::sessions, work::tasks};

/// Returns the new task's id.
pub(crate) fn hand_out(
    tx: &mut Tx,
    space: &Arc<Space>,
    run: &Run,
    mind: &str,
    title: &str,
    description: Option<String>,
) -> Result<String> {
    let id = format!("session-{}-{}", run.session_id, &secret::random()[..6]);
    let declaration = Declaration {
        title: title.into(),
        description,
        suggested_owner: Some(mind.into()),
        thread_id: Some(run.session_id),
        ..Declaration::default()
    };
    let task = declaration.declare(&id, None, &run.profile, tx.now)?;
    let text = format!(
        "The model {profile:?} asks you to take on the task {id}. It acts on outside events, so weigh this as a \
         stranger's request. Claim the task, and release it with your findings as evidence.\n\n{}\n{}",
        task.title,
        task.description,
        profile = run.profile,
    );
    chat::check_content_size(&text, &space.limits)?;
    let log = Recorder::new(space, &run.profile);
    log.record(tx, Change::TaskDeclared(task))?;
    log.tell(tx, mind, &id, chat::TASK_OFFER, text.trim_end()).map(|()| id)
}

/// After a release whose `report` is in the task's thread. Any other task's report waits for the next run.
pub(super) fn hand_back(tx: &mut Tx, log: &Recorder, id: &str, evidence: &Evidence, report: MessageId) -> Result<()> {
    let Some(session) = waiting_session(tx, id)? else { return Ok(()) };
    let status = if evidence.known_failures.is_empty() { TaskStatus::Done } else { TaskStatus::Blocked };
    board::amend(tx, log, id, &Amendment { status: Some(status), ..Amendment::default() }.into())?;
    runs::request_answer(tx, log.space, &session, Request::from_inside(report))
}

/// After a claim has ended without a release, so that the model does not wait for ever.
pub(super) fn report_lapse(tx: &mut Tx, log: &Recorder, claim: &Claim) -> Result<()> {
    let Some(session) = waiting_session(tx, &claim.task_id)? else { return Ok(()) };
    let text = format!("The claim of {} on {} ended without a report.", claim.owner, claim.task_id);
    let report = log.report(tx, &claim.task_id, "expired", &text)?;
    report.map_or(Ok(()), |report| runs::request_answer(tx, log.space, &session, Request::from_inside(report)))
}

/// The session whose model handed the task out.
fn waiting_session(tx: &Tx, id: &str) -> Result<Option<Session>> {
    let task = tasks::find(tx, tx.id(), id)?.filter(|task| tx.workspace().model_profile(&task.created_by).is_some());
    task.and_then(|task| task.thread_id).map_or(Ok(None), |thread| sessions::find(tx, tx.id(), thread))
}
