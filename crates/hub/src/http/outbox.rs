//! What goes to the outside.

use super::extract::{Auth, Json, Path, Query};
use super::respond::Created;
use super::{Result, Routes};
use axum::response::NoContent;
use synapse_core::outbox::*;
use synapse_core::{OutboxId, WebhookId};
use synapse_engine::AsPerson;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(outbox))
        .routes(routes!(outbox_item))
        .routes(routes!(retry_outbox_item))
        .routes(routes!(webhooks, create_webhook))
        .routes(routes!(remove_webhook))
}

/// List what goes to the outside, newest first
#[utoipa::path(get, path = "/outbox", params(OutboxQuery), responses((status = 200, body = Outbox)))]
async fn outbox(Auth(person): Auth<AsPerson>, Query(query): Query<OutboxQuery>) -> Result<Json<Outbox>> {
    Ok(Json(person.outbox(query).await?))
}

/// Read an item of the outbox
#[utoipa::path(
    get,
    path = "/outbox/{id}",
    params(("id" = OutboxId, Path)),
    responses((status = 200, body = OutboxItem)),
)]
async fn outbox_item(Auth(person): Auth<AsPerson>, Path(id): Path<OutboxId>) -> Result<Json<OutboxItem>> {
    Ok(Json(person.outbox_item(id).await?))
}

/// Try a failed or waiting item again, now
#[utoipa::path(
    post,
    path = "/outbox/{id}/retry",
    params(("id" = OutboxId, Path)),
    responses((status = 200, body = OutboxItem)),
)]
async fn retry_outbox_item(Auth(person): Auth<AsPerson>, Path(id): Path<OutboxId>) -> Result<Json<OutboxItem>> {
    Ok(Json(person.retry_outbox_item(id).await?))
}

/// List the outgoing webhooks
#[utoipa::path(get, path = "/webhooks", responses((status = 200, body = Webhooks)))]
async fn webhooks(Auth(person): Auth<AsPerson>) -> Json<Webhooks> {
    Json(person.webhooks())
}

/// Subscribe a URL to messages, task changes and failures
#[utoipa::path(post, path = "/webhooks", request_body = NewWebhook, responses((status = 201, body = IssuedWebhook)))]
async fn create_webhook(Auth(person): Auth<AsPerson>, Json(new): Json<NewWebhook>) -> Result<Created<IssuedWebhook>> {
    Ok(Created(person.create_webhook(new).await?))
}

/// Delete an outgoing webhook
#[utoipa::path(delete, path = "/webhooks/{id}", params(("id" = WebhookId, Path)), responses((status = 204)))]
async fn remove_webhook(Auth(person): Auth<AsPerson>, Path(id): Path<WebhookId>) -> Result<NoContent> {
    person.remove_webhook(id).await?;
    Ok(NoContent)
}
