//! The Chat API, but for its files.

use super::extract::{Auth, Json, Path, Query, header_text};
use super::files::{self, DraftForm};
use super::respond::Created;
use super::{Result, Routes};
use axum::extract::{FromRequest, Request, State};
use axum::response::NoContent;
use std::sync::Arc;
use synapse_core::chat::*;
use synapse_core::{MessageId, Paging};
use synapse_engine::{AsMind, AsPerson, Caller, Hub, Submission};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(send))
        .routes(routes!(reply))
        .routes(routes!(poll))
        .routes(routes!(history))
        .routes(routes!(unread))
        .routes(routes!(backlog))
        .routes(routes!(read))
        .routes(routes!(status))
        .routes(routes!(threads))
        .routes(routes!(edit, delete))
        .routes(routes!(deliveries))
}

/// Send a message, as a person
#[utoipa::path(
    post,
    path = "/chat/send",
    request_body(content((Draft = "application/json"), (DraftForm = "multipart/form-data"))),
    params(("Idempotency-Key" = Option<String>, Header)),
    responses((status = 201, body = Message)),
)]
async fn send(State(hub): State<Arc<Hub>>, Auth(person): Auth<AsPerson>, request: Request) -> Result<Created<Message>> {
    Ok(Created(person.send(submission(&hub, &person, request).await?).await?))
}

/// Send a message, as a mind
///
/// It acknowledges its `reply_to_id`, or else what the most recent poll returned.
#[utoipa::path(
    post,
    path = "/chat/reply",
    request_body(content((Draft = "application/json"), (DraftForm = "multipart/form-data"))),
    params(("Idempotency-Key" = Option<String>, Header)),
    responses((status = 201, body = Message)),
)]
async fn reply(State(hub): State<Arc<Hub>>, Auth(mind): Auth<AsMind>, request: Request) -> Result<Created<Message>> {
    Ok(Created(mind.reply(submission(&hub, &mind, request).await?).await?))
}

/// Take the mind's unread messages, and mark them as handed over
#[utoipa::path(get, path = "/chat/poll", params(PollQuery), responses((status = 200, body = Polled)))]
async fn poll(Auth(mind): Auth<AsMind>, Query(query): Query<PollQuery>) -> Result<Json<Polled>> {
    Ok(Json(mind.poll(query).await?))
}

/// Read or search the log; it marks nothing
#[utoipa::path(get, path = "/chat/history", params(HistoryQuery), responses((status = 200, body = History)))]
async fn history(Auth(caller): Auth<Caller>, Query(query): Query<HistoryQuery>) -> Result<Json<History>> {
    Ok(Json(caller.history(query).await?))
}

/// Count unread messages
#[utoipa::path(get, path = "/chat/unread", params(UnreadQuery), responses((status = 200, body = Count)))]
async fn unread(Auth(caller): Auth<Caller>, Query(query): Query<UnreadQuery>) -> Result<Json<Count>> {
    Ok(Json(caller.unread(query.role).await?))
}

/// List the unread messages of a thread; it marks nothing
#[utoipa::path(get, path = "/chat/unread/messages", params(BacklogQuery), responses((status = 200, body = Backlog)))]
async fn backlog(Auth(caller): Auth<Caller>, Query(query): Query<BacklogQuery>) -> Result<Json<Backlog>> {
    Ok(Json(caller.backlog(query.thread_id).await?))
}

/// Acknowledge messages; with no body, all of them
#[utoipa::path(post, path = "/chat/read", request_body = ReadRequest, responses((status = 200, body = Marked)))]
async fn read(Auth(caller): Auth<Caller>, Json(request): Json<ReadRequest>) -> Result<Json<Marked>> {
    Ok(Json(caller.mark_read(request).await?))
}

/// The last messages, the unread counts, and which minds are around
#[utoipa::path(get, path = "/chat/status", responses((status = 200, body = ChatStatus)))]
async fn status(Auth(caller): Auth<Caller>) -> Result<Json<ChatStatus>> {
    Ok(Json(caller.status().await?))
}

/// List the threads, the most recently active first
#[utoipa::path(get, path = "/chat/threads", params(ThreadFilter, Paging), responses((status = 200, body = Threads)))]
async fn threads(
    Auth(caller): Auth<Caller>,
    Query(filter): Query<ThreadFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Threads>> {
    Ok(Json(caller.threads(filter.kind, paging).await?))
}

/// Edit your message, which makes it unread again
#[utoipa::path(
    patch,
    path = "/chat/messages/{id}",
    request_body = Edit,
    params(("id" = MessageId, Path)),
    responses((status = 200, body = Message)),
)]
async fn edit(Auth(caller): Auth<Caller>, Path(id): Path<MessageId>, Json(edit): Json<Edit>) -> Result<Json<Message>> {
    Ok(Json(caller.edit(id, edit).await?))
}

/// Delete your message, with its files and search terms
#[utoipa::path(delete, path = "/chat/messages/{id}", params(("id" = MessageId, Path)), responses((status = 204)))]
async fn delete(Auth(caller): Auth<Caller>, Path(id): Path<MessageId>) -> Result<NoContent> {
    caller.delete(id).await?;
    Ok(NoContent)
}

/// How far a message has come for each recipient
#[utoipa::path(
    get,
    path = "/chat/messages/{id}/deliveries",
    params(("id" = MessageId, Path)),
    responses((status = 200, body = Deliveries)),
)]
async fn deliveries(Auth(caller): Auth<Caller>, Path(id): Path<MessageId>) -> Result<Json<Deliveries>> {
    Ok(Json(caller.deliveries(id).await?))
}

async fn submission(hub: &Arc<Hub>, caller: &Caller, request: Request) -> Result<Submission> {
    let idempotency_key = header_text(request.headers(), "idempotency-key");
    let (draft, uploads) = match files::is_form(request.headers()) {
        true => Box::pin(files::read_form(hub, caller, request)).await?,
        false => (Json::from_request(request, hub).await?.0, Vec::new()),
    };
    Ok(Submission { draft, uploads, idempotency_key })
}
