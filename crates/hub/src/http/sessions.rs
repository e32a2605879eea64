//! Sessions and their runs.

use super::extract::{Auth, Json, Path, Query};
use super::respond::Created;
use super::{Result, Routes};
use axum::response::NoContent;
use synapse_core::reaction::*;
use synapse_core::{Paging, ThreadId};
use synapse_engine::AsPerson;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sessions, start_session))
        .routes(routes!(session, delete_session))
        .routes(routes!(runs))
        .routes(routes!(stop_session))
        .routes(routes!(retry_session))
        .routes(routes!(usage))
}

/// List the sessions, newest first
#[utoipa::path(get, path = "/sessions", params(SessionQuery), responses((status = 200, body = Sessions)))]
async fn sessions(Auth(person): Auth<AsPerson>, Query(query): Query<SessionQuery>) -> Result<Json<Sessions>> {
    Ok(Json(person.sessions(query).await?))
}

/// Start a conversation with a profile
#[utoipa::path(post, path = "/sessions", request_body = NewSession, responses((status = 201, body = Session)))]
async fn start_session(Auth(person): Auth<AsPerson>, Json(new): Json<NewSession>) -> Result<Created<Session>> {
    Ok(Created(person.start_session(new).await?))
}

/// Read a session
#[utoipa::path(
    get,
    path = "/sessions/{id}",
    params(("id" = ThreadId, Path)),
    responses((status = 200, body = Session)),
)]
async fn session(Auth(person): Auth<AsPerson>, Path(id): Path<ThreadId>) -> Result<Json<Session>> {
    Ok(Json(person.session(id).await?))
}

/// Stop a session, and delete it with its messages, events and runs
#[utoipa::path(delete, path = "/sessions/{id}", params(("id" = ThreadId, Path)), responses((status = 204)))]
async fn delete_session(Auth(person): Auth<AsPerson>, Path(id): Path<ThreadId>) -> Result<NoContent> {
    person.delete_session(id).await?;
    Ok(NoContent)
}

/// List a session's runs, newest first
#[utoipa::path(
    get,
    path = "/sessions/{id}/runs",
    params(("id" = ThreadId, Path), Paging),
    responses((status = 200, body = Runs)),
)]
async fn runs(
    Auth(person): Auth<AsPerson>,
    Path(id): Path<ThreadId>,
    Query(paging): Query<Paging>,
) -> Result<Json<Runs>> {
    Ok(Json(person.runs(id, paging).await?))
}

/// End a session's run, and drop the runs and recalls that wait
#[utoipa::path(
    post,
    path = "/sessions/{id}/stop",
    params(("id" = ThreadId, Path)),
    responses((status = 200, body = Session)),
)]
async fn stop_session(Auth(person): Auth<AsPerson>, Path(id): Path<ThreadId>) -> Result<Json<Session>> {
    Ok(Json(person.stop_session(id).await?))
}

/// Run a failed or stopped run again
#[utoipa::path(
    post,
    path = "/sessions/{id}/retry",
    params(("id" = ThreadId, Path)),
    responses((status = 200, body = Session)),
)]
async fn retry_session(Auth(person): Auth<AsPerson>, Path(id): Path<ThreadId>) -> Result<Json<Session>> {
    Ok(Json(person.retry_session(id).await?))
}

/// Events and token use, by day
#[utoipa::path(get, path = "/usage", params(UsageQuery), responses((status = 200, body = Usage)))]
async fn usage(Auth(person): Auth<AsPerson>, Query(query): Query<UsageQuery>) -> Result<Json<Usage>> {
    Ok(Json(person.usage(query).await?))
}
