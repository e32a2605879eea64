//! The request that carries one part to its destination.

use crate::chat::Download;
use crate::outside::{Failure, Pushed};
use crate::space::Space;
use reqwest::header::CONTENT_TYPE;
use serde::de::DeserializeOwned;
use serde_json::Value;
use synapse_core::notifications::{Channel, Notification, NotificationKind, Notifier};
use synapse_core::outbox::{Destination, Subscription};
use synapse_core::sources::{ReplyTo, standard};
use synapse_core::{FileId, SourceId, Timestamp};
use synapse_store::outbox::lanes::Turn;
use synapse_store::outbox::notifiers::ChatMessage;
use url::Url;

/// A notification in Telegram tells which message it became, so that a reply to that is understood.
pub(super) type Outcome = Result<Option<ChatMessage>, Failure>;

pub(super) async fn call(space: &Space, turn: &Turn, body: String) -> Outcome {
    let workspace = space.workspace();
    match &turn.destination {
        Destination::Reply { source, place } => reply(space, *source, place, &parse(&body)?).await.map(|()| None),
        Destination::Webhook(id) => match workspace.webhook(*id) {
            Some(webhook) if !webhook.disabled => call_webhook(space, webhook, turn, body).await.map(|()| None),
            _ => Err(Failure::unsendable("its webhook has been deleted or disabled")),
        },
        Destination::Notifier(id) => match workspace.notifier(*id) {
            Some(notifier) => notify(space, notifier, body).await,
            None => Err(Failure::unsendable("its notifier has been deleted")),
        },
    }
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Failure> {
    serde_json::from_str(body).map_err(Failure::unsendable)
}

fn reply_token(space: &Space, source: SourceId) -> Result<String, Failure> {
    let token = space.workspace().source(source).and_then(|source| source.reply_token.clone());
    token.ok_or_else(|| Failure::unsendable("its source has been deleted, or has no reply_token any more"))
}

async fn reply(space: &Space, source: SourceId, place: &ReplyTo, body: &Value) -> Result<(), Failure> {
    let token = &reply_token(space, source)?;
    if let Some(file) = body["document"].as_i64() {
        return send_file(space, token, place, FileId(file), body).await;
    }
    match place {
        ReplyTo::Telegram { .. } => space.outside.telegram.call(token, "sendMessage", body).await.map(drop),
        ReplyTo::Slack { .. } => space.outside.slack.call(token, "chat.postMessage", body).await.map(drop),
        ReplyTo::Github { repository, thread } => space.outside.github.comment(token, repository, thread, body).await,
    }
}

async fn send_file(space: &Space, token: &str, place: &ReplyTo, id: FileId, body: &Value) -> Result<(), Failure> {
    let found = Download::find(space, id).await.map_err(|error| Failure::passing(error.detail))?;
    let download = found.ok_or_else(|| Failure::unsendable("the file has been deleted"))?;
    let file = download.file.clone();
    match place.refusal_of(&file) {
        Some(cause) => Err(Failure::unsendable(cause)),
        None => space.outside.telegram.send_document(token, body, &file, download.read(0..file.size)).await,
    }
}

async fn call_webhook(space: &Space, webhook: &Subscription, item: &Turn, body: String) -> Result<(), Failure> {
    // A restore gives ids out again, and a receiver would drop the new items as repeats.
    let (id, now) =
        (format!("msg_{}_{}_{}", space.hub_id, item.id, item.created_at.0), Timestamp::now().seconds() as i64);
    let signature = standard::sign(&webhook.secret, &id, now, body.as_bytes()).map_err(Failure::unsendable)?;
    let call = space.outside.guarded.post(&webhook.url, |request| {
        let signed = request.header("webhook-id", id).header("webhook-timestamp", now);
        signed.header("webhook-signature", signature).header(CONTENT_TYPE, "application/json").body(body)
    });
    call.await
}

async fn notify(space: &Space, notifier: &Notifier, body: String) -> Outcome {
    let outside = &space.outside;
    match &notifier.channel {
        &Channel::Telegram { source, user } => {
            let sent = outside.telegram.call(&reply_token(space, source)?, "sendMessage", &parse(&body)?).await?;
            Ok(sent["message_id"].as_i64().map(|id| ChatMessage { source, user, id }))
        }
        Channel::Ntfy { url } => call_ntfy(space, url, parse(&body)?).await.map(|()| None),
        Channel::Push { endpoint, keys } => {
            let is_urgent = parse::<Notification>(&body)?.kind == NotificationKind::Question;
            let pushed = Pushed { endpoint, keys, contact: contact(space, notifier), is_urgent, payload: body };
            outside.push.send(&outside.guarded, pushed).await.map(|()| None)
        }
    }
}

/// A query, unlike a header, takes any text.
async fn call_ntfy(
    space: &Space,
    url: &Url,
    Notification { kind, title, body, link, .. }: Notification,
) -> Result<(), Failure> {
    let mut fields = vec![("title", title)];
    fields.extend((kind == NotificationKind::Question).then(|| ("priority", "high".into())));
    fields
        .extend(space.public_url.iter().map(|hub| ("click", format!("{}/{link}", hub.as_str().trim_end_matches('/')))));
    space.outside.guarded.post(url, |request| request.query(&fields).body(body)).await
}

/// Apple refuses a contact that cannot be reached, such as a hub on `localhost`.
fn contact(space: &Space, notifier: &Notifier) -> String {
    let email = space.workspace().roster.by_id(notifier.person).and_then(|person| person.email.clone());
    let hub = space.public_url.as_ref().filter(|hub| hub.scheme() == "https");
    hub.map_or_else(|| format!("mailto:{}", email.unwrap_or_default()), |hub| hub.origin().ascii_serialization())
}
