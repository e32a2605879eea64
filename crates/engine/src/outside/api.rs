//! What calls to the services' APIs share.

use super::{Failure, retry_after};
use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::Value;
use std::time::Duration;
use url::Url;

pub(super) const CALL_LASTS: Duration = Duration::from_secs(30);

/// One service, at the address that the operator chose.
pub(super) struct Api {
    pub name: &'static str,
    pub client: Client,
    base: Url,
}

pub(super) struct Answer {
    server: &'static str,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Null unless it is JSON.
    pub body: Value,
}

impl Api {
    pub fn new(name: &'static str, client: &Client, chosen: Option<Url>, usual: &str) -> anyhow::Result<Self> {
        let base = chosen.map_or_else(|| usual.parse(), Ok)?;
        anyhow::ensure!(
            matches!(base.scheme(), "http" | "https"),
            "{name}'s address in [services] must be http(s)://…"
        );
        Ok(Self { name, client: client.clone(), base })
    }

    /// Each segment is escaped, so that none can change where the request goes.
    pub fn url<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(segments);
        url
    }

    pub fn post<'a>(&self, segments: impl IntoIterator<Item = &'a str>, body: &Value) -> RequestBuilder {
        self.post_to(self.url(segments), body)
    }

    pub fn post_to(&self, url: Url, body: &Value) -> RequestBuilder {
        self.client.post(url).timeout(CALL_LASTS).json(body)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Answer, Failure> {
        let response = request.send().await.map_err(|error| Failure::unanswered(self.name, &error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let bytes = response.bytes().await.map_err(|error| Failure::unanswered(self.name, &error))?;
        Ok(Answer { server: self.name, status, headers, body: serde_json::from_slice(&bytes).unwrap_or_default() })
    }
}

impl Answer {
    /// A refusal, in the words of the body's `field`.
    pub fn failure(&self, field: &str, token: &str) -> Failure {
        let detail = self.body[field].as_str().unwrap_or_default().replace(token, "…");
        Failure::refused(self.server, self.status, &detail, retry_after(&self.headers))
    }
}
