//! The ways in which the caller is notified.

use super::extract::{Auth, Json, Path};
use super::respond::Created;
use super::{Result, Routes};
use axum::response::NoContent;
use synapse_core::NotifierId;
use synapse_core::notifications::{NewNotifier, NotifierInfo, Notifiers, PushKey};
use synapse_core::outbox::OutboxItem;
use synapse_engine::AsPerson;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(notifiers, add_notifier))
        .routes(routes!(remove_notifier))
        .routes(routes!(test_notifier))
        .routes(routes!(push_key))
}

/// List the ways in which you are notified
#[utoipa::path(get, path = "/me/notifiers", responses((status = 200, body = Notifiers)))]
async fn notifiers(Auth(person): Auth<AsPerson>) -> Json<Notifiers> {
    Json(person.notifiers())
}

/// Be notified in a browser, through ntfy or in Telegram
#[utoipa::path(post, path = "/me/notifiers", request_body = NewNotifier, responses((status = 201, body = NotifierInfo)))]
async fn add_notifier(Auth(person): Auth<AsPerson>, Json(new): Json<NewNotifier>) -> Result<Created<NotifierInfo>> {
    Ok(Created(person.add_notifier(new).await?))
}

/// Stop being notified this way
#[utoipa::path(delete, path = "/me/notifiers/{id}", params(("id" = NotifierId, Path)), responses((status = 204)))]
async fn remove_notifier(Auth(person): Auth<AsPerson>, Path(id): Path<NotifierId>) -> Result<NoContent> {
    person.remove_notifier(id).await?;
    Ok(NoContent)
}

/// Queue a test notification
#[utoipa::path(post, path = "/me/notifiers/{id}/test", params(("id" = NotifierId, Path)), responses((status = 201, body = OutboxItem)))]
async fn test_notifier(Auth(person): Auth<AsPerson>, Path(id): Path<NotifierId>) -> Result<Created<OutboxItem>> {
    Ok(Created(person.test_notifier(id).await?))
}

/// The key with which a browser subscribes to Web Push
#[utoipa::path(get, path = "/push-key", responses((status = 200, body = PushKey)))]
async fn push_key(Auth(person): Auth<AsPerson>) -> Json<PushKey> {
    Json(person.push_key())
}
