//! People, minds, their credentials, and the workspace's settings.

use super::extract::{Auth, Json, Path};
use super::respond::Created;
use super::{Result, Routes};
use axum::extract::{Extension, State};
use axum::response::NoContent;
use std::{net::IpAddr, sync::Arc};
use synapse_core::accounts::*;
use synapse_core::{MemberId, Settings, SettingsPatch, TokenId};
use synapse_engine::{AsOwner, AsPerson, Caller, Hub};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(register))
        .routes(routes!(login))
        .routes(routes!(me))
        .routes(routes!(change_password))
        .routes(routes!(invite, invitations))
        .routes(routes!(revoke_invitation))
        .routes(routes!(people))
        .routes(routes!(remove_person))
        .routes(routes!(create_mind, minds))
        .routes(routes!(renew_mind_key))
        .routes(routes!(remove_mind))
        .routes(routes!(create_bus_token, bus_tokens))
        .routes(routes!(revoke_bus_token))
        .routes(routes!(settings, change_settings))
}

/// Register, with the set-up code or an invitation
#[utoipa::path(
    post,
    path = "/register",
    security(()),
    request_body = NewAccount,
    responses((status = 201, body = LoginToken)),
)]
async fn register(
    State(hub): State<Arc<Hub>>,
    Extension(host): Extension<IpAddr>,
    Json(account): Json<NewAccount>,
) -> Result<Created<LoginToken>> {
    Ok(Created(hub.register(account, host).await?))
}

/// Log in
#[utoipa::path(post, path = "/login", security(()), request_body = Login, responses((status = 200, body = LoginToken)))]
async fn login(
    State(hub): State<Arc<Hub>>,
    Extension(host): Extension<IpAddr>,
    Json(login): Json<Login>,
) -> Result<Json<LoginToken>> {
    Ok(Json(hub.login(login, host).await?))
}

/// Who this credential belongs to
#[utoipa::path(get, path = "/me", responses((status = 200, body = Me)))]
async fn me(Auth(caller): Auth<Caller>) -> Json<Me> {
    Json(caller.me())
}

/// Change your password, which ends your other logins
#[utoipa::path(
    post,
    path = "/me/password",
    request_body = PasswordChange,
    responses((status = 200, body = LoginToken)),
)]
async fn change_password(
    Auth(person): Auth<AsPerson>,
    Extension(host): Extension<IpAddr>,
    Json(change): Json<PasswordChange>,
) -> Result<Json<LoginToken>> {
    Ok(Json(person.change_password(change, host).await?))
}

/// Invite a person; the code is good once, for 7 days
#[utoipa::path(post, path = "/invitations", responses((status = 201, body = IssuedInvitation)))]
async fn invite(Auth(owner): Auth<AsOwner>) -> Result<Created<IssuedInvitation>> {
    Ok(Created(owner.invite().await?))
}

/// List the open invitations
#[utoipa::path(get, path = "/invitations", responses((status = 200, body = Invitations)))]
async fn invitations(Auth(owner): Auth<AsOwner>) -> Result<Json<Invitations>> {
    Ok(Json(owner.invitations().await?))
}

/// Revoke an invitation
#[utoipa::path(delete, path = "/invitations/{id}", params(("id" = TokenId, Path)), responses((status = 204)))]
async fn revoke_invitation(Auth(owner): Auth<AsOwner>, Path(id): Path<TokenId>) -> Result<NoContent> {
    owner.revoke_invitation(id).await?;
    Ok(NoContent)
}

/// List the people
#[utoipa::path(get, path = "/people", responses((status = 200, body = People)))]
async fn people(Auth(person): Auth<AsPerson>) -> Json<People> {
    Json(person.people())
}

/// Remove a person, and show the credentials that they made
#[utoipa::path(
    delete,
    path = "/people/{name}",
    params(("name" = String, Path)),
    responses((status = 200, body = LeftBehind)),
)]
async fn remove_person(Auth(owner): Auth<AsOwner>, Path(name): Path<String>) -> Result<Json<LeftBehind>> {
    Ok(Json(owner.remove_person(name).await?))
}

/// Make a mind; its key is shown once
#[utoipa::path(post, path = "/minds", request_body = NewMind, responses((status = 201, body = IssuedMind)))]
async fn create_mind(Auth(person): Auth<AsPerson>, Json(mind): Json<NewMind>) -> Result<Created<IssuedMind>> {
    Ok(Created(person.create_mind(mind).await?))
}

/// List the minds
#[utoipa::path(get, path = "/minds", responses((status = 200, body = Minds)))]
async fn minds(Auth(person): Auth<AsPerson>) -> Json<Minds> {
    Json(person.minds())
}

/// Give a mind a new key, which revokes the old
#[utoipa::path(
    post,
    path = "/minds/{id}/key",
    params(("id" = MemberId, Path)),
    responses((status = 200, body = IssuedMind)),
)]
async fn renew_mind_key(Auth(person): Auth<AsPerson>, Path(id): Path<MemberId>) -> Result<Json<IssuedMind>> {
    Ok(Json(person.renew_mind_key(id).await?))
}

/// Remove a mind; its name stays reserved
#[utoipa::path(delete, path = "/minds/{id}", params(("id" = MemberId, Path)), responses((status = 204)))]
async fn remove_mind(Auth(person): Auth<AsPerson>, Path(id): Path<MemberId>) -> Result<NoContent> {
    person.remove_mind(id).await?;
    Ok(NoContent)
}

/// Make a token with which guests join the bus; it is shown once
#[utoipa::path(post, path = "/bus-tokens", responses((status = 201, body = IssuedBusToken)))]
async fn create_bus_token(Auth(person): Auth<AsPerson>) -> Result<Created<IssuedBusToken>> {
    Ok(Created(person.create_bus_token().await?))
}

/// List the bus tokens
#[utoipa::path(get, path = "/bus-tokens", responses((status = 200, body = BusTokens)))]
async fn bus_tokens(Auth(person): Auth<AsPerson>) -> Result<Json<BusTokens>> {
    Ok(Json(person.bus_tokens().await?))
}

/// Revoke a bus token, which closes its connections
#[utoipa::path(delete, path = "/bus-tokens/{id}", params(("id" = TokenId, Path)), responses((status = 204)))]
async fn revoke_bus_token(Auth(person): Auth<AsPerson>, Path(id): Path<TokenId>) -> Result<NoContent> {
    person.revoke_bus_token(id).await?;
    Ok(NoContent)
}

/// Read the workspace's settings
#[utoipa::path(get, path = "/settings", responses((status = 200, body = Settings)))]
async fn settings(Auth(person): Auth<AsPerson>) -> Json<Settings> {
    Json(person.settings())
}

/// Change some of the workspace's settings
#[utoipa::path(patch, path = "/settings", request_body = SettingsPatch, responses((status = 200, body = Settings)))]
async fn change_settings(Auth(person): Auth<AsPerson>, Json(patch): Json<SettingsPatch>) -> Result<Json<Settings>> {
    Ok(Json(person.change_settings(patch).await?))
}
