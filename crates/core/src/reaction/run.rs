//! A run: one turn of a model profile in a session.

use crate::{MessageId, Page, RunId, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use utoipa::{IntoParams, ToSchema};

/// However many events follow each other, a run is not held back for longer.
pub const LONGEST_DEBOUNCE: Duration = Duration::from_secs(10);

keywords! {
    RunStatus { Queued = "queued", Running = "running", Done = "done", Failed = "failed", Stopped = "stopped" }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Run {
    pub id: RunId,
    pub session_id: ThreadId,
    pub profile: String,
    pub status: RunStatus,
    #[schema(required)]
    pub error: Option<String>,
    /// The last message that it answers.
    pub request_id: MessageId,
    /// An event's record is among the messages that it answers.
    pub answers_event: bool,
    /// How often it was started. A crash starts it again, unless it had called a tool.
    pub attempts: u32,
    #[serde(flatten)]
    pub usage: TokenUse,
    pub created_at: Timestamp,
    #[schema(required)]
    pub started_at: Option<Timestamp>,
    #[schema(required)]
    pub ended_at: Option<Timestamp>,
    /// Long results are shortened here.
    pub tool_calls: Vec<ToolCall>,
}

impl Run {
    /// Until when it waits for more, after a request that asks for `debounce`.
    pub fn held_until(created_at: Timestamp, debounce: Duration, now: Timestamp) -> Timestamp {
        (now + debounce).min(created_at + LONGEST_DEBOUNCE)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LastRun {
    pub status: RunStatus,
    #[schema(required)]
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Runs {
    /// Newest first.
    pub runs: Vec<Run>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TokenUse {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub arguments: Value,
    pub result: String,
}

/// What a model said when it called tools, and the calls with their results. It is stored and kept as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolRound {
    pub text: String,
    pub calls: Vec<ToolCall>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UsageQuery {
    /// 1 to 500; 30 by default.
    pub days: Option<crate::Limit>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// Oldest first, up to today.
    pub days: Vec<DayOfUse>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DayOfUse {
    /// In UTC, as `2027-01-02`.
    pub day: String,
    pub events: u64,
    #[serde(flatten)]
    pub usage: TokenUse,
}
