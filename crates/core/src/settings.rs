//! What the people of a workspace can set.

use crate::reaction::OnBusy;
use crate::{DAY, Error, Result, Workspace, json, seconds};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    /// A polled message that is still unacknowledged after this long comes once more.
    pub redeliver_after_seconds: f64,
    /// An event joins a session that has been idle for less than this. With 0, every session is fresh.
    pub reaction_session_ttl_minutes: f64,
    /// What an event does when its session is running, unless its rule or its source says.
    pub on_busy: OnBusy,
    /// Who answers when neither a rule, the session nor the source names anyone.
    #[schema(required)]
    pub default_profile: Option<String>,
    pub run_timeout_seconds: f64,
    /// Once this many tokens are spent on a day, in UTC, runs wait for the next.
    pub daily_token_budget: u64,
    /// Messages, sessions and events that are older than this, and done with, are removed. Null keeps all.
    #[schema(required)]
    pub retention_days: Option<f64>,
    /// How long a person has to read a message before they are notified of it.
    pub notify_after_seconds: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            redeliver_after_seconds: 600.0,
            reaction_session_ttl_minutes: 1440.0,
            on_busy: OnBusy::Fresh,
            default_profile: None,
            run_timeout_seconds: 600.0,
            daily_token_budget: 5_000_000,
            retention_days: None,
            notify_after_seconds: 30.0,
        }
    }
}

/// The settings to change. The others stay.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsPatch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redeliver_after_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reaction_session_ttl_minutes: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_busy: Option<OnBusy>,
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub default_profile: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_timeout_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_token_budget: Option<u64>,
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub retention_days: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notify_after_seconds: Option<f64>,
}

impl Settings {
    pub fn patched(self, patch: SettingsPatch) -> Self {
        Self {
            redeliver_after_seconds: patch.redeliver_after_seconds.unwrap_or(self.redeliver_after_seconds),
            reaction_session_ttl_minutes: patch
                .reaction_session_ttl_minutes
                .unwrap_or(self.reaction_session_ttl_minutes),
            on_busy: patch.on_busy.unwrap_or(self.on_busy),
            default_profile: patch.default_profile.unwrap_or(self.default_profile),
            run_timeout_seconds: patch.run_timeout_seconds.unwrap_or(self.run_timeout_seconds),
            daily_token_budget: patch.daily_token_budget.unwrap_or(self.daily_token_budget),
            retention_days: patch.retention_days.unwrap_or(self.retention_days),
            notify_after_seconds: patch.notify_after_seconds.unwrap_or(self.notify_after_seconds),
        }
    }

    pub fn redeliver_after(&self) -> Duration {
        seconds(self.redeliver_after_seconds)
    }

    pub fn retention(&self) -> Option<Duration> {
        self.retention_days.map(|days| seconds(days * DAY.as_secs_f64()))
    }

    pub fn notify_after(&self) -> Duration {
        seconds(self.notify_after_seconds)
    }

    pub fn session_ttl(&self) -> Duration {
        seconds(self.reaction_session_ttl_minutes * 60.0)
    }
}

impl SettingsPatch {
    /// The patch as it will be stored, unless it makes no sense.
    pub fn checked(mut self, workspace: &Workspace) -> Result<Self> {
        let positive = [
            ("redeliver_after_seconds", self.redeliver_after_seconds),
            ("run_timeout_seconds", self.run_timeout_seconds),
            ("retention_days", self.retention_days.flatten()),
        ];
        if let Some((name, _)) = positive.iter().find(|(_, value)| value.is_some_and(|value| value <= 0.0)) {
            return Err(Error::bad_request(format!("{name} must be above 0")));
        }
        if self.reaction_session_ttl_minutes.is_some_and(|minutes| minutes < 0.0) {
            return Err(Error::bad_request("reaction_session_ttl_minutes must be 0 or more"));
        }
        if self.notify_after_seconds.is_some_and(|seconds| !(0.0..=3600.0).contains(&seconds)) {
            return Err(Error::bad_request("notify_after_seconds must be from 0 to 3600"));
        }
        if let Some(Some(named)) = &mut self.default_profile {
            *named = workspace.profile(named)?;
        }
        Ok(self)
    }
}
