//! Sources and their events.

use super::extract::{Auth, Json, Path, Query, bearer, header_text, read_body};
use super::respond::Created;
use super::{Result, Routes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::NoContent;
use std::sync::Arc;
use synapse_core::reaction::*;
use synapse_core::{Error, EventId, WorkspaceId};
use synapse_engine::{AsPerson, Caller, Hub, Webhook};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(hook))
        .routes(routes!(create_source, sources))
        .routes(routes!(change_source, remove_source))
        .routes(routes!(events))
        .routes(routes!(event))
        .routes(routes!(retry_event))
}

/// Deliver a webhook; it is on disk when this answers
#[utoipa::path(post, path = "/hooks/{workspace}/{source}", request_body(content = String, content_type = "*/*"), params(("workspace" = WorkspaceId, Path), ("source" = String, Path)), responses((status = 202, body = Accepted)))]
async fn hook(
    State(hub): State<Arc<Hub>>,
    Path((workspace, source)): Path<(WorkspaceId, String)>,
    request: Request,
) -> Result<(StatusCode, Json<Accepted>)> {
    let ((parts, body), most) = (request.into_parts(), hub.limits().webhook_bytes);
    let too_large = || Error::over_limit("the body", "webhook_bytes", format_args!("{most} bytes"));
    let webhook = Webhook {
        bearer: bearer(&parts.headers).map(Into::into),
        content_type: header_text(&parts.headers, "content-type").unwrap_or_default(),
        idempotency_key: header_text(&parts.headers, "idempotency-key"),
        body: read_body(body, most, too_large).await?,
    };
    Ok((StatusCode::ACCEPTED, Json(hub.accept_webhook(workspace, &source, webhook).await?)))
}

/// Add a source; its secret is shown once
#[utoipa::path(post, path = "/sources", request_body = NewSource, responses((status = 201, body = IssuedSource)))]
async fn create_source(Auth(person): Auth<AsPerson>, Json(source): Json<NewSource>) -> Result<Created<IssuedSource>> {
    Ok(Created(person.create_source(source).await?))
}

/// List the sources
#[utoipa::path(get, path = "/sources", responses((status = 200, body = Sources)))]
async fn sources(Auth(person): Auth<AsPerson>) -> Json<Sources> {
    Json(person.sources())
}

/// Change a source
#[utoipa::path(patch, path = "/sources/{name}", request_body = SourcePatch, params(("name" = String, Path)), responses((status = 200, body = SourceInfo)))]
async fn change_source(
    Auth(person): Auth<AsPerson>,
    Path(name): Path<String>,
    Json(patch): Json<SourcePatch>,
) -> Result<Json<SourceInfo>> {
    Ok(Json(person.change_source(name, patch).await?))
}

/// Delete a source; its events and sessions stay
#[utoipa::path(delete, path = "/sources/{name}", params(("name" = String, Path)), responses((status = 204)))]
async fn remove_source(Auth(person): Auth<AsPerson>, Path(name): Path<String>) -> Result<NoContent> {
    person.remove_source(name).await?;
    Ok(NoContent)
}

/// List the events, newest first
#[utoipa::path(get, path = "/events", params(EventQuery), responses((status = 200, body = Events)))]
async fn events(Auth(person): Auth<AsPerson>, Query(query): Query<EventQuery>) -> Result<Json<Events>> {
    Ok(Json(person.events(query).await?))
}

/// Read an event, as a person or as the mind that answers it
#[utoipa::path(get, path = "/events/{id}", params(("id" = EventId, Path)), responses((status = 200, body = Event)))]
async fn event(Auth(caller): Auth<Caller>, Path(id): Path<EventId>) -> Result<Json<Event>> {
    Ok(Json(caller.event(id).await?))
}

/// Dispatch a failed event again
#[utoipa::path(post, path = "/events/{id}/retry", params(("id" = EventId, Path)), responses((status = 200, body = Event)))]
async fn retry_event(Auth(person): Auth<AsPerson>, Path(id): Path<EventId>) -> Result<Json<Event>> {
    Ok(Json(person.retry_event(id).await?))
}
