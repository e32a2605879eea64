//! What the hub says about itself, to anyone.

use super::extract::Json;
use super::{Result, Routes};
use axum::extract::State;
use serde::Serialize;
use std::sync::{Arc, LazyLock};
use synapse_engine::Hub;
use utoipa::{ToSchema, openapi::OpenApi};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(openapi)).routes(routes!(guide))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    version: &'static str,
}

/// Whether the hub and its database answer
#[utoipa::path(get, path = "/health", security(()), responses((status = 200, body = Health)))]
async fn health(State(hub): State<Arc<Hub>>) -> Result<Json<Health>> {
    hub.check_health().await?;
    Ok(Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") }))
}

/// This document
#[utoipa::path(get, path = "/openapi.json", security(()), responses((status = 200, body = Object)))]
async fn openapi() -> Json<&'static OpenApi> {
    static DOCUMENT: LazyLock<OpenApi> = LazyLock::new(super::openapi);
    Json(&DOCUMENT)
}

/// A guide for an agent that has only curl and a key
#[utoipa::path(get, path = "/llms.txt", security(()), responses((status = 200, body = str)))]
async fn guide() -> &'static str {
    include_str!("llms.txt")
}
