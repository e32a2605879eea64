//! The board, claims and their log.

use super::extract::{Auth, Json, Path, Query};
use super::respond::Created;
use super::{Result, Routes};
use synapse_core::Paging;
use synapse_core::work::*;
use synapse_engine::{AsPerson, Caller};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(tasks, declare_task))
        .routes(routes!(task, amend_task))
        .routes(routes!(claim, update_claim))
        .routes(routes!(checkpoint))
        .routes(routes!(hand_off))
        .routes(routes!(release))
        .routes(routes!(add_note))
        .routes(routes!(claims))
        .routes(routes!(log))
}

/// List the board's tasks
#[utoipa::path(get, path = "/tasks", params(TaskQuery), responses((status = 200, body = Tasks)))]
async fn tasks(Auth(caller): Auth<Caller>, Query(query): Query<TaskQuery>) -> Result<Json<Tasks>> {
    Ok(Json(caller.tasks(query).await?))
}

/// Put a task on the board, or declare it anew
#[utoipa::path(post, path = "/tasks", request_body = Keyed<NewTask>, responses((status = 201, body = Task)))]
async fn declare_task(Auth(caller): Auth<Caller>, Json(new): Json<Keyed<NewTask>>) -> Result<Created<Answer>> {
    let task_id = new.request.task_id.clone();
    Ok(Created(caller.work_on(task_id, new.map(|new| Operation::Declare(new.declaration))).await?.into()))
}

/// Read a task, with its claim, notes and release receipts
#[utoipa::path(
    get,
    path = "/tasks/{task_id}",
    params(("task_id" = String, Path)),
    responses((status = 200, body = TaskDetail)),
)]
async fn task(Auth(caller): Auth<Caller>, Path(task_id): Path<String>) -> Result<Json<TaskDetail>> {
    Ok(Json(caller.task(&task_id).await?))
}

/// Change some fields of a task
#[utoipa::path(
    patch,
    path = "/tasks/{task_id}",
    request_body = Keyed<TaskPatch>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = Task)),
)]
async fn amend_task(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<TaskPatch>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Amend)).await?.into()))
}

/// Claim a task and its paths, or renew your claim
#[utoipa::path(
    post,
    path = "/tasks/{task_id}/claim",
    request_body = Keyed<ClaimRequest>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = Claim)),
)]
async fn claim(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<ClaimRequest>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Claim)).await?.into()))
}

/// Change the status, note or `data_ref` of your claim
#[utoipa::path(
    patch,
    path = "/tasks/{task_id}/claim",
    request_body = Keyed<ClaimUpdate>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = Claim)),
)]
async fn update_claim(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<ClaimUpdate>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Update)).await?.into()))
}

/// Save where the work stands, for whoever takes it over
#[utoipa::path(
    post,
    path = "/tasks/{task_id}/checkpoint",
    request_body = Keyed<Checkpoint>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = Claim)),
)]
async fn checkpoint(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<Checkpoint>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Checkpoint)).await?.into()))
}

/// Pass your claim to someone who is online
#[utoipa::path(
    post,
    path = "/tasks/{task_id}/handoff",
    request_body = Keyed<Handoff>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = HandedOff)),
)]
async fn hand_off(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<Handoff>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Handoff)).await?.into()))
}

/// Give up your claim, with a receipt of what came of it
#[utoipa::path(
    post,
    path = "/tasks/{task_id}/release",
    request_body = Keyed<Release>,
    params(("task_id" = String, Path)),
    responses((status = 200, body = Released)),
)]
async fn release(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<Release>>,
) -> Result<Json<Answer>> {
    Ok(Json(caller.work_on(task_id, body.map(Operation::Release)).await?.into()))
}

/// Write a note on a task
#[utoipa::path(
    post,
    path = "/tasks/{task_id}/notes",
    request_body = Keyed<NewNote>,
    params(("task_id" = String, Path)),
    responses((status = 201, body = Note)),
)]
async fn add_note(
    Auth(caller): Auth<Caller>,
    Path(task_id): Path<String>,
    Json(body): Json<Keyed<NewNote>>,
) -> Result<Created<Answer>> {
    Ok(Created(caller.work_on(task_id, body.map(Operation::Note)).await?.into()))
}

/// List the live claims
#[utoipa::path(get, path = "/claims", params(Paging), responses((status = 200, body = Claims)))]
async fn claims(Auth(caller): Auth<Caller>, Query(paging): Query<Paging>) -> Result<Json<Claims>> {
    Ok(Json(caller.claims(paging).await?))
}

/// Read or follow every change to tasks and claims
#[utoipa::path(get, path = "/log", params(LogQuery), responses((status = 200, body = Log)))]
async fn log(Auth(person): Auth<AsPerson>, Query(query): Query<LogQuery>) -> Result<Json<Log>> {
    Ok(Json(person.log(query).await?))
}
