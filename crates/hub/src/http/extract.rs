//! Decoding requests. These stand in for axum's own extractors, so that every refusal is a problem document.

use super::{Refusal, Result};
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{HeaderMap, header, request::Parts};
use bytes::Bytes;
use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use synapse_core::accounts::SEAT_HEADER;
use synapse_core::{Error, Limits, json, text};
use synapse_engine::{Caller, Hub};

/// The caller, who must be of the kind `T`.
pub struct Auth<T>(pub T);

impl<T: TryFrom<Caller, Error: Into<Error>>> FromRequestParts<Arc<Hub>> for Auth<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, hub: &Arc<Hub>) -> Result<Self> {
        let missing = || Error::unauthenticated("send the header Authorization: Bearer, with a token or a Mind Key");
        let mut caller = hub.authenticate(bearer(&parts.headers).ok_or_else(missing)?)?;
        if let Some(window) = header_text(&parts.headers, SEAT_HEADER) {
            caller = caller.in_window(&window)?;
        }
        Ok(Self(caller.try_into().map_err(Into::into)?))
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn header_text(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into())
}

/// A JSON object, whatever the `Content-Type` says. No body counts as `{}`.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<Hub>> for Json<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, hub: &Arc<Hub>) -> Result<Self> {
        let limits = hub.limits();
        let body = read_json_body(request.into_body(), limits).await?;
        let body =
            str::from_utf8(&body).map_err(|error| Error::bad_request(format!("the body is not UTF-8: {error}")))?;
        let body = Some(body.trim_start_matches('\u{FEFF}').trim()).filter(|body| !body.is_empty()).unwrap_or("{}");
        Ok(Self(json::object(&json::admit(body, limits.json_depth)?)?))
    }
}

pub async fn read_json_body(body: Body, limits: &Limits) -> Result<Bytes> {
    let too_large = || Error::over_limit("the body", "content_bytes", format_args!("{} bytes", limits.content_bytes));
    read_body(body, limits.body_bytes(), too_large).await
}

/// Refuses a body that says it is too large before reading any of it.
pub async fn read_body(body: Body, most: usize, too_large: impl Fn() -> Error) -> Result<Bytes> {
    if body.size_hint().lower() > most as u64 {
        return Err(too_large().into());
    }
    let (mut parts, mut whole, mut share) = (body.into_data_stream(), Vec::new(), Share::default());
    while let Some(part) =
        parts.try_next().await.map_err(|why| Error::bad_request(format!("the body broke off: {why}")))?
    {
        if whole.len() + part.len() > most {
            return Err(too_large().into());
        }
        whole.extend_from_slice(&part);
        share.grow_to(whole.len())?;
    }
    Ok(whole.into())
}

/// One large body's part of the memory that all of them may take while they arrive. Small ones always get in.
#[derive(Default)]
struct Share(usize);

static ARRIVING_BYTES: AtomicUsize = AtomicUsize::new(0);

impl Share {
    const SMALL: usize = 64 << 10;
    const OTHERS_AT_MOST: usize = 256 << 20;

    fn grow_to(&mut self, bytes: usize) -> Result<()> {
        if bytes <= Self::SMALL {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.0, bytes);
        if ARRIVING_BYTES.fetch_add(bytes - before, Relaxed) - before > Self::OTHERS_AT_MOST {
            let busy = Error::unavailable("too many large bodies are arriving at once; try again shortly");
            return Err(Error { retry_after: Some(1), ..busy }.into());
        }
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if self.0 > 0 {
            ARRIVING_BYTES.fetch_sub(self.0, Relaxed);
        }
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let parsed = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs));
        let unexpected = |error: String| format!("the query is not as expected: {}", text::shortened(&error, 300));
        Ok(Self(parsed.map_err(|error| Error::bad_request(unexpected(error.to_string())))?))
    }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|refusal| Error::bad_request(refusal.body_text()))?.0))
    }
}
