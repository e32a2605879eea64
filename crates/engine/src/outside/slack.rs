//! Slack's Web API, which reports most errors with HTTP 200.

use super::Failure;
use super::api::Api;
use reqwest::StatusCode;
use serde_json::Value;

pub(crate) struct Slack(pub(super) Api);

impl Slack {
    /// The whole reply, if it says `ok`. Only the methods that take JSON can be called.
    pub async fn call(&self, token: &str, method: &str, body: &Value) -> Result<Value, Failure> {
        let answer = self.0.send(self.0.post(["api", method], body).bearer_auth(token)).await?;
        if answer.body["ok"] == true {
            return Ok(answer.body);
        }
        let status = match answer.body["error"].as_str() {
            Some("ratelimited" | "rate_limited") => StatusCode::TOO_MANY_REQUESTS,
            Some("internal_error" | "fatal_error" | "service_unavailable") => StatusCode::SERVICE_UNAVAILABLE,
            _ => answer.status,
        };
        Err(Failure { status: Some(status), ..answer.failure("error", token) })
    }
}
