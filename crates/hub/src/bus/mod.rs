//! The bus's door: a WebSocket upgrade on any path.

mod socket;

use crate::http::Refusal;
use crate::{server::Site, transport::Transport};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{HeaderMapExt, SecWebsocketAccept, SecWebsocketKey, SecWebsocketVersion};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use synapse_core::{Error, Result};
use tokio_util::task::TaskTracker;

pub fn is_upgrade(request: &Request<Incoming>) -> bool {
    request
        .headers()
        .get(header::UPGRADE)
        .is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

pub fn upgrade<T: Transport>(site: &Site, request: Request<Incoming>, tasks: &TaskTracker) -> Response {
    let key = match check(site, request.headers()) {
        Ok(key) => key,
        Err(error) => return Refusal(error).into_response(),
    };
    let (hub, upgraded) = (site.hub.clone(), hyper::upgrade::on(request));
    tasks.spawn(async move {
        if let Ok(Ok(parts)) = upgraded.await.map(|upgraded| upgraded.downcast::<TokioIo<T>>()) {
            // A copy, so that the connection does not keep HTTP's buffer.
            let (socket, early) = (parts.io.into_inner(), Vec::from(&*parts.read_buf));
            drop(parts.read_buf);
            socket::serve(&hub, socket, &early).await;
        }
    });
    let mut response = StatusCode::SWITCHING_PROTOCOLS.into_response();
    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("Upgrade"));
    response.headers_mut().insert(header::UPGRADE, HeaderValue::from_static("websocket"));
    response.headers_mut().typed_insert(SecWebsocketAccept::from(key));
    response
}

fn check(site: &Site, headers: &HeaderMap) -> Result<SecWebsocketKey> {
    if let Some(origin) = headers.get(header::ORIGIN) {
        let (origin, host) = (origin.to_str().unwrap_or_default(), headers.get(header::HOST));
        let is_this_host = origin.split_once("://").zip(host).is_some_and(|((_, theirs), ours)| theirs == ours);
        if !is_this_host && site.public_url.as_ref().is_none_or(|url| url.origin().ascii_serialization() != origin) {
            return Err(Error::forbidden(
                "a page of another origin may not open the bus; behind a proxy, set public_url",
            ));
        }
    }
    let key = headers.typed_get().filter(|_| headers.typed_get() == Some(SecWebsocketVersion::V13));
    key.ok_or_else(|| Error::bad_request("an upgrade needs Sec-WebSocket-Key, and Sec-WebSocket-Version 13"))
}
