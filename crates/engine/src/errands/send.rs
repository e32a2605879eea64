//! Giving an errand, and taking it back.

use super::state::account;
use super::{Errand, ErrandState};
use crate::chat::{Outgoing, Party, route_in};
use crate::runs::{self, Request};
use crate::signal::Signal;
use crate::{Caller, Upload, secret};
use synapse_core::accounts::Actor;
use synapse_core::chat::{self, Message, Route, TASK_SOURCE};
use synapse_core::reaction::Session;
use synapse_core::{Error, MessageId, Result, ThreadId, json, text};
use synapse_store::Tx;
use synapse_store::chat::messages;
use synapse_store::errands::{self, Record};
use synapse_store::reactions::sessions::{self, Opening};
use synapse_store::retries::Retry;

const CONTEXT_BYTES: usize = 256;
const MARK: (&str, &str) = ("via", "a2a");
const WITHDRAWAL: &str = "I have cancelled this request. Stop working on it; it needs no answer.";

pub struct NewErrand {
    pub agent: String,
    pub content: String,
    pub uploads: Vec<Upload>,
    /// A repeat with this key gets the first errand.
    pub key: String,
    /// That of an earlier errand, or any new one.
    pub context: Option<String>,
}

impl Caller {
    pub async fn give_errand(&self, new: NewErrand) -> Result<Errand> {
        chat::check_content(&new.content, !new.uploads.is_empty(), &self.space.limits)?;
        if new.context.as_ref().is_some_and(|context| context.len() > CONTEXT_BYTES) {
            return Err(Error::bad_request(format!("a context's id has up to {CONTEXT_BYTES} bytes")));
        }
        let digest = text::digest(json::write(&(&new.agent, &new.content, new.uploads.len(), &new.context)));
        let retry = Retry::new("messageId", &new.key, digest)?;
        self.write(move |tx, caller| {
            let record = match retry.earlier(tx, tx.id(), caller.member.account())? {
                Some(first) => caller.own_errand(tx, &new.agent, first)?,
                None => {
                    let record = caller.store_errand(tx, &new)?;
                    retry.remember(tx, caller.member.account(), &record.request).map(|()| record)?
                }
            };
            caller.present_errand(tx, record)
        })
        .await
    }

    /// A run is stopped, and a mind is told. Cancelling twice is no error.
    pub async fn cancel_errand(&self, agent: &str, id: MessageId) -> Result<Errand> {
        let agent = agent.to_owned();
        self.write(move |tx, caller| {
            let record = caller.own_errand(tx, &agent, id)?;
            let session = record.session;
            let errand = caller.present_errand(tx, record)?;
            match (&errand.state, session) {
                (ErrandState::Cancelled, _) => return Ok(errand),
                (state, _) if !state.is_open() => return Err(Error::conflict(format!("the task {id} has ended"))),
                (_, Some(session)) => runs::stop(tx, &caller.space, session)?,
                (_, None) => drop(caller.tell_mind(tx, &errand.agent, WITHDRAWAL, &[], Some(id))?),
            }
            errands::cancel(tx, id)?;
            caller.space.emit(tx, Signal::Ring(vec![caller.member.id]));
            Ok(Errand { state: ErrandState::Cancelled, ..errand })
        })
        .await
    }

    fn store_errand(&self, tx: &mut Tx, new: &NewErrand) -> Result<Record> {
        let (workspace, caller) = (tx.workspace(), self.member.account());
        let agent = self.contact_in(&workspace, &new.agent)?;
        if account(&workspace, &agent.name) == caller {
            return Err(Error::bad_request("a mind cannot give a task to itself"));
        }
        let context = new.context.clone().unwrap_or_else(|| secret::random()[..16].into());
        let last = errands::last_in_context(tx, caller, &agent.name, &context)?;
        let session = last.as_ref().and_then(|last| last.session);
        let last = match last {
            Some(last) if messages::sender(tx, last.request)?.is_some() => Some(self.present_errand(tx, last)?),
            _ => None,
        };
        let request = match last {
            _ if agent.is_mind => self.tell_mind(tx, &agent.name, &new.content, &new.uploads, last.map(last_word))?,
            // One run would answer both, and neither could be cancelled alone.
            Some(Errand { request, state, .. }) if state.is_open() => {
                let detail =
                    format!("the task {} of this context has not ended; wait for it, or cancel it", request.id);
                return Err(Error::conflict(detail));
            }
            _ => self.ask_profile(tx, &agent.name, session, new)?,
        };
        let record = Record {
            request: request.id,
            caller: caller.into(),
            session: (!agent.is_mind).then_some(request.thread_id),
            agent: agent.name,
            context,
            key: new.key.clone(),
            cancelled_at: None,
        };
        errands::add(tx, &record).map(|()| record)
    }

    fn tell_mind(
        &self,
        tx: &mut Tx,
        mind: &str,
        content: &str,
        uploads: &[Upload],
        quoted: Option<MessageId>,
    ) -> Result<Message> {
        let sender = self.party();
        let route = Route::in_main(&tx.workspace(), &sender.actor, Some(mind))?;
        let quoted = quoted.map_or(Ok(None), |id| messages::find(tx, id))?;
        let outgoing = Outgoing { quoted, uploads, ..Outgoing::new(&sender, route, content.into()) };
        Ok(outgoing.marked(&[MARK]).deliver(tx, &self.space)?.entry.message.clone())
    }

    /// A mind does not join the session, where people may write too. Its words reach the model as a quoted note.
    fn ask_profile(&self, tx: &mut Tx, profile: &str, session: Option<ThreadId>, new: &NewErrand) -> Result<Message> {
        let name = Session::name_for(&self.member.name, &new.content);
        let session = match session.map_or(Ok(None), |id| sessions::find(tx, tx.id(), id))? {
            Some(session) => session,
            None => sessions::open(tx, Opening { name: &name, profile, ..Opening::default() })?,
        };
        let (sender, marks): (Party, &[_]) = match self.member.is_mind() {
            true => (
                Actor::System(self.member.name.as_str().into()).into(),
                &[MARK, ("source", TASK_SOURCE), ("kind", "request")],
            ),
            false => (self.party(), &[MARK]),
        };
        let route = route_in(tx, &tx.workspace(), &session.thread(), &sender)?;
        let outgoing = Outgoing { uploads: &new.uploads, ..Outgoing::new(&sender, route, new.content.clone()) };
        let request = outgoing.marked(marks).deliver(tx, &self.space)?.entry.message.clone();
        // A person's message has called for its run already.
        if self.member.is_mind() {
            runs::request_answer(tx, &self.space, &session, Request::from_inside(request.id))?;
        }
        Ok(request)
    }
}

/// What the next errand of a context quotes, so that a mind can tell that it follows on.
fn last_word(errand: Errand) -> MessageId {
    match errand.state {
        ErrandState::Answered(answer) => answer.id,
        _ => errand.request.id,
    }
}
