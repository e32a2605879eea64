//! Signs of life in Telegram. They are worthless a moment later, so they are not stored, and may be lost.

use super::replies::way_back;
use crate::space::Space;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use synapse_core::outbox::text::telegram;
use synapse_core::reaction::{Run, Source};
use synapse_core::sources::ReplyTo;
use synapse_core::text;
use synapse_store::{Tx, chat::messages};
use tokio_util::task::AbortOnDropHandle;

/// Telegram shows it for five seconds.
const TYPING_EVERY: Duration = Duration::from_secs(4);
const TOAST_CHARS: usize = 190;

/// A pressed button spins until this. `toast` is shown to whoever pressed it.
pub(crate) fn confirm_press(tx: &mut Tx, space: &Arc<Space>, source: &Source, press: &str, toast: Option<&str>) {
    let Some(token) = source.reply_token.clone() else { return };
    let body = json!({"callback_query_id": press, "text": text::shortened(toast.unwrap_or_default(), TOAST_CHARS)});
    let (space, runtime) = (space.clone(), space.runtime.clone());
    tx.on_commit(move || {
        runtime.spawn(async move { space.outside.telegram.call(&token, "answerCallbackQuery", &body).await });
    });
}

/// Until the handle is dropped, if the run's answer will go to Telegram.
pub(crate) fn show_typing(space: &Arc<Space>, run: &Run) -> Option<AbortOnDropHandle<Option<()>>> {
    let (space, workspace, request) = (space.clone(), space.workspace(), run.request_id);
    let may_leave = run.answers_event && workspace.sources.iter().any(|source| source.replies_outward());
    let typing = async move {
        let found = space.store.read(move |db| {
            let event = messages::find(db, request)?.and_then(|request| request.message.event_id());
            let way = event.map_or(Ok(None), |event| way_back(db, &workspace, event))?;
            Ok(way.and_then(|(source, place)| Some((source.reply_token.clone()?, place))))
        });
        let (token, place @ ReplyTo::Telegram { .. }) = found.await.ok()?? else { return None };
        let mut action = json!({"action": "typing"});
        telegram::address(&mut action, &place);
        loop {
            space.outside.telegram.call(&token, "sendChatAction", &action).await.ok()?;
            tokio::time::sleep(TYPING_EVERY).await;
        }
    };
    may_leave.then(|| AbortOnDropHandle::new(tokio::spawn(typing)))
}
