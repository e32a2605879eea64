//! GitHub's comments.

use super::Failure;
use super::api::{Answer, Api};
use reqwest::{StatusCode, header::ACCEPT};
use serde_json::{Value, json};
use std::time::Duration;
use synapse_core::Timestamp;
use synapse_core::sources::GithubThread;

/// What GitHub asks for when it limits a caller and names no pause.
const USUAL_PAUSE: Duration = Duration::from_secs(60);
/// The second is how it words its limit on new comments.
const LIMIT_WORDS: [&str; 2] = ["rate limit", "submitted too quickly"];
const ADD_TO_DISCUSSION: &str =
    "mutation($input: AddDiscussionCommentInput!) { addDiscussionComment(input: $input) { comment { id } } }";

pub(crate) struct Github(pub(super) Api);

impl Github {
    /// `comment` is `{body}`.
    pub async fn comment(
        &self,
        token: &str,
        repository: &str,
        thread: &GithubThread,
        comment: &Value,
    ) -> Result<(), Failure> {
        let rest = |path: String| self.0.post(format!("repos/{repository}/{path}").split('/'), comment);
        let request = match thread {
            GithubThread::Issue { number } => rest(format!("issues/{number}/comments")),
            GithubThread::Review { number, comment } => rest(format!("pulls/{number}/comments/{comment}/replies")),
            GithubThread::Discussion { node, comment: asked } => {
                let input = json!({"discussionId": node, "replyToId": asked, "body": comment["body"]});
                // Enterprise Server has REST at /api/v3, and this at /api/graphql.
                let mut url = self.0.url(["graphql"]);
                url.set_path(&url.path().replace("/v3/graphql", "/graphql"));
                self.0.post_to(url, &json!({"query": ADD_TO_DISCUSSION, "variables": {"input": input}}))
            }
        };
        let mut answer = self.0.send(request.bearer_auth(token).header(ACCEPT, "application/vnd.github+json")).await?;
        // GraphQL lists its errors with HTTP 200, and a 422 tells its cause only in that list.
        match answer.body.pointer("/errors/0") {
            None if answer.status.is_success() => return Ok(()),
            Some(error) if error["message"].is_string() => answer.body = error.clone(),
            _ => {}
        }
        let failure = answer.failure("message", token);
        let asked = failure.retry_after.or_else(|| until_reset(&answer));
        let cause = failure.cause.to_lowercase();
        let is_limited = match answer.status.as_u16() {
            200 | 403 | 422 => asked.is_some() || LIMIT_WORDS.iter().any(|words| cause.contains(words)),
            status => status == 429,
        };
        let limited = Failure { status: Some(StatusCode::TOO_MANY_REQUESTS), ..failure.clone() };
        Err(if is_limited { Failure { retry_after: asked.or(Some(USUAL_PAUSE)), ..limited } } else { failure })
    }
}

fn until_reset(answer: &Answer) -> Option<Duration> {
    let number = |name: &str| answer.headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
    let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0.0))?;
    Some(Timestamp::from_seconds(reset).since(Timestamp::now()))
}
