//! The A2A door: each mind and profile is an agent under `/a2a/{name}`, over JSON-RPC. A task is an errand.

mod card;
mod events;
mod rpc;
mod wire;

use crate::http::{Auth, Json, Path, Refusal, header_text, read_json_body};
use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use std::sync::Arc;
use synapse_engine::{Caller, Hub};
use url::Url;

const CARD: &str = "/.well-known/agent-card.json";

/// A name may have slashes in it, so one route takes all that follows.
pub fn router(hub: &Arc<Hub>, public_url: Option<&Url>) -> Router {
    let public_url = public_url.map(|url| url.as_str().trim_end_matches('/').to_owned());
    let handlers = get(show_card).post(call).layer(Extension(PublicUrl(public_url)));
    Router::new().route("/a2a/{*name}", handlers).with_state(hub.clone())
}

#[derive(Clone)]
struct PublicUrl(Option<String>);

impl PublicUrl {
    /// Where this client reaches the hub.
    fn for_request(self, headers: &HeaderMap) -> String {
        self.0.unwrap_or_else(|| format!("http://{}", header_text(headers, "host").unwrap_or_default()))
    }
}

async fn show_card(
    Auth(caller): Auth<Caller>,
    Path(path): Path<String>,
    Extension(url): Extension<PublicUrl>,
    headers: HeaderMap,
) -> Result<Json<a2a::AgentCard>, Refusal> {
    let agent = caller.contact(path.strip_suffix(CARD).unwrap_or(&path).trim_end_matches('/'))?;
    Ok(Json(card::of(agent, &url.for_request(&headers))))
}

async fn call(
    State(hub): State<Arc<Hub>>,
    Auth(caller): Auth<Caller>,
    Path(name): Path<String>,
    Extension(url): Extension<PublicUrl>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let limits = hub.limits();
    let body = read_json_body(body, limits).await?;
    let endpoint = rpc::Endpoint {
        caller,
        agent: name.trim_end_matches('/').into(),
        hub_url: url.for_request(&headers),
        version: header_text(&headers, a2a::SVC_PARAM_VERSION),
    };
    Ok(endpoint.answer(&body, limits.json_depth).await)
}
