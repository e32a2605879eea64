//! A recall wakes its session later. Both its scheduling and its coming due are in the transcript.

use super::{Request, request_answer};
use crate::chat::{Outgoing, Party, route_in};
use crate::space::Space;
use std::sync::Arc;
use synapse_core::chat::TASK_SOURCE;
use synapse_core::reaction::{Run, Session};
use synapse_core::{DAY, Error, MessageId, Result, Timestamp, seconds};
use synapse_store::Tx;
use synapse_store::reactions::{recalls, sessions};

const MOST_PER_SESSION: usize = 20;
const FURTHEST_DAYS: u32 = 366;
const NOTE_BYTES: usize = 4096;

pub(crate) fn schedule_recall(
    tx: &mut Tx,
    space: &Arc<Space>,
    run: &Run,
    in_seconds: f64,
    note: &str,
) -> Result<Timestamp> {
    if in_seconds < 0.0 || seconds(in_seconds) > DAY * FURTHEST_DAYS || note.len() > NOTE_BYTES {
        return Err(Error::bad_request(format!(
            "a recall is within {FURTHEST_DAYS} days, and its note within {NOTE_BYTES} bytes"
        )));
    }
    if recalls::count(tx, run.session_id)? >= MOST_PER_SESSION {
        return Err(Error::conflict(format!("this conversation already has {MOST_PER_SESSION} recalls waiting")));
    }
    let (session, due_at) = (sessions::get(tx, tx.id(), run.session_id)?, tx.now + seconds(in_seconds));
    recalls::add(tx, session.id, due_at, note)?;
    let metadata = [("source", "recall"), ("due_at", &due_at.to_string())];
    write(tx, space, &session, &metadata, format!("Recall set for {due_at}: {note}")).map(|_| due_at)
}

pub(super) fn wake_due(tx: &mut Tx, space: &Arc<Space>) -> Result<()> {
    for (session, note) in recalls::take_due(tx)? {
        let session = sessions::get(tx, tx.id(), session)?;
        let message =
            write(tx, space, &session, &[("source", TASK_SOURCE), ("kind", "recall")], format!("Recall: {note}"))?;
        request_answer(tx, space, &session, Request::from_inside(message))?;
    }
    Ok(())
}

fn write(
    tx: &mut Tx,
    space: &Arc<Space>,
    session: &Session,
    metadata: &[(&str, &str)],
    text: String,
) -> Result<MessageId> {
    let hub = Party::hub();
    let route = route_in(tx, &tx.workspace(), &session.thread(), &hub)?;
    Ok(Outgoing::new(&hub, route, text).marked(metadata).deliver(tx, space)?.entry.message.id)
}
