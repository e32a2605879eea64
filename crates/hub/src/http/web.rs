//! The web app, which is built into the binary.

use super::Result;
use super::extract::header_text;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{IntoResponse, Response};
use flate2::{Compression, read::GzEncoder};
use rust_embed::Embed;
use std::collections::HashMap;
use std::io::Read;
use std::sync::{LazyLock, OnceLock};
use synapse_core::Error;

const POLICY: &str = "default-src 'self'; img-src 'self' blob:; media-src blob:; object-src 'none'; \
                      frame-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Embed)]
#[folder = "../../web/dist"]
struct App;

/// The files that gain by it, each compressed when it is first asked for.
static GZIPPED: LazyLock<HashMap<String, OnceLock<Vec<u8>>>> = LazyLock::new(|| {
    let plain = App::iter().filter(|path| !path.ends_with(".woff2") && !path.ends_with(".png"));
    plain.map(|path| (path.into(), OnceLock::new())).collect()
});

pub async fn serve(method: Method, uri: Uri, request: HeaderMap) -> Result<Response> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let file = App::get(path).filter(|_| method == Method::GET || method == Method::HEAD);
    let file = file.ok_or_else(|| Error::not_found("there is no such route; /openapi.json lists them"))?;
    // The name of an asset changes with its content.
    let caching = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok(match GZIPPED.get(path).filter(|_| accepts_gzip(&request)) {
        Some(gzipped) => {
            let body = gzipped.get_or_init(|| gzip(&file.data)).as_slice();
            (headers, [(header::CONTENT_ENCODING, "gzip")], body).into_response()
        }
        None => (headers, file.data).into_response(),
    })
}

/// Browsers give no weights. A client that does gets the plain file, which is always right.
fn accepts_gzip(request: &HeaderMap) -> bool {
    header_text(request, "accept-encoding").is_some_and(|list| list.split(',').any(|coding| coding.trim() == "gzip"))
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut gzipped = Vec::new();
    GzEncoder::new(plain, Compression::best()).read_to_end(&mut gzipped).expect("it reads and writes only memory");
    gzipped
}
