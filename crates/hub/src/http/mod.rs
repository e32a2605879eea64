//! The HTTP door. A handler decodes, calls one method of the engine, and encodes.

mod accounts;
mod agents;
mod chat;
mod cluster;
mod extract;
mod files;
mod hooks;
mod meta;
pub mod metrics;
mod notifiers;
mod outbox;
mod respond;
mod routing;
mod sessions;
mod sources;
mod tasks;
mod web;

pub use extract::{Auth, Json, Path, header_text, read_json_body};
pub use respond::{Refusal, log_cause};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use std::sync::Arc;
use synapse_core::{Error, Limit, Problem};
use synapse_engine::Hub;
use utoipa::openapi::schema::{AnyOfBuilder, Object, Schema, Type};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, PathItem, Ref, RefOr, ResponseBuilder};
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
        hooks::routes(),
        sources::routes(),
        routing::routes(),
        sessions::routes(),
        outbox::routes(),
        notifiers::routes(),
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
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("bearer", bearer);
    components.schemas.values_mut().for_each(mend_flattened_options);
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let refusal = ResponseBuilder::new().description("A refusal").content("application/problem+json", problem).build();
    for path in document.paths.paths.values_mut() {
        let PathItem { get, post, put, patch, delete, options, .. } = path;
        for operation in [get, post, put, patch, delete, options].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
    document
}

/// Utoipa writes a flattened `Option<T>` as "a `T` or null", which an object without `T`'s fields is not.
fn mend_flattened_options(schema: &mut RefOr<Schema>) {
    let RefOr::T(Schema::AllOf(whole)) = schema else { return };
    let is_null =
        |choice: &RefOr<Schema>| matches!(choice, RefOr::T(Schema::Object(it)) if it.schema_type == Type::Null.into());
    for part in &mut whole.items {
        if let RefOr::T(Schema::OneOf(choices)) = part
            && choices.items.iter().any(is_null)
        {
            let present = choices.items.iter().filter(|choice| !is_null(choice)).cloned();
            *part = RefOr::T(Schema::AnyOf(
                present.fold(AnyOfBuilder::new(), AnyOfBuilder::item).item(Object::new()).build(),
            ));
        }
    }
}
