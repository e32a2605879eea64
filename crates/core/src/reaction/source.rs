use super::OnBusy;
use crate::{SourceId, Timestamp, WorkspaceId, json, keywords};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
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

/// A place that webhooks come from.
#[derive(Clone)]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub kind: SourceKind,
    pub secret: String,
    pub profile: Option<String>,
    pub on_busy: Option<OnBusy>,
    pub debounce: std::time::Duration,
    pub created_at: Timestamp,
    /// The service's API token, with which answers go back.
    pub reply_token: Option<String>,
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Source {
    pub fn replies_outward(&self) -> bool {
        self.reply_token.is_some()
    }

    pub fn info(&self, workspace: WorkspaceId) -> SourceInfo {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
        SourceInfo {
            name: self.name.clone(),
            kind: self.kind,
            path: format!("/hooks/{workspace}/{}", utf8_percent_encode(&self.name, ESCAPED)),
            profile: self.profile.clone(),
            on_busy: self.on_busy,
            debounce_seconds: self.debounce.as_secs_f64(),
            created_at: self.created_at,
        }
    }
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
    /// How long a run waits for more events of its session; 10 at most.
    pub debounce_seconds: Option<f64>,
    /// A Telegram, Slack or GitHub token. With it, answers go back to where the event came from.
    pub reply_token: Option<String>,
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
