//! The web app, which is built into the binary.

use super::Result;
use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;
use synapse_core::Error;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; \
                      style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Embed)]
#[folder = "../../web/dist"]
struct App;

pub async fn serve(method: Method, uri: Uri) -> Result<Response> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let file = App::get(path).filter(|_| method == Method::GET || method == Method::HEAD);
    let file = file.ok_or_else(|| Error::not_found("there is no such route; /openapi.json lists them"))?;
    // The name of an asset changes with its content.
    let caching = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, file.data).into_response())
}
