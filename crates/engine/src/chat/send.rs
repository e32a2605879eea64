//! `send` and `reply`: a member's message over HTTP.

use super::address::check_known;
use super::party::present;
use super::{Address, Outgoing, Upload, acknowledge_seen};
use crate::{AsMind, AsPerson, Caller};
use synapse_core::chat::{self, Draft, Message, Terms};
use synapse_core::{Error, MessageId, Result, json, text};
use synapse_store::Tx;
use synapse_store::accounts::members;
use synapse_store::chat::{messages, questions};
use synapse_store::retries::Retry;

/// A draft, and what comes with it.
pub struct Submission {
    pub draft: Draft,
    pub uploads: Vec<Upload>,
    pub idempotency_key: Option<String>,
}

impl AsPerson {
    pub async fn send(&self, submission: Submission) -> Result<Message> {
        self.post(submission, None).await
    }
}

impl AsMind {
    /// Also acknowledges the message that it quotes, or else what the mind's most recent poll returned.
    pub async fn reply(&self, submission: Submission) -> Result<Message> {
        self.post(submission, None).await
    }
}

impl Caller {
    /// With `terms`, the message is a question.
    pub(super) async fn post(&self, submission: Submission, terms: Option<Terms>) -> Result<Message> {
        let Submission { mut draft, uploads, idempotency_key } = submission;
        chat::check_content(&draft.content, !uploads.is_empty(), &self.space.limits)?;
        draft.metadata.iter().try_for_each(|metadata| chat::check_metadata_size(metadata, &self.space.limits))?;
        draft.metadata.iter_mut().for_each(chat::strip_hub_source);
        let retry = idempotency_key.map(|key| {
            let files: Vec<_> = uploads.iter().map(|upload| (&upload.file.name, &upload.digest)).collect();
            Retry::new("Idempotency-Key", &key, text::digest(json::write(&(&draft, files, &terms))))
        });
        let retry = retry.transpose()?;
        self.write(move |tx, caller| {
            let Some(retry) = &retry else { return caller.store_draft(tx, &draft, &uploads, terms.as_ref()) };
            if let Some(first) = retry.earlier(tx, tx.id(), &caller.member.name)? {
                return caller.first_time(tx, first);
            }
            let message = caller.store_draft(tx, &draft, &uploads, terms.as_ref())?;
            retry.remember(tx, &caller.member.name, &message.id).map(|()| message)
        })
        .await
    }

    pub(crate) fn store_draft(
        &self,
        tx: &mut Tx,
        draft: &Draft,
        uploads: &[Upload],
        terms: Option<&Terms>,
    ) -> Result<Message> {
        let (workspace, sender) = (tx.workspace(), self.party());
        let address = Address {
            target: draft.target.clone(),
            thread_id: draft.thread_id,
            reply_to_id: draft.reply_to_id,
            channel: None,
        };
        let (route, quoted) = address.resolve(tx, &workspace, &sender)?;
        check_known(tx, &workspace, &route)?;
        let outgoing = Outgoing {
            metadata: terms.map(|terms| terms.metadata(tx.now)).or_else(|| draft.metadata.clone()).unwrap_or_default(),
            quoted,
            uploads,
            ..Outgoing::new(&sender, route, draft.content.clone())
        };
        let sent = outgoing.deliver(tx, &self.space)?;
        if let Some(terms) = terms {
            questions::add(tx, sent.entry.message.id, terms.expires_at(tx.now))?;
        }
        let answered = match draft.reply_to_id {
            Some(quoted) => vec![quoted],
            None if self.member.is_mind() && terms.is_none() => members::last_poll(tx, self.member.id)?,
            None => Vec::new(),
        };
        acknowledge_seen(tx, &self.space, &sender, &answered)?;
        Ok(sent.entry.message.clone())
    }

    fn first_time(&self, tx: &Tx, id: MessageId) -> Result<Message> {
        let (workspace, party) = (tx.workspace(), self.party());
        let entries = messages::load(tx, &[id])?;
        let deleted = || Error::conflict(format!("this key made the message {id}, which has since been deleted"));
        present(tx, &party.reader(tx, &workspace)?, entries)?.pop().ok_or_else(deleted)
    }
}
