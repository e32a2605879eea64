//! Sources, as the API takes and shows them.

use super::OnBusy;
use crate::{EventId, Timestamp, json, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

keywords! {
    SourceKind {
        /// Any JSON, form or text, with the secret as a Bearer token.
        Generic = "generic",
        Telegram = "telegram",
        Github = "github",
        Slack = "slack",
        Alertmanager = "alertmanager",
        /// Signed as Standard Webhooks.
        Standard = "standard",
        Cloudevents = "cloudevents",
        /// The hub's own clock.
        Schedule = "schedule",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// Five fields, or six with the seconds first.
    pub cron: String,
    /// An IANA name; `UTC` by default.
    #[serde(default = "utc")]
    pub time_zone: String,
    /// The request of each firing.
    pub text: String,
}

fn utc() -> String {
    "UTC".into()
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSource {
    pub name: String,
    pub kind: SourceKind,
    /// Random by default.
    pub secret: Option<String>,
    /// Who answers its events, unless a rule or the session says otherwise.
    pub profile: Option<String>,
    /// By default, the workspace's setting.
    pub on_busy: Option<OnBusy>,
    /// How long a run waits for more events of its session; 10 at most. By default 1.5 for Telegram and Slack.
    pub debounce_seconds: Option<f64>,
    /// A Telegram, Slack or GitHub token. With it, answers go back to where the event came from.
    pub reply_token: Option<String>,
    /// The service's ids of the users who may reach an agent, or `["*"]`. What others send is held.
    pub allow_senders: Option<Vec<String>>,
    /// Fetch Telegram's updates with the `reply_token`, in place of a webhook.
    pub polling: Option<bool>,
    /// In a group, take only what mentions or answers the bot.
    pub mentions_only: Option<bool>,
    pub schedule: Option<Schedule>,
}

impl NewSource {
    pub fn new(name: impl Into<String>, kind: SourceKind) -> Self {
        Self {
            name: name.into(),
            kind,
            secret: None,
            profile: None,
            on_busy: None,
            debounce_seconds: None,
            reply_token: None,
            allow_senders: None,
            polling: None,
            mentions_only: None,
            schedule: None,
        }
    }
}

/// What to change on a source. The rest stays.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourcePatch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub profile: Option<Option<String>>,
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub on_busy: Option<Option<OnBusy>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debounce_seconds: Option<f64>,
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub reply_token: Option<Option<String>>,
    /// The whole list. What is held from those on it is dispatched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_senders: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub polling: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mentions_only: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
}

impl From<NewSource> for SourcePatch {
    fn from(new: NewSource) -> Self {
        Self {
            secret: new.secret,
            profile: Some(new.profile),
            on_busy: Some(new.on_busy),
            debounce_seconds: new.debounce_seconds,
            reply_token: Some(new.reply_token),
            allow_senders: new.allow_senders,
            polling: new.polling,
            mentions_only: new.mentions_only,
            schedule: new.schedule,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SourceInfo {
    pub name: String,
    pub kind: SourceKind,
    /// Where to post its webhooks.
    pub path: String,
    #[schema(required)]
    pub profile: Option<String>,
    #[schema(required)]
    pub on_busy: Option<OnBusy>,
    pub debounce_seconds: f64,
    /// It has a `reply_token`, which is never shown.
    pub replies_outward: bool,
    pub allow_senders: Vec<String>,
    pub polling: bool,
    pub mentions_only: bool,
    #[schema(required)]
    pub schedule: Option<Schedule>,
    pub created_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedSource {
    #[serde(flatten)]
    pub source: SourceInfo,
    /// Shown this once.
    pub secret: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Sources {
    pub sources: Vec<SourceInfo>,
}

/// The outcome of testing a source.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Trial {
    /// A test event, which is routed like any other. Its answer stays in the hub.
    pub event_id: EventId,
    /// Whose the `reply_token` is, by Telegram's or Slack's word.
    #[schema(required)]
    pub account: Option<String>,
    /// What the service says is wrong.
    #[schema(required)]
    pub problem: Option<String>,
}
