//! The tools for messages and questions.

use super::tool::{Output, Tool, say};
use super::view::{self, without_blanks};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::stream;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use synapse_core::chat::{Ask, Draft, HistoryQuery, PollQuery, QuestionStatus, ReadRequest, WaitQuery};
use synapse_core::{Error, Limit, MessageId, ThreadId};
use synapse_engine::{AsMind, Submission};

/// Some harnesses give a call up after 60 s.
const LONGEST_WAIT: f64 = 50.0;
const PAGE: usize = 20;

/// Take your unread messages. Each comes once more after a while, unless you reply to it or acknowledge it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inbox {
    /// Seconds to wait for one, up to 50
    wait: Option<f64>,
    /// Ids of messages that you have read and will not reply to
    #[schemars(with = "Option<Vec<i64>>")]
    ack: Option<Vec<MessageId>>,
}

impl Tool for Inbox {
    async fn call(self, mind: &AsMind) -> Output {
        if self.ack.is_some() {
            mind.mark_read(ReadRequest { ids: self.ack, up_to: None }).await?;
        }
        let wait = self.wait.map(|seconds| seconds.min(LONGEST_WAIT));
        let polled = mind.poll(PollQuery { wait, limit: Limit::try_from(PAGE).ok(), ..PollQuery::default() }).await?;
        say(json!({"messages": view::messages(&polled.messages), "has_more": polled.has_more}))
    }
}

/// Send a message. With only content, it goes to the people.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendMessage {
    content: String,
    /// The message that this answers
    #[schemars(with = "Option<i64>")]
    reply_to_id: Option<MessageId>,
    /// Names with commas between, or "all"
    target: Option<String>,
    /// A channel or session
    #[schemars(with = "Option<i64>")]
    thread_id: Option<ThreadId>,
    /// Each with text or base64
    files: Option<Vec<Attachment>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Attachment {
    name: String,
    text: Option<String>,
    base64: Option<String>,
    content_type: Option<String>,
}

impl Tool for SendMessage {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { content, reply_to_id, target, thread_id, files } = self;
        let mut uploads = Vec::new();
        for Attachment { name, text, base64, content_type } in files.into_iter().flatten() {
            let (bytes, usual_type) = match (text, base64) {
                (Some(text), None) => (text.into_bytes(), "text/plain"),
                (None, Some(encoded)) => {
                    let bytes = BASE64_STANDARD.decode(encoded.replace(char::is_whitespace, ""));
                    let broken = |error| Error::bad_request(format!("the base64 of {name:?} is broken: {error}"));
                    (bytes.map_err(broken)?, "application/octet-stream")
                }
                _ => return Err(Error::bad_request(format!("the file {name:?} needs either text or base64"))),
            };
            let content_type = content_type.as_deref().unwrap_or(usual_type);
            uploads.push(mind.upload(&uploads, &name, content_type, stream::iter([Ok(bytes.into())])).await?);
        }
        let draft = Draft { content, target, thread_id, reply_to_id, metadata: None };
        let sent = mind.reply(Submission { draft, uploads, idempotency_key: None }).await?;
        say(without_blanks(json!({"id": sent.id, "thread_id": sent.thread_id, "target": sent.target})))
    }
}

/// Ask the people a question, and wait for one of them to answer. They are notified.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AskPeople {
    content: String,
    /// The only answers allowed
    options: Option<Vec<String>>,
    /// One person's name
    target: Option<String>,
    /// Seconds until it lapses
    expires_in: Option<f64>,
    /// Seconds, up to the default of 50
    wait: Option<f64>,
}

impl Tool for AskPeople {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { content, options, target, expires_in, wait } = self;
        // Refused after the question is out, a wrong `wait` would have it asked twice.
        WaitQuery { wait: wait.map(|seconds| seconds.min(LONGEST_WAIT)) }.patience()?;
        let asked = mind.ask(Ask { content, options, target, thread_id: None, expires_in }, None).await?;
        AwaitAnswer { question_id: asked.id, wait }.call(mind).await
    }
}

/// Wait again for the answer to a question of yours.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AwaitAnswer {
    #[schemars(with = "i64")]
    question_id: MessageId,
    /// Seconds, up to the default of 50
    wait: Option<f64>,
}

impl Tool for AwaitAnswer {
    async fn call(self, mind: &AsMind) -> Output {
        let wait = Some(self.wait.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT));
        let question = mind.question(self.question_id, WaitQuery { wait }).await?;
        // Or it would come through the inbox as well.
        if let Some(answer) = &question.answer {
            mind.mark_read(ReadRequest { ids: Some(vec![answer.id]), up_to: None }).await?;
        }
        let next = match question.status {
            QuestionStatus::Answered => "",
            QuestionStatus::Open => "Call `await_answer`, or do other work: the answer also comes to your inbox.",
            QuestionStatus::Expired | QuestionStatus::Withdrawn => "No one answered. That is not a yes.",
        };
        let answer = view::messages(question.answer.as_slice()).pop();
        say(without_blanks(
            json!({"question_id": self.question_id, "status": question.status, "answer": answer, "next": next}),
        ))
    }
}

/// List the latest 20 messages of the main chat or a thread, or search all threads. Marks nothing as read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// Words that must all occur
    q: Option<String>,
    #[schemars(with = "Option<i64>")]
    thread_id: Option<ThreadId>,
    /// Go on below this id
    #[schemars(with = "Option<i64>")]
    before_id: Option<MessageId>,
}

impl Tool for History {
    async fn call(self, mind: &AsMind) -> Output {
        let Self { q, thread_id, before_id } = self;
        let (q, limit) = (q.filter(|q| !q.trim().is_empty()), Limit::try_from(PAGE).ok());
        let history = mind.history(HistoryQuery { q, thread_id, before_id, limit, ..HistoryQuery::default() }).await?;
        say(json!({"messages": view::messages(&history.messages), "has_more": history.page.has_more}))
    }
}

/// Your own name, and the agents with their windows and whether they are online.
#[derive(Deserialize, JsonSchema)]
pub struct Who {}

impl Tool for Who {
    async fn call(self, mind: &AsMind) -> Output {
        say(without_blanks(json!({"you": mind.me().name, "minds": mind.status().await?.minds})))
    }
}
