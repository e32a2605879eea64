//! `/mcp`: Streamable HTTP without sessions, so that any node can answer any request.

use super::server::{self, Backend, Server};
use crate::http::{Auth, Refusal, log_cause, read_json_body};
use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::routing::any;
use rmcp::model::CallToolResult;
use rmcp::service::{RequestContext, RoleServer};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use std::sync::Arc;
use synapse_core::json::{self, Object};
use synapse_core::{Code, Error};
use synapse_engine::{AsMind, Hub};
use url::Url;

const LOCAL_PAGES: [&str; 3] = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"];

pub fn router(hub: &Arc<Hub>, public_url: Option<&Url>) -> Router {
    let own_page = public_url
        .and_then(|url| Some(format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port_or_known_default()?)));
    // Any `Host` will do, as on the hub's other routes: a rebound name brings no key with it.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_allowed_origins(LOCAL_PAGES.map(String::from).into_iter().chain(own_page))
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(hub.limits().body_bytes());
    let json_depth = hub.limits().json_depth;
    let service = StreamableHttpService::new(
        move || Ok(Server(InProcess { json_depth })),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let serve = move |State(hub): State<Arc<Hub>>, Auth(mind): Auth<AsMind>, request: Request| async move {
        let (mut parts, body) = request.into_parts();
        parts.extensions.insert(Arc::new(mind));
        let body = read_json_body(body, hub.limits()).await?;
        // The depth is left to each tool, whose refusal a model gets to read.
        json::admit(&String::from_utf8_lossy(&body), usize::MAX)?;
        Ok::<_, Refusal>(service.handle(Request::from_parts(parts, Body::from(body))).await)
    };
    Router::new().route("/mcp", any(serve)).with_state(hub.clone())
}

struct InProcess {
    json_depth: usize,
}

impl Backend for InProcess {
    async fn call(
        &self,
        tool: &str,
        arguments: Object,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, String> {
        let mind = context.extensions.get::<Parts>().and_then(|request| request.extensions.get::<Arc<AsMind>>());
        let mind = mind.ok_or_else(|| advice(Error::bug("an MCP call came without its caller")))?;
        let arguments = json::write(&arguments);
        let arguments = json::admit(&arguments, self.json_depth).map_err(advice)?;
        (server::named(tool)?.call)(mind, &arguments).await.map(CallToolResult::success).map_err(advice)
    }
}

/// The refusal, and what a model can do about it.
fn advice(error: Error) -> String {
    log_cause(&error);
    let next = match error.code {
        Code::UnknownTarget => "Call `who` for the names, or leave out target to reach the people.",
        Code::NotFound => "Check the id with `history` or `tasks`.",
        Code::LeaseLive | Code::ScopeConflict => "Leave that work alone: pick another task, or `send` to its holder.",
        Code::Conflict => "Look at how things stand, with `tasks` or `history`, before you try again.",
        Code::TooLarge => "Send less at a time.",
        Code::Unauthenticated => "Tell your user that this agent needs a new Mind Key.",
        Code::Forbidden => "Ask a person to do it.",
        Code::Unavailable | Code::Internal => "Go on with your work, and try again later.",
        _ => "Correct the arguments, and call again.",
    };
    format!("{}: {}. {next}", error.code.as_str(), error.detail)
}
