//! The HTTP API, as typed methods. Its modules are named like those of the hub's door.

mod accounts;
mod agents;
mod chat;
mod files;
mod mcp;
mod outbox;
mod routing;
mod sessions;
mod sources;
mod work;

pub use files::{Attachment, Download};

use crate::{Error, Problem, Result};
use backon::{ExponentialBuilder, Retryable};
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use std::{fmt, sync::Arc, time::Duration};
use synapse_core::{accounts::SEAT_HEADER, text};
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const IDEMPOTENCY_KEY: &str = "idempotency-key";
/// At least ten seconds in all, which outlasts a restart of the hub.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_secs(2))
    .with_max_times(10)
    .with_jitter();

/// A hub's HTTP API, as one person, one mind or no one. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: Url,
    token: Option<Arc<str>>,
    window: Option<Arc<str>>,
}

impl Client {
    /// A client with no credential, for the hub at `url`.
    pub fn new(url: &str) -> Result<Self> {
        let http = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT);
        // Reading the system's certificates takes longer than a whole request to a local hub.
        let is_plain = crate::hub_url(url, "http", "https")?.scheme() == "http";
        Self::with_http(url, if is_plain { http.tls_certs_only([]) } else { http }.build()?)
    }

    /// Like [`new`](Self::new), with your own proxy, certificates or timeouts.
    pub fn with_http(url: &str, http: reqwest::Client) -> Result<Self> {
        Ok(Self { http, base: crate::hub_url(url, "http", "https")?, token: None, window: None })
    }

    /// A client of the same hub that signs in with a person's JWT or a Mind Key.
    pub fn with_token(&self, token: impl AsRef<str>) -> Self {
        Self { token: Some(token.as_ref().into()), ..self.clone() }
    }

    /// The hub's address.
    pub fn url(&self) -> &str {
        self.base.as_str()
    }

    /// The credential, which also opens the bus.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Succeeds if the hub is serving.
    pub async fn health(&self) -> Result<()> {
        self.get("/health").done().await
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    fn post(&self, path: &str) -> RequestBuilder {
        self.request(Method::POST, path)
    }

    fn put(&self, path: &str) -> RequestBuilder {
        self.request(Method::PUT, path)
    }

    fn patch(&self, path: &str) -> RequestBuilder {
        self.request(Method::PATCH, path)
    }

    fn delete(&self, path: &str) -> RequestBuilder {
        self.request(Method::DELETE, path)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        let request = self
            .window
            .iter()
            .fold(self.http.request(method, url), |request, window| request.header(SEAT_HEADER, &**window));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Client").field("url", &self.url()).finish_non_exhaustive()
    }
}

/// A name as one segment of a path.
fn segment(name: &str) -> impl fmt::Display {
    percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC)
}

/// Sends what `request` makes until the hub answers. Under one `key`, the hub acts on it only once.
async fn idempotent<T: DeserializeOwned>(key: &str, request: impl Fn() -> RequestBuilder) -> Result<T> {
    retried(|| request().header(IDEMPOTENCY_KEY, key)).await
}

/// Sends what `request` makes until the hub answers. It must be safe to repeat.
async fn retried<T: DeserializeOwned>(request: impl Fn() -> RequestBuilder) -> Result<T> {
    (|| request().answer()).retry(RETRIES).when(Error::is_transient).await
}

/// The ways to finish a request. Each turns a refusal into [`Error::Problem`].
trait Call: Sized {
    async fn response(self) -> Result<Response>;

    async fn answer<T: DeserializeOwned>(self) -> Result<T> {
        Ok(serde_json::from_slice(&self.response().await?.bytes().await?)?)
    }

    async fn done(self) -> Result<()> {
        self.response().await.map(drop)
    }
}

impl Call for RequestBuilder {
    async fn response(self) -> Result<Response> {
        let response = self.send().await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.text().await?;
        // A proxy in front of the hub has its own error pages.
        Err(Error::Problem(serde_json::from_str(&body).unwrap_or_else(|_| Problem {
            status: status.as_u16(),
            code: "unknown".into(),
            detail: text::shortened(body.trim(), 300).into(),
            line: None,
            holder: None,
        })))
    }
}
