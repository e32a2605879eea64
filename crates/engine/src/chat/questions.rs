//! An agent asks, and one person answers.

use super::Submission;
use super::party::present;
use crate::{AsMind, AsPerson, Caller, Look};
use crate::{signal::Signal, space::Space};
use std::sync::Arc;
use synapse_core::bus::Notice;
use synapse_core::chat::{Ask, Entry, Message, QuestionState, QuestionStatus, Questions, Reader, WaitQuery};
use synapse_core::{Error, MessageId, Paging, Result, Timestamp};
use synapse_store::chat::messages;
use synapse_store::chat::questions::{self, Question};
use synapse_store::{Db, Tx};

impl AsMind {
    pub async fn ask(&self, ask: Ask, idempotency_key: Option<String>) -> Result<Message> {
        let (draft, terms) = ask.split()?;
        self.post(Submission { draft, uploads: Vec::new(), idempotency_key }, Some(terms)).await
    }

    /// Withdrawing twice is no error.
    pub async fn withdraw_question(&self, id: MessageId) -> Result<()> {
        self.write(move |tx, caller| match caller.own_question(tx, id, tx.now)?.status {
            QuestionStatus::Open => close(tx, &caller.space, id, None),
            QuestionStatus::Withdrawn => Ok(()),
            status => Err(no_longer_open(id, status)),
        })
        .await
    }
}

impl AsPerson {
    pub async fn questions(&self, paging: Paging) -> Result<Questions> {
        self.read(move |db, caller| {
            let mut ids = questions::open(db, caller.space.id, Timestamp::now(), paging)?;
            let (page, reader) = (paging.cut(&mut ids), Reader::person(caller.space.id, &caller.member.name));
            Ok(Questions { questions: present(db, &reader, messages::load(db, &ids)?)?, page })
        })
        .await
    }
}

impl Caller {
    /// For the mind that asked, and for people.
    pub async fn question(&self, id: MessageId, query: WaitQuery) -> Result<QuestionState> {
        self.watch(&self.space.question_closed, query.patience()?, move |db, caller| {
            let Question { status, expires_at, answer } = caller.own_question(db, id, Timestamp::now())?;
            let reader = caller.party().reader(db, &caller.space.workspace())?;
            let found =
                QuestionState { status, answer: present(db, &reader, messages::load(db, answer.as_slice())?)?.pop() };
            Ok(Look { found, unchanged_until: (status == QuestionStatus::Open).then_some(expires_at) })
        })
        .await
    }

    fn own_question(&self, db: &Db, id: MessageId, now: Timestamp) -> Result<Question> {
        let (workspace, missing) =
            (self.space.workspace(), || Error::not_found(format!("there is no question {id} of yours")));
        let entry = self.party().message(db, &workspace, id).map_err(|error| error.or_missing(missing))?;
        let asker = workspace.roster.holder(&entry.message.sender).map(|asker| asker.account());
        let may_see = !self.member.is_mind() || asker == Some(self.member.account());
        questions::find(db, id, now)?.filter(|_| may_see).ok_or_else(missing)
    }
}

/// What a person wrote in reply to `quoted`, as it is to be stored; and the question that it answers, if any.
pub(super) fn as_answer(tx: &Tx, quoted: Option<&Entry>, content: String) -> Result<(String, Option<MessageId>)> {
    let Some(asked) = quoted.map(|quoted| &quoted.message).filter(|message| message.is_question()) else {
        return Ok((content, None));
    };
    match questions::find(tx, asked.id, tx.now)?.map(|question| question.status) {
        None => Ok((content, None)),
        Some(QuestionStatus::Open) => Ok((asked.accepted_answer(&content)?, Some(asked.id))),
        Some(status) => Err(no_longer_open(asked.id, status)),
    }
}

pub(super) fn close(tx: &mut Tx, space: &Arc<Space>, message_id: MessageId, answer: Option<MessageId>) -> Result<()> {
    space.emit(tx, Signal::QuestionClosed);
    space.emit(tx, Signal::ToWatchers(Notice::QuestionClosed { message_id }));
    questions::close(tx, message_id, answer)
}

/// What a person approved, and with which word, must stay as it was.
pub(super) fn check_editable(tx: &Tx, message: &Message) -> Result<()> {
    let is_question = questions::find(tx, message.id, tx.now)?.is_some();
    let answered = message.reply_to_id.map_or(Ok(None), |id| questions::find(tx, id, tx.now))?;
    if is_question || answered.is_some_and(|question| question.answer == Some(message.id)) {
        return Err(Error::conflict("a question and its answer cannot be edited; send a new message"));
    }
    Ok(())
}

fn no_longer_open(id: MessageId, status: QuestionStatus) -> Error {
    Error::conflict(format!("the question {id} is {status}"))
}
