//! The HTTP door. A handler decodes, calls one method of the engine, and encodes.

mod accounts;
mod agents;
mod chat;
mod cluster;
mod extract;
mod files;
mod meta;
pub mod metrics;
mod outbox;
mod respond;
mod routing;
mod sessions;
mod sources;
mod tasks;
mod web;

pub use extract::{Auth, Json, Path, header_text, read_body};
pub use respond::{Refusal, log_cause};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use std::sync::Arc;
use synapse_core::{Error, Limit, Problem};
use synapse_engine::Hub;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;

type Routes = OpenApiRouter<Arc<Hub>>;
type Result<T> = std::result::Result<T, Refusal>;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Synapse", description = "A hub between people, LLM agents and outside events."),
    components(schemas(Limit, synapse_core::reaction::RunStatus, synapse_core::work::TaskStatus, synapse_core::MemberId, synapse_core::WorkspaceId, Problem)),
    security(("bearer" = []))
)]
struct Base;

fn routes() -> Routes {
    let subjects = [
        accounts::routes(),
        chat::routes(),
        files::routes(),
        agents::routes(),
        tasks::routes(),
        sources::routes(),
        routing::routes(),
        sessions::routes(),
        outbox::routes(),
        meta::routes(),
    ];
    subjects.into_iter().fold(Routes::with_openapi(<Base as utoipa::OpenApi>::openapi()), Routes::merge)
}

/// `doors` has the other protocols that run over HTTP. They get the same layers.
pub fn router(hub: Arc<Hub>, doors: Router) -> Router {
    let router = Router::from(routes().with_state(hub.clone()))
        .merge(doors)
        .fallback(web::serve)
        .method_not_allowed_fallback(async || Refusal(Error::method_not_allowed("this path has no such method")))
        // Each extractor applies the hub's own limit.
        .layer(DefaultBodyLimit::disable());
    if hub.is_one_of_several() { router.layer(from_fn_with_state(hub, cluster::catch_up)) } else { router }
}

/// The description of every handler, each of which may also answer with a problem.
pub fn openapi() -> OpenApi {
    let mut document = routes().into_openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let refusal = ResponseBuilder::new().description("A refusal").content("application/problem+json", problem).build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
    document
}
