//! A workspace's slowly changing state, small enough to keep in memory whole.

use crate::accounts::{BusToken, Roster};
use crate::reaction::{Document, Instructions, Source};
use crate::{Error, Result, SourceId, ThreadId, TokenId, WorkspaceId, json, name};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::ToSchema;

/// One consistent view of everything that a request checks before it touches the log.
#[derive(Debug)]
pub struct Workspace {
    pub id: WorkspaceId,
    /// Rises with every change to what is below.
    pub version: i64,
    pub main: ThreadId,
    pub settings: Settings,
    pub roster: Roster,
    pub bus_tokens: Vec<BusToken>,
    pub sources: Vec<Source>,
    pub reaction: Instructions,
    pub routing: Instructions,
}

impl Workspace {
    pub fn bus_token(&self, id: TokenId) -> Option<&BusToken> {
        self.bus_tokens.iter().find(|token| token.id == id)
    }

    pub fn source(&self, id: SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| source.id == id)
    }

    pub fn source_named(&self, typed: &str) -> Result<&Source> {
        let wanted = name::fold(typed.trim());
        let found = self.sources.iter().find(|source| name::fold(&source.name) == wanted);
        found.ok_or_else(|| Error::not_found(format!("there is no source named {typed:?}")))
    }

    /// The source that a list is narrowed to, if any.
    pub fn source_filter(&self, typed: Option<&str>) -> Result<Option<SourceId>> {
        typed.map(|typed| self.source_named(typed).map(|source| source.id)).transpose()
    }

    /// The stored spelling of a name that can answer a session.
    pub fn profile(&self, typed: &str) -> Result<String> {
        self.roster.profile(typed)
    }

    pub fn instructions(&self, doc: Document) -> &Instructions {
        match doc {
            Document::Reaction => &self.reaction,
            Document::Routing => &self.routing,
        }
    }
}

/// What the people of a workspace can set.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    /// A polled message that is still unacknowledged after this long comes once more.
    pub redeliver_after_seconds: f64,
    /// An event joins a session that has been idle for less than this. With 0, every session is fresh.
    pub reaction_session_ttl_minutes: f64,
    /// Who answers when neither a rule, the session nor the source names anyone.
    #[schema(required)]
    pub default_profile: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { redeliver_after_seconds: 600.0, reaction_session_ttl_minutes: 1440.0, default_profile: None }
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
    #[serde(default, deserialize_with = "json::nullable", skip_serializing_if = "Option::is_none")]
    pub default_profile: Option<Option<String>>,
}

impl Settings {
    pub fn patched(&self, patch: &SettingsPatch, roster: &Roster) -> Result<Self> {
        let patched = Self {
            redeliver_after_seconds: patch.redeliver_after_seconds.unwrap_or(self.redeliver_after_seconds),
            reaction_session_ttl_minutes: patch
                .reaction_session_ttl_minutes
                .unwrap_or(self.reaction_session_ttl_minutes),
            default_profile: match &patch.default_profile {
                Some(named) => named.as_deref().map(|name| roster.profile(name)).transpose()?,
                None => self.default_profile.clone(),
            },
        };
        if patched.redeliver_after_seconds <= 0.0 {
            return Err(Error::bad_request("redeliver_after_seconds must be above 0"));
        }
        if patched.reaction_session_ttl_minutes < 0.0 {
            return Err(Error::bad_request("reaction_session_ttl_minutes must be 0 or more"));
        }
        Ok(patched)
    }

    pub fn redeliver_after(&self) -> Duration {
        Duration::try_from_secs_f64(self.redeliver_after_seconds).unwrap_or(Duration::MAX)
    }

    pub fn session_ttl(&self) -> Duration {
        Duration::try_from_secs_f64(self.reaction_session_ttl_minutes * 60.0).unwrap_or(Duration::MAX)
    }
}
