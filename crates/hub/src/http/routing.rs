//! Who answers events, and how: profiles and the two documents.

use super::extract::{Auth, Json, Path, Query};
use super::{Result, Routes};
use axum::response::NoContent;
use synapse_core::Paging;
use synapse_core::reaction::*;
use synapse_engine::AsPerson;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(profiles))
        .routes(routes!(save_profile, remove_profile))
        .routes(routes!(instructions, save_instructions))
        .routes(routes!(versions))
        .routes(routes!(restore_version))
        .routes(routes!(preview_routing))
}

/// List the profiles that are models, and what they may use
#[utoipa::path(get, path = "/profiles", responses((status = 200, body = Profiles)))]
async fn profiles(Auth(person): Auth<AsPerson>) -> Json<Profiles> {
    Json(person.profiles())
}

/// Make or replace a profile
#[utoipa::path(
    put,
    path = "/profiles/{name}",
    request_body = NewProfile,
    params(("name" = String, Path)),
    responses((status = 200, body = Profile)),
)]
async fn save_profile(
    Auth(person): Auth<AsPerson>,
    Path(name): Path<String>,
    Json(new): Json<NewProfile>,
) -> Result<Json<Profile>> {
    Ok(Json(person.save_profile(&name, new).await?))
}

/// Delete a profile; its sessions stay
#[utoipa::path(delete, path = "/profiles/{name}", params(("name" = String, Path)), responses((status = 204)))]
async fn remove_profile(Auth(person): Auth<AsPerson>, Path(name): Path<String>) -> Result<NoContent> {
    person.remove_profile(name).await?;
    Ok(NoContent)
}

/// Read the reaction or the routing document
#[utoipa::path(
    get,
    path = "/instructions/{doc}",
    params(("doc" = Document, Path)),
    responses((status = 200, body = Instructions)),
)]
async fn instructions(Auth(person): Auth<AsPerson>, Path(doc): Path<Document>) -> Json<Instructions> {
    Json(person.instructions(doc))
}

/// Save a new version of a document
#[utoipa::path(
    put,
    path = "/instructions/{doc}",
    request_body = NewInstructions,
    params(("doc" = Document, Path)),
    responses((status = 200, body = Instructions)),
)]
async fn save_instructions(
    Auth(person): Auth<AsPerson>,
    Path(doc): Path<Document>,
    Json(new): Json<NewInstructions>,
) -> Result<Json<Instructions>> {
    Ok(Json(person.save_instructions(doc, new).await?))
}

/// List a document's versions, newest first
#[utoipa::path(
    get,
    path = "/instructions/{doc}/versions",
    params(("doc" = Document, Path), Paging),
    responses((status = 200, body = Versions)),
)]
async fn versions(
    Auth(person): Auth<AsPerson>,
    Path(doc): Path<Document>,
    Query(paging): Query<Paging>,
) -> Result<Json<Versions>> {
    Ok(Json(person.versions(doc, paging).await?))
}

/// Save an earlier version as a new one
#[utoipa::path(
    post,
    path = "/instructions/{doc}/versions/{version}/restore",
    params(("doc" = Document, Path), ("version" = u32, Path)),
    responses((status = 200, body = Instructions)),
)]
async fn restore_version(
    Auth(person): Auth<AsPerson>,
    Path((doc, version)): Path<(Document, u32)>,
) -> Result<Json<Instructions>> {
    Ok(Json(person.restore_version(doc, version).await?))
}

/// Try the routing on a payload; it changes nothing
#[utoipa::path(
    post,
    path = "/routing/preview",
    request_body = PreviewRequest,
    responses((status = 200, body = Preview)),
)]
async fn preview_routing(Auth(person): Auth<AsPerson>, Json(request): Json<PreviewRequest>) -> Result<Json<Preview>> {
    Ok(Json(person.preview_routing(request).await?))
}
