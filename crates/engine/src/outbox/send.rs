//! One try at one part of an item, and the record of how it went.

use crate::outside::Failure;
use crate::space::Space;
use reqwest::{StatusCode, header::CONTENT_TYPE};
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use synapse_core::outbox::{Destination, Failed, FailedKind, Setback, Subscription};
use synapse_core::sources::{ReplyTo, standard};
use synapse_core::{OutboxId, Result, SourceId, Timestamp};
use synapse_store::Tx;
use synapse_store::outbox::lanes::{self, Turn};
use synapse_store::outbox::webhooks;
use tokio::time;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Returns how long a rate limit lasts, if it met one.
pub(super) async fn try_once(space: Arc<Space>, turn: Turn) -> Option<Duration> {
    let body = insist(|| {
        let turn = turn.clone();
        space.store.read(move |db| lanes::body(db, &turn))
    });
    let outcome = send(&space, &turn, body.await?).await;
    // Left unrecorded, the part would be sent again.
    insist(|| {
        let (recording, turn, outcome) = (space.clone(), turn.clone(), outcome.clone());
        space.store.write(space.id, move |tx| record(tx, &recording, &turn, &outcome))
    })
    .await;
    if let Setback::RateLimited(asked) = outcome.err()?.setback() { asked } else { None }
}

async fn insist<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> T {
    loop {
        match work().await {
            Ok(value) => return value,
            Err(error) => tracing::warn!(cause = error.cause_or_detail(), "the outbox's storage failed"),
        }
        time::sleep(PAUSE_AFTER_FAILURE).await;
    }
}

async fn send(space: &Space, turn: &Turn, body: String) -> Result<(), Failure> {
    match &turn.destination {
        Destination::Reply { source, place } => {
            let body = serde_json::from_str(&body).map_err(Failure::unsendable)?;
            reply(space, &reply_token(space, *source)?, place, &body).await
        }
        Destination::Webhook(id) => match space.workspace().webhook(*id) {
            Some(webhook) if !webhook.disabled => call_webhook(space, webhook, turn.id, body).await,
            _ => Err(Failure::unsendable("its webhook has been deleted or disabled")),
        },
    }
}

fn reply_token(space: &Space, source: SourceId) -> Result<String, Failure> {
    let token = space.workspace().source(source).and_then(|source| source.reply_token.clone());
    token.ok_or_else(|| Failure::unsendable("its source has been deleted, or has no reply_token any more"))
}

async fn reply(space: &Space, token: &str, place: &ReplyTo, body: &Value) -> Result<(), Failure> {
    match place {
        ReplyTo::Telegram { .. } => space.outside.telegram.call(token, "sendMessage", body).await.map(drop),
        ReplyTo::Slack { .. } => space.outside.slack.call(token, "chat.postMessage", body).await.map(drop),
        ReplyTo::Github { repository, thread } => space.outside.github.comment(token, repository, thread, body).await,
    }
}

async fn call_webhook(space: &Space, webhook: &Subscription, item: OutboxId, body: String) -> Result<(), Failure> {
    let (id, now) = (format!("msg_{}_{item}", space.hub_id), Timestamp::now().seconds() as i64);
    let signature = standard::sign(&webhook.secret, &id, now, body.as_bytes()).map_err(Failure::unsendable)?;
    let call = space.outside.guarded.post(&webhook.url, |request| {
        let signed = request.header("webhook-id", id).header("webhook-timestamp", now);
        signed.header("webhook-signature", signature).header(CONTENT_TYPE, "application/json").body(body)
    });
    call.await
}

fn record(tx: &mut Tx, space: &Arc<Space>, turn: &Turn, outcome: &Result<(), Failure>) -> Result<()> {
    if !lanes::is_current(tx, turn)? {
        return Ok(());
    }
    let Err(failure) = outcome else { return lanes::note_sent(tx, turn) };
    if let Some((tries, until)) = turn.tries.after(failure.setback(), space.limits.outbox_tries, tx.now) {
        return lanes::postpone(tx, turn.id, tries, until, &failure.cause);
    }
    lanes::fail(tx, turn.id, &failure.cause)?;
    // Only a reply's failure is news: the failure to tell of a failure would never end.
    match turn.destination {
        Destination::Reply { .. } => {
            let failed =
                Failed { kind: FailedKind::Reply, id: turn.id.0, session_id: turn.thread, error: &failure.cause };
            super::follow_failure(tx, space, failed)
        }
        Destination::Webhook(id) if failure.status == Some(StatusCode::GONE) => {
            webhooks::disable(tx, id).and_then(|()| space.renew(tx)).map(drop)
        }
        Destination::Webhook(_) => Ok(()),
    }
}
