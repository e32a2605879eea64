use reqwest::RequestBuilder;
use serde_json::Value;
use synapse_client::{Error, Problem};

/// The ways to finish a bare request.
pub trait Answer {
    /// The JSON of an answer with this status.
    async fn expect(self, status: u16) -> Value;
    /// A refusal, which must have the documented form.
    async fn problem(self) -> Problem;
}

impl Answer for RequestBuilder {
    async fn expect(self, status: u16) -> Value {
        let response = self.send().await.unwrap();
        let (url, got, body) = (response.url().clone(), response.status(), response.text().await.unwrap());
        assert_eq!(got, status, "{url} answered {body}");
        serde_json::from_str(&body).unwrap()
    }

    async fn problem(self) -> Problem {
        let response = self.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "application/problem+json", "{response:?}");
        let status = response.status();
        let problem: Problem = response.json().await.unwrap();
        assert!(status == problem.status && !problem.code.is_empty() && !problem.detail.is_empty(), "{problem:?}");
        problem
    }
}

/// Why the hub refused a call of the SDK.
#[track_caller]
pub fn refusal<T>(result: Result<T, Error>) -> Problem {
    match result {
        Err(Error::Problem(problem)) => problem,
        other => panic!("expected a refusal, got {:?}", other.map(|_| "success")),
    }
}
