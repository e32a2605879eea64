//! Where webhooks arrive. Each source has its own check, so these take no caller.

use super::extract::{Json, Path, read_body};
use super::{Result, Routes};
use axum::extract::{Request, State};
use axum::http::{StatusCode, request::Parts};
use axum::response::{IntoResponse, Response};
use std::sync::Arc;
use synapse_core::reaction::{Accepted, AcceptedBatch};
use synapse_core::sources::Delivery;
use synapse_core::{Error, WorkspaceId};
use synapse_engine::{Hub, Receipt};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(hook, consent))
}

/// Deliver a webhook; it is on disk when this answers
#[utoipa::path(
    post,
    path = "/hooks/{workspace}/{source}",
    request_body(content = String, content_type = "*/*"),
    params(("workspace" = WorkspaceId, Path), ("source" = String, Path)),
    responses((status = 202, body = Accepted)),
)]
async fn hook(
    State(hub): State<Arc<Hub>>,
    Path((workspace, source)): Path<(WorkspaceId, String)>,
    request: Request,
) -> Result<Response> {
    let ((parts, body), most) = (request.into_parts(), hub.limits().webhook_bytes);
    let too_large = || Error::over_limit("the body", "webhook_bytes", format_args!("{most} bytes"));
    let delivery = Delivery { body: read_body(body, most, too_large).await?.into(), ..without_body(&parts) };
    Ok(match hub.accept_webhook(workspace, source, delivery).await? {
        Receipt::Handshake(answer) => Json(answer).into_response(),
        Receipt::One(accepted) => (StatusCode::ACCEPTED, Json(accepted)).into_response(),
        Receipt::Batch(events) => {
            (StatusCode::ACCEPTED, Json(AcceptedBatch { first: events.first().copied(), events })).into_response()
        }
    })
}

/// Ask for consent to deliver, as a sender of CloudEvents does
#[utoipa::path(
    options,
    path = "/hooks/{workspace}/{source}",
    params(("workspace" = WorkspaceId, Path), ("source" = String, Path)),
    responses((status = 200)),
)]
async fn consent(
    State(hub): State<Arc<Hub>>,
    Path((workspace, source)): Path<(WorkspaceId, String)>,
    parts: Parts,
) -> Result<Response> {
    hub.consent_to_webhooks(workspace, &source, &without_body(&parts)).await?;
    let origin = parts.headers.get("webhook-request-origin").map(|origin| [("webhook-allowed-origin", origin.clone())]);
    Ok((origin, [("webhook-allowed-rate", "*"), ("allow", "POST")]).into_response())
}

fn without_body(parts: &Parts) -> Delivery {
    let headers = parts.headers.iter();
    Delivery {
        headers: headers
            .map(|(name, value)| (name.as_str().into(), String::from_utf8_lossy(value.as_bytes()).into()))
            .collect(),
        query: parts.uri.query().unwrap_or_default().into(),
        body: Vec::new(),
    }
}
