//! Why a call to a model failed, in words for the people of a workspace.

use crate::outside;
use genai::Error;
use reqwest::StatusCode;
use serde_json::Value;
use std::time::Duration;
use synapse_core::text;

const DETAIL_CHARS: usize = 300;
/// How servers word a prompt that is over the model's window.
const OVERFLOW_WORDS: [&str; 5] =
    ["context length", "context size", "context window", "context_length", "prompt is too long"];

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    pub cause: String,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Remedy {
    /// Try again, no sooner than this.
    Wait(Duration),
    Shorten,
    None,
}

impl Failure {
    pub(super) fn passing(cause: &str) -> Self {
        Self { cause: cause.into(), remedy: Remedy::Wait(Duration::ZERO) }
    }

    /// The library's own text is not used, because it can hold the request and the server's address.
    pub(super) fn of(error: &Error) -> Self {
        match error {
            Error::HttpError { status, body, headers, .. } => {
                Self::refusal(*status, body, outside::retry_after(headers))
            }
            Error::WebStream { error, .. } => match (error.downcast_ref(), error.downcast_ref::<reqwest::Error>()) {
                (Some(inner), _) => Self::of(inner),
                (_, Some(inner)) if inner.is_connect() => Self::passing("its server cannot be reached"),
                _ => Self::passing("the connection to its server broke off"),
            },
            Error::ChatResponse { body, .. } => {
                Self::passing(&format!("its server failed mid-answer: {}", detail(&body.to_string())))
            }
            Error::StreamParse { .. } => Self::passing("its server sent something that is not of its API"),
            _ => Self { cause: "the request for it could not be made".into(), remedy: Remedy::None },
        }
    }

    fn refusal(status: StatusCode, body: &str, retry_after: Option<Duration>) -> Self {
        let (wait, lower) = (Remedy::Wait(retry_after.unwrap_or_default()), body.to_lowercase());
        let (what, remedy) = match status.as_u16() {
            401 | 403 => ("its server refused the API key", Remedy::None),
            404 => ("its server knows no such model or route", Remedy::None),
            429 => ("its server is limiting requests", wait),
            413 => ("the conversation is too long for it", Remedy::Shorten),
            _ if OVERFLOW_WORDS.iter().any(|words| lower.contains(words)) => {
                ("the conversation is too long for it", Remedy::Shorten)
            }
            408 | 409 | 500.. => ("its server failed", wait),
            _ => ("its server refused the request", Remedy::None),
        };
        Self { cause: format!("{what} (HTTP {}): {}", status.as_u16(), detail(body)), remedy }
    }
}

fn detail(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let message = [&json["error"]["message"], &json["message"], &json["error"]].into_iter().find_map(Value::as_str);
    text::shortened(message.unwrap_or(body).trim(), DETAIL_CHARS).into()
}
