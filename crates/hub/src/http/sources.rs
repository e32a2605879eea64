//! Sources and their events.

use super::extract::{Auth, Json, Path, Query};
use super::respond::Created;
use super::{Result, Routes};
use axum::response::NoContent;
use synapse_core::EventId;
use synapse_core::reaction::*;
use synapse_engine::{AsPerson, Caller};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_source, sources))
        .routes(routes!(change_source, remove_source))
        .routes(routes!(test_source))
        .routes(routes!(events))
        .routes(routes!(event, delete_event))
        .routes(routes!(retry_event))
        .routes(routes!(approve_event))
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
#[utoipa::path(
    patch,
    path = "/sources/{name}",
    request_body = SourcePatch,
    params(("name" = String, Path)),
    responses((status = 200, body = SourceInfo)),
)]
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

/// Ask the service about a source's token, and store a test event
#[utoipa::path(
    post,
    path = "/sources/{name}/test",
    params(("name" = String, Path)),
    responses((status = 200, body = Trial)),
)]
async fn test_source(Auth(person): Auth<AsPerson>, Path(name): Path<String>) -> Result<Json<Trial>> {
    Ok(Json(person.test_source(name).await?))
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
#[utoipa::path(
    post,
    path = "/events/{id}/retry",
    params(("id" = EventId, Path)),
    responses((status = 200, body = Event)),
)]
async fn retry_event(Auth(person): Auth<AsPerson>, Path(id): Path<EventId>) -> Result<Json<Event>> {
    Ok(Json(person.retry_event(id).await?))
}

/// Allow the sender of a held event, and dispatch all that they sent
#[utoipa::path(
    post,
    path = "/events/{id}/approve",
    params(("id" = EventId, Path)),
    responses((status = 200, body = Event)),
)]
async fn approve_event(Auth(person): Auth<AsPerson>, Path(id): Path<EventId>) -> Result<Json<Event>> {
    Ok(Json(person.approve_event(id).await?))
}

/// Delete an event that is held, ignored or failed
#[utoipa::path(delete, path = "/events/{id}", params(("id" = EventId, Path)), responses((status = 204)))]
async fn delete_event(Auth(person): Auth<AsPerson>, Path(id): Path<EventId>) -> Result<NoContent> {
    person.delete_event(id).await?;
    Ok(NoContent)
}
