//! What the hub says about itself, to anyone.

use super::extract::Json;
use super::{Result, Routes};
use axum::extract::State;
use serde::Serialize;
use std::sync::{Arc, LazyLock};
use synapse_core::Error;
use synapse_engine::Hub;
use utoipa::{ToSchema, openapi::OpenApi};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(ready)).routes(routes!(openapi)).routes(routes!(guide))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// `ok`; or `degraded`, for a node without NATS, which still delivers all that is stored.
    status: &'static str,
    version: &'static str,
}

impl From<synapse_engine::Health> for Health {
    fn from(health: synapse_engine::Health) -> Self {
        Self { status: if health.nats == Some(false) { "degraded" } else { "ok" }, version: env!("CARGO_PKG_VERSION") }
    }
}

/// Whether the hub and its database answer
#[utoipa::path(get, path = "/health", security(()), responses((status = 200, body = Health)))]
async fn health(State(hub): State<Arc<Hub>>) -> Result<Json<Health>> {
    Ok(Json(hub.health().await?.into()))
}

/// Whether a load balancer should send requests here
#[utoipa::path(get, path = "/ready", security(()), responses((status = 200, body = Health)))]
async fn ready(State(hub): State<Arc<Hub>>) -> Result<Json<Health>> {
    let health = hub.health().await?;
    if !health.is_ready {
        return Err(Error::unavailable("this node is stopping, or has lost its place in the cluster").into());
    }
    Ok(Json(health.into()))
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
