use super::{LONGEST_DEBOUNCE, OnBusy, Schedule, SourceInfo, SourceKind, SourcePatch};
use crate::{Error, Result, SourceId, Timestamp, Workspace, WorkspaceId};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::time::Duration;

const EVERYONE: &str = "*";
/// People often write a thought as several messages.
const CHAT_DEBOUNCE: Duration = Duration::from_millis(1500);
const SENDER_BYTES: usize = 128;

/// A place that events come from.
#[derive(Clone)]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub kind: SourceKind,
    pub secret: String,
    pub profile: Option<String>,
    pub on_busy: Option<OnBusy>,
    pub debounce: Duration,
    pub created_at: Timestamp,
    /// The service's API token, with which answers go back.
    pub reply_token: Option<String>,
    pub allow_senders: Vec<String>,
    pub polling: bool,
    pub mentions_only: bool,
    /// A Telegram bot's username, known once `mentions_only` needs it.
    pub bot_name: Option<String>,
    pub schedule: Option<Schedule>,
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Source {
    /// With the defaults of its kind.
    pub fn new(name: String, kind: SourceKind, secret: String) -> Self {
        let is_chat = matches!(kind, SourceKind::Telegram | SourceKind::Slack);
        Self {
            id: SourceId::default(),
            name,
            kind,
            secret,
            profile: None,
            on_busy: None,
            debounce: if is_chat { CHAT_DEBOUNCE } else { Duration::ZERO },
            created_at: Timestamp::default(),
            reply_token: None,
            allow_senders: Vec::new(),
            polling: false,
            mentions_only: false,
            bot_name: None,
            schedule: None,
        }
    }

    pub fn allows(&self, sender: &str) -> bool {
        self.allow_senders.iter().any(|allowed| allowed == EVERYONE || allowed.eq_ignore_ascii_case(sender))
    }

    pub fn allows_all(&self) -> bool {
        self.allows(EVERYONE)
    }

    /// Refuses what the source's kind has no use for, so that no setting is silently without effect.
    pub fn patched(&self, patch: &SourcePatch, workspace: &Workspace) -> Result<Self> {
        let mut source = self.clone();
        if let Some(secret) = &patch.secret {
            source.secret = checked_secret(secret)?;
        }
        if let Some(profile) = &patch.profile {
            source.profile = profile.as_deref().map(|typed| workspace.profile(typed)).transpose()?;
        }
        if let Some(token) = &patch.reply_token {
            source.reply_token = token.as_deref().map(checked_token).transpose()?;
        }
        if let Some(senders) = &patch.allow_senders {
            source.allow_senders = senders.iter().map(|typed| checked_sender(typed)).collect::<Result<_>>()?;
        }
        source.on_busy = patch.on_busy.unwrap_or(self.on_busy);
        source.debounce = patch.debounce_seconds.map_or(Ok(self.debounce), checked_debounce)?;
        source.polling = patch.polling.unwrap_or(self.polling);
        source.mentions_only = patch.mentions_only.unwrap_or(self.mentions_only);
        source.schedule = patch.schedule.clone().or(source.schedule);
        source.misfit().map_or(Ok(source), |misfit| Err(Error::bad_request(misfit)))
    }

    fn misfit(&self) -> Option<&'static str> {
        use SourceKind::{Github, Slack, Telegram};
        let (kind, has_token) = (self.kind, self.replies_outward());
        let is_bot = kind == Telegram && has_token;
        let misfits = [
            (
                has_token && !matches!(kind, Telegram | Slack | Github),
                "only a telegram, slack or github source has a reply_token",
            ),
            (self.polling && !is_bot, "polling is for a telegram source with a reply_token"),
            (
                self.mentions_only && !is_bot && kind != Slack,
                "mentions_only is for a slack source, or a telegram source with a reply_token",
            ),
            (
                self.schedule.is_some() != (kind == SourceKind::Schedule),
                "a source of the kind schedule, and no other, has a schedule: {cron, time_zone, text}",
            ),
            (self.schedule.as_ref().is_some_and(|it| it.text.trim().is_empty()), "a schedule needs a text to ask"),
        ];
        misfits.into_iter().find_map(|(applies, misfit)| applies.then_some(misfit))
    }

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
            replies_outward: self.replies_outward(),
            allow_senders: self.allow_senders.clone(),
            polling: self.polling,
            mentions_only: self.mentions_only,
            schedule: self.schedule.clone(),
            created_at: self.created_at,
        }
    }
}

/// A header cannot carry spaces at its ends, so they are not part of a secret.
fn checked_secret(typed: &str) -> Result<String> {
    match typed.trim() {
        secret if (1..=1024).contains(&secret.len()) => Ok(secret.into()),
        _ => Err(Error::bad_request("a secret has from 1 to 1024 bytes; leave it out to get a random one")),
    }
}

fn checked_token(typed: &str) -> Result<String> {
    match typed.trim() {
        token if (1..=1024).contains(&token.len()) && token.bytes().all(|it| it.is_ascii_graphic()) => Ok(token.into()),
        _ => Err(Error::bad_request("a reply_token is one word, of up to 1024 ASCII characters")),
    }
}

fn checked_sender(typed: &str) -> Result<String> {
    match typed.trim() {
        id if (1..=SENDER_BYTES).contains(&id.len()) && !id.starts_with('@') => Ok(id.into()),
        _ => {
            Err(Error::bad_request("allow_senders takes the service's user ids, as a held event shows them, or \"*\""))
        }
    }
}

/// A longer one is taken as the longest.
fn checked_debounce(seconds: f64) -> Result<Duration> {
    if seconds < 0.0 {
        return Err(Error::bad_request("debounce_seconds must be 0 or more"));
    }
    Ok(crate::seconds(seconds).min(LONGEST_DEBOUNCE))
}
