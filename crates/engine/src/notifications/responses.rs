//! A person's reply to a notification in Telegram, or their press of its button, is their message in the hub.

use crate::space::Space;
use crate::{Caller, outbox};
use serde_json::Value;
use std::sync::Arc;
use synapse_core::chat::{self, Draft};
use synapse_core::notifications::telegram::{Act, Response};
use synapse_core::notifications::{Channel, Notification};
use synapse_core::reaction::{Source, SourceKind};
use synapse_core::{Error, MessageId, Result, Timestamp};
use synapse_store::Tx;
use synapse_store::outbox::notifiers::{self, ChatMessage};

/// Acts on an event that has just come in, if it is such a response. Then it tells why no agent is to get the event.
/// Any other press of a button is only confirmed.
pub(crate) fn take_response(
    tx: &mut Tx,
    space: &Arc<Space>,
    source: &Source,
    kind: &str,
    payload: &str,
) -> Result<Option<String>> {
    let workspace = tx.workspace();
    let may_matter = kind == "callback_query" || !workspace.notifiers.is_empty();
    if source.kind != SourceKind::Telegram || !may_matter {
        return Ok(None);
    }
    let update: Value = serde_json::from_str(payload).map_err(Error::bug)?;
    let taken = Response::read(kind, &update).map_or(Ok(None), |response| act_on(tx, space, source, response))?;
    if let Some(press) = update["callback_query"]["id"].as_str() {
        outbox::confirm_press(tx, space, source, press, taken.as_deref());
    }
    Ok(taken.map(|outcome| format!("it responds to a notification. {outcome}")))
}

/// Tells what came of it, unless it is not a response after all.
fn act_on(tx: &mut Tx, space: &Arc<Space>, source: &Source, response: Response) -> Result<Option<String>> {
    let (workspace, Response { user, act }) = (tx.workspace(), response);
    let channel = Channel::Telegram { source: source.id, user };
    let Some(notifier) = workspace.notifiers.iter().find(|it| it.channel == channel) else { return Ok(None) };
    let person = Caller { space: space.clone(), member: workspace.roster.member(notifier.person)?.clone() };
    let sent = match act {
        Act::Press { question, asked_at, option } => person.choose(tx, question, asked_at, option),
        Act::Reply { to, text, is_edit } => {
            match notifiers::subject_of(tx, ChatMessage { source: source.id, user, id: to })? {
                None => return Ok(None),
                Some(_) if is_edit => Err(Error::bad_request("an edit is not passed on; reply again")),
                Some(_) if text.is_empty() => Err(Error::bad_request("only text is passed on")),
                Some(None) => Err(Error::bad_request("reply to the notification of a question or a message")),
                Some(Some(message)) => person.write_back(tx, message, text),
            }
        }
    };
    match sent {
        Ok(text) => Ok(Some(format!("Sent: {}", synapse_core::text::shortened(&text, 100)))),
        Err(error) if error.code.status() >= 500 => Err(error),
        Err(refusal) => {
            if let Act::Reply { .. } = act {
                outbox::notify_now(tx, space, notifier, &Notification::of_refusal(&refusal.detail))?;
            }
            Ok(Some(format!("Not sent: {refusal}")))
        }
    }
}

/// Each returns the text as it was stored. A refusal has written nothing.
impl Caller {
    fn choose(&self, tx: &mut Tx, question: MessageId, asked_at: Timestamp, option: usize) -> Result<String> {
        let asked = self.party().message(tx, &tx.workspace(), question)?.message;
        if asked.created_at != asked_at {
            return Err(Error::not_found("the hub no longer has this question"));
        }
        let chosen =
            asked.options().get(option).copied().ok_or_else(|| Error::bad_request("there is no such option"))?;
        self.write_back(tx, question, chosen)
    }

    fn write_back(&self, tx: &mut Tx, to: MessageId, text: &str) -> Result<String> {
        chat::check_content(text, false, &self.space.limits)?;
        Ok(self.store_draft(tx, &Draft::from(text).replying_to(to), &[], None)?.content)
    }
}
