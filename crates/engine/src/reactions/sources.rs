use crate::{AsPerson, secret};
use std::time::Duration;
use synapse_core::reaction::{IssuedSource, LONGEST_DEBOUNCE, NewSource, Source, SourceInfo, SourcePatch, Sources};
use synapse_core::{Error, Result, SourceId, name};
use synapse_store::reactions::sources;

impl AsPerson {
    pub async fn create_source(&self, wanted: NewSource) -> Result<IssuedSource> {
        let name = name::validate(&wanted.name)?;
        let secret = wanted.secret.as_deref().map_or_else(|| Ok(secret::random()), checked_secret)?;
        self.change(move |tx, _| {
            let workspace = tx.workspace();
            if let Ok(taken) = workspace.source_named(&name) {
                return Err(Error::name_taken(format!("there is already a source named {:?}", taken.name)));
            }
            let source = Source {
                id: SourceId::default(),
                name: name.clone(),
                kind: wanted.kind,
                secret: secret.clone(),
                profile: wanted.profile.as_deref().map(|typed| workspace.profile(typed)).transpose()?,
                on_busy: wanted.on_busy,
                debounce: checked_debounce(wanted.debounce_seconds.unwrap_or(0.0))?,
                created_at: tx.now,
                reply_token: wanted.reply_token.clone(),
            };
            sources::add(tx, &source)?;
            Ok(IssuedSource { source: source.info(workspace.id), secret: source.secret })
        })
        .await
    }

    pub fn sources(&self) -> Sources {
        Sources { sources: self.space.workspace().sources.iter().map(|source| source.info(self.space.id)).collect() }
    }

    pub async fn change_source(&self, name: String, patch: SourcePatch) -> Result<SourceInfo> {
        self.change(move |tx, _| {
            let workspace = tx.workspace();
            let mut source = workspace.source_named(&name)?.clone();
            if let Some(secret) = &patch.secret {
                source.secret = checked_secret(secret)?;
            }
            if let Some(profile) = &patch.profile {
                source.profile = profile.as_deref().map(|typed| workspace.profile(typed)).transpose()?;
            }
            source.on_busy = patch.on_busy.unwrap_or(source.on_busy);
            source.debounce = patch.debounce_seconds.map_or(Ok(source.debounce), checked_debounce)?;
            sources::update(tx, &source).map(|()| source.info(workspace.id))
        })
        .await
    }

    pub async fn remove_source(&self, name: String) -> Result<()> {
        self.change(move |tx, _| sources::remove(tx, tx.workspace().source_named(&name)?.id)).await
    }
}

/// A header cannot carry spaces at its ends, so they are not part of a secret.
fn checked_secret(typed: &str) -> Result<String> {
    match typed.trim() {
        secret if (1..=1024).contains(&secret.len()) => Ok(secret.into()),
        _ => Err(Error::bad_request("a secret has from 1 to 1024 bytes; leave it out to get a random one")),
    }
}

/// A longer one is taken as the longest.
fn checked_debounce(seconds: f64) -> Result<Duration> {
    if seconds < 0.0 {
        return Err(Error::bad_request("debounce_seconds must be 0 or more"));
    }
    Ok(synapse_core::seconds(seconds).min(LONGEST_DEBOUNCE))
}
