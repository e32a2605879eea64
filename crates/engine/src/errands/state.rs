//! How far an errand has come.

use crate::Caller;
use synapse_core::accounts::Actor;
use synapse_core::chat::{Audience, Entry, Message, Route, ThreadKind};
use synapse_core::reaction::RunStatus;
use synapse_core::{Error, MessageId, Result, ThreadId, Workspace, name};
use synapse_store::Db;
use synapse_store::chat::{deliveries, messages};
use synapse_store::errands::{self, Record};
use synapse_store::reactions::runs;

#[derive(Clone)]
pub struct Errand {
    pub request: Message,
    pub agent: String,
    /// The caller's own id for the request.
    pub key: String,
    /// Errands with one context are one conversation.
    pub context: String,
    pub state: ErrandState,
}

#[derive(Clone)]
pub enum ErrandState {
    Waiting,
    Working,
    Answered(Box<Message>),
    Failed(String),
    Cancelled,
}

impl ErrandState {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Waiting | Self::Working)
    }
}

impl Caller {
    pub async fn errand(&self, agent: &str, id: MessageId) -> Result<Errand> {
        let agent = agent.to_owned();
        self.read(move |db, caller| caller.present_errand(db, caller.own_errand(db, &agent, id)?)).await
    }

    /// Someone else's errand looks like one that does not exist, to a person too.
    pub(super) fn own_errand(&self, db: &Db, agent: &str, id: MessageId) -> Result<Record> {
        let is_own = |record: &Record| {
            record.caller == self.member.account() && name::fold(&record.agent) == name::fold(agent.trim())
        };
        errands::find(db, self.space.id, id)?.filter(is_own).ok_or_else(|| no_such_errand(id))
    }

    pub(super) fn present_errand(&self, db: &Db, record: Record) -> Result<Errand> {
        let request = messages::find(db, record.request)?.ok_or_else(|| no_such_errand(record.request))?;
        let state = state_of(db, &self.space.workspace(), &record, &request)?;
        Ok(Errand { request: request.message, agent: record.agent, key: record.key, context: record.context, state })
    }
}

fn no_such_errand(id: MessageId) -> Error {
    Error::not_found(format!("you have given this agent no task {id}"))
}

pub(super) fn state_of(db: &Db, workspace: &Workspace, record: &Record, request: &Entry) -> Result<ErrandState> {
    match (record.cancelled_at, record.session) {
        (Some(_), _) => Ok(ErrandState::Cancelled),
        (None, Some(session)) => in_session(db, workspace, record, session),
        (None, None) => with_mind(db, workspace, record, request),
    }
}

fn with_mind(db: &Db, workspace: &Workspace, record: &Record, request: &Entry) -> Result<ErrandState> {
    let is_answer = |reply: &Entry| {
        reply.thread_kind == ThreadKind::Main
            && answers(workspace, record, &reply.message.sender, reply.audience, &reply.addresses)
    };
    if let Some(answer) = first_reply(db, record.request, is_answer)? {
        return Ok(ErrandState::Answered(answer));
    }
    // What a closed seat leaves unread goes to its mind.
    if workspace.roster.named(account(workspace, &record.agent)).is_none() {
        return Ok(ErrandState::Failed(format!("{} has been removed from this workspace", record.agent)));
    }
    let is_taken = deliveries::of_message(db, workspace, request)?.iter().any(|(_, delivery)| !delivery.is_unread());
    Ok(if is_taken { ErrandState::Working } else { ErrandState::Waiting })
}

fn in_session(db: &Db, workspace: &Workspace, record: &Record, session: ThreadId) -> Result<ErrandState> {
    let gone = || ErrandState::Failed("the answer has been deleted".into());
    let run = errands::run_for(db, session, record.request)?.map_or(Ok(None), |id| runs::find(db, id))?;
    let Some(run) = run else { return Ok(gone()) };
    Ok(match run.status {
        RunStatus::Queued => ErrandState::Waiting,
        RunStatus::Running => ErrandState::Working,
        RunStatus::Stopped => ErrandState::Cancelled,
        RunStatus::Done => first_reply(db, run.request_id, |reply| reply.message.is_from(&run.profile))?
            .map_or_else(gone, ErrandState::Answered),
        RunStatus::Failed => {
            // The cause may quote the operator's settings, or the model's server.
            let is_a_persons = workspace.roster.holder(&record.caller).is_some_and(|caller| !caller.is_mind());
            let cause = run.error.filter(|_| is_a_persons);
            ErrandState::Failed(
                cause.unwrap_or_else(|| format!("the run failed; a person can see why in session {session}")),
            )
        }
    })
}

fn first_reply(db: &Db, request: MessageId, is_answer: impl Fn(&Entry) -> bool) -> Result<Option<Box<Message>>> {
    for id in errands::replies(db, request)? {
        if let Some(answer) = messages::find(db, id)?.filter(&is_answer) {
            return Ok(Some(Box::new(answer.message)));
        }
    }
    Ok(None)
}

/// Whether a reply in the main chat is from the mind that was asked, and meant for the caller.
fn answers(workspace: &Workspace, record: &Record, sender: &str, audience: Audience, addresses: &[String]) -> bool {
    let reaches_caller = match audience {
        Audience::Listed => addresses.iter().any(|address| account(workspace, address) == record.caller),
        broadcast => workspace.roster.holder(&record.caller).is_some_and(|caller| broadcast.shows(caller, &[])),
    };
    reaches_caller && account(workspace, sender) == account(workspace, &record.agent)
}

pub(super) fn account<'a>(workspace: &'a Workspace, name: &'a str) -> &'a str {
    workspace.roster.holder(name).map_or(name, |member| member.account())
}

/// Whether a reply to `request`, sent along `route`, would answer an open errand.
pub(crate) fn is_awaited(
    db: &Db,
    workspace: &Workspace,
    request: &Entry,
    sender: &Actor,
    route: &Route,
) -> Result<bool> {
    let Some(record) = errands::find(db, workspace.id, request.message.id)? else { return Ok(false) };
    Ok(route.kind == ThreadKind::Main
        && answers(workspace, &record, sender.name(), route.audience, &route.addresses)
        && state_of(db, workspace, &record, request)?.is_open())
}
