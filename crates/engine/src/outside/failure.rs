//! Why a call to another server failed. No text here holds a URL or a token, so it can be stored, shown and logged.

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use std::time::{Duration, SystemTime};
use synapse_core::{outbox::Setback, text};

const DETAIL_CHARS: usize = 300;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    pub cause: String,
    /// If the server answered.
    pub status: Option<StatusCode>,
    /// The pause that the server asked for.
    pub retry_after: Option<Duration>,
}

impl Failure {
    /// The library's own text is not used, because it holds the URL.
    pub(super) fn unanswered(server: &str, error: &reqwest::Error) -> Self {
        let what = match error {
            _ if error.is_builder() => return Self::unsendable(format!("{server} cannot be sent such a token or URL")),
            _ if error.is_connect() => "cannot be reached",
            _ if error.is_timeout() => "did not answer in time",
            _ => "broke off the connection",
        };
        Self::passing(format!("{server} {what}"))
    }

    /// For a call that got no answer, and may get one later.
    pub fn passing(cause: String) -> Self {
        Self { cause, status: None, retry_after: None }
    }

    pub(super) fn refused(server: &str, status: StatusCode, detail: &str, retry_after: Option<Duration>) -> Self {
        let detail = text::shortened(detail.trim(), DETAIL_CHARS);
        let colon = if detail.is_empty() { "" } else { ": " };
        let cause = format!("{server} answered HTTP {}{colon}{detail}", status.as_u16());
        Self { cause, status: Some(status), retry_after }
    }

    /// For a call that could not be made, and never will be.
    pub fn unsendable(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), status: Some(StatusCode::BAD_REQUEST), retry_after: None }
    }

    pub fn setback(&self) -> Setback {
        match self.status {
            Some(StatusCode::TOO_MANY_REQUESTS) => Setback::RateLimited(self.retry_after),
            _ if self.is_passing() => Setback::Passing(self.retry_after),
            _ => Setback::Refused,
        }
    }

    /// Whether the same call may succeed later.
    pub fn is_passing(&self) -> bool {
        self.status.is_none_or(|status| status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS)
    }
}

/// The pause that a server asks for, in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let asked = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until_date = || httpdate::parse_http_date(asked).ok()?.duration_since(SystemTime::now()).ok();
    asked.parse().ok().map(synapse_core::seconds).or_else(until_date)
}
