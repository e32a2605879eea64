//! Steering agents: their questions, their seats, and pausing them.

use super::extract::{Auth, Json, Path, Query, header_text};
use super::respond::Created;
use super::{Result, Routes};
use axum::http::HeaderMap;
use axum::response::NoContent;
use synapse_core::accounts::{SeatDetails, SeatInfo};
use synapse_core::chat::{Ask, Message, QuestionState, Questions, WaitQuery};
use synapse_core::{MessageId, Paging};
use synapse_engine::{AsMind, AsPerson, Caller};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(ask))
        .routes(routes!(question, withdraw_question))
        .routes(routes!(questions))
        .routes(routes!(take_seat, leave_seat))
        .routes(routes!(pause))
        .routes(routes!(resume))
}

/// Ask the people a question
#[utoipa::path(
    post,
    path = "/chat/ask",
    request_body = Ask,
    params(("Idempotency-Key" = Option<String>, Header)),
    responses((status = 201, body = Message)),
)]
async fn ask(Auth(mind): Auth<AsMind>, headers: HeaderMap, Json(ask): Json<Ask>) -> Result<Created<Message>> {
    Ok(Created(mind.ask(ask, header_text(&headers, "idempotency-key")).await?))
}

/// Read a question's status and answer, or wait for them
#[utoipa::path(
    get,
    path = "/chat/ask/{id}",
    params(("id" = MessageId, Path), WaitQuery),
    responses((status = 200, body = QuestionState)),
)]
async fn question(
    Auth(caller): Auth<Caller>,
    Path(id): Path<MessageId>,
    Query(query): Query<WaitQuery>,
) -> Result<Json<QuestionState>> {
    Ok(Json(caller.question(id, query).await?))
}

/// Withdraw your question
#[utoipa::path(delete, path = "/chat/ask/{id}", params(("id" = MessageId, Path)), responses((status = 204)))]
async fn withdraw_question(Auth(mind): Auth<AsMind>, Path(id): Path<MessageId>) -> Result<NoContent> {
    mind.withdraw_question(id).await?;
    Ok(NoContent)
}

/// List the open questions of all agents
#[utoipa::path(get, path = "/chat/questions", params(Paging), responses((status = 200, body = Questions)))]
async fn questions(Auth(person): Auth<AsPerson>, Query(paging): Query<Paging>) -> Result<Json<Questions>> {
    Ok(Json(person.questions(paging).await?))
}

/// Open or update a window's seat
///
/// Requests with the header `Synapse-Seat: {window}` are then that seat's.
#[utoipa::path(
    put,
    path = "/seats/{window}",
    request_body = SeatDetails,
    params(("window" = String, Path)),
    responses((status = 200, body = SeatInfo)),
)]
async fn take_seat(
    Auth(mind): Auth<AsMind>,
    Path(window): Path<String>,
    Json(details): Json<SeatDetails>,
) -> Result<Json<SeatInfo>> {
    Ok(Json(mind.take_seat(window, details).await?))
}

/// Close a window's seat; its unread mail goes to its mind
#[utoipa::path(delete, path = "/seats/{window}", params(("window" = String, Path)), responses((status = 204)))]
async fn leave_seat(Auth(mind): Auth<AsMind>, Path(window): Path<String>) -> Result<NoContent> {
    mind.leave_seat(window).await?;
    Ok(NoContent)
}

/// Hold an agent's deliveries
#[utoipa::path(post, path = "/agents/{name}/pause", params(("name" = String, Path)), responses((status = 204)))]
async fn pause(Auth(person): Auth<AsPerson>, Path(name): Path<String>) -> Result<NoContent> {
    person.pause(name).await?;
    Ok(NoContent)
}

/// Let an agent have what was held, and what follows
#[utoipa::path(post, path = "/agents/{name}/resume", params(("name" = String, Path)), responses((status = 204)))]
async fn resume(Auth(person): Auth<AsPerson>, Path(name): Path<String>) -> Result<NoContent> {
    person.resume(name).await?;
    Ok(NoContent)
}
