//! A question: an agent's message that one person answers.

use super::{Draft, Message};
use crate::{Error, Page, Result, ThreadId, Timestamp, json::Object, keywords, name, seconds};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::{IntoParams, ToSchema};

const MOST_OPTIONS: usize = 20;
const OPTION_CHARS: usize = 200;
const LONGEST_SECONDS: f64 = 366.0 * 24.0 * 3600.0;

keywords! {
    QuestionStatus { Open = "open", Answered = "answered", Expired = "expired", Withdrawn = "withdrawn" }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Ask {
    pub content: String,
    /// The only answers allowed: up to 20, of 200 characters.
    pub options: Option<Vec<String>>,
    /// The people by default.
    pub target: Option<String>,
    pub thread_id: Option<ThreadId>,
    /// Seconds. By default it stays open.
    pub expires_in: Option<f64>,
}

/// What makes a message a question.
#[derive(Clone, Debug, Serialize)]
pub struct Terms {
    options: Vec<String>,
    lasts: Option<Duration>,
}

impl Ask {
    pub fn split(self) -> Result<(Draft, Terms)> {
        let options: Vec<String> = self.options.iter().flatten().map(|option| option.trim().into()).collect();
        if options.len() > MOST_OPTIONS
            || options.iter().any(|option| !(1..=OPTION_CHARS).contains(&option.chars().count()))
        {
            return Err(Error::bad_request(format!(
                "a question has up to {MOST_OPTIONS} options, of 1 to {OPTION_CHARS} characters"
            )));
        }
        if self.expires_in.is_some_and(|seconds| seconds <= 0.0 || seconds > LONGEST_SECONDS) {
            return Err(Error::bad_request("expires_in is in seconds: above 0, and a year at most"));
        }
        let draft = Draft { content: self.content, target: self.target, thread_id: self.thread_id, ..Draft::default() };
        Ok((draft, Terms { options, lasts: self.expires_in.map(seconds) }))
    }
}

impl Terms {
    pub fn expires_at(&self, asked_at: Timestamp) -> Timestamp {
        self.lasts.map_or(Timestamp::MAX, |lasts| asked_at + lasts)
    }

    pub fn metadata(&self, asked_at: Timestamp) -> Object {
        let mut metadata = Object::from_iter([("question".into(), true.into())]);
        metadata.extend((!self.options.is_empty()).then(|| ("options".into(), self.options.clone().into())));
        metadata.extend(self.lasts.map(|_| ("expires_at".into(), self.expires_at(asked_at).to_string().into())));
        metadata
    }
}

impl Message {
    /// Whether it looks like a question. Only the store knows whether it is one.
    pub fn is_question(&self) -> bool {
        self.metadata.get("question").is_some_and(|mark| *mark == true)
    }

    pub fn options(&self) -> Vec<&str> {
        let options = self.metadata.get("options").and_then(|options| options.as_array());
        options.into_iter().flatten().filter_map(|option| option.as_str()).collect()
    }

    /// `typed` as an answer to this question. An option is spelled as it was offered, whatever the letter case.
    pub fn accepted_answer(&self, typed: &str) -> Result<String> {
        let options = self.options();
        let exact = options.iter().find(|&&option| option == typed.trim());
        let alike: Vec<_> = options.iter().filter(|option| name::fold(option) == name::fold(typed.trim())).collect();
        match (exact, &*alike) {
            _ if options.is_empty() => Ok(typed.into()),
            (Some(option), _) | (None, &[option]) => Ok((*option).into()),
            _ => Err(Error::bad_request(format!("the answer must be one of {options:?}"))),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WaitQuery {
    /// Seconds to hold the request while the question is open; 300 at most.
    pub wait: Option<f64>,
}

impl WaitQuery {
    pub fn patience(&self) -> Result<Duration> {
        crate::time::patience(self.wait)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct QuestionState {
    pub status: QuestionStatus,
    #[schema(required)]
    pub answer: Option<Message>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Questions {
    /// The open ones, oldest first.
    pub questions: Vec<Message>,
    #[serde(flatten)]
    pub page: Page,
}
