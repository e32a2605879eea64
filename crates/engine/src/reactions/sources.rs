use crate::signal::Signal;
use crate::space::Space;
use crate::{AsPerson, secret};
use serde_json::json;
use std::sync::Arc;
use synapse_core::reaction::{IssuedSource, NewSource, Source, SourceInfo, SourceKind, SourcePatch, Sources};
use synapse_core::sources::{schedule, service, standard};
use synapse_core::{Error, Result, name};
use synapse_store::Tx;
use synapse_store::reactions::{events, sources};

impl AsPerson {
    pub async fn create_source(&self, wanted: NewSource) -> Result<IssuedSource> {
        let (name, kind) = (name::validate(&wanted.name)?, wanted.kind);
        let secret = match kind {
            SourceKind::Standard => standard::secret_of(&rand::random::<[u8; 32]>()),
            _ => secret::random(),
        };
        let (blank, patch) = (Source::new(name, kind, secret), SourcePatch::from(wanted));
        let bot_name = self.bot_name(&blank, &patch).await?;
        self.change(move |tx, _| {
            if let Ok(taken) = tx.workspace().source_named(&blank.name) {
                return Err(Error::name_taken(format!("there is already a source named {:?}", taken.name)));
            }
            let source = Source { created_at: tx.now, bot_name: bot_name.clone(), ..patched(tx, &blank, &patch)? };
            sources::add(tx, &source)?;
            Ok(IssuedSource { source: source.info(tx.id()), secret: source.secret })
        })
        .await
    }

    pub fn sources(&self) -> Sources {
        Sources { sources: self.space.workspace().sources.iter().map(|source| source.info(self.space.id)).collect() }
    }

    pub async fn change_source(&self, name: String, patch: SourcePatch) -> Result<SourceInfo> {
        let bot_name = self.bot_name(self.space.workspace().source_named(&name)?, &patch).await?;
        self.write(move |tx, caller| {
            let before = tx.workspace().source_named(&name)?.clone();
            let source =
                Source { bot_name: bot_name.clone().or(before.bot_name.clone()), ..patched(tx, &before, &patch)? };
            if source.schedule != before.schedule {
                sources::mark_fired(tx, source.id)?;
            }
            save(tx, &caller.space, &source).map(|()| source.info(tx.id()))
        })
        .await
    }

    pub async fn remove_source(&self, name: String) -> Result<()> {
        self.change(move |tx, _| sources::remove(tx, tx.workspace().source_named(&name)?.id)).await
    }

    /// A Telegram update does not say which name is the bot's, so Telegram is asked when that starts to matter.
    async fn bot_name(&self, source: &Source, patch: &SourcePatch) -> Result<Option<String>> {
        let source = source.patched(patch, &self.space.workspace())?;
        let is_news = patch.mentions_only.is_some() || patch.reply_token.is_some();
        let matters = source.kind == SourceKind::Telegram && source.mentions_only && is_news;
        let Some(token) = source.reply_token.filter(|_| matters) else { return Ok(None) };
        let bot = self.space.outside.telegram.call(&token, "getMe", &json!({})).await.map_err(|failure| {
            let detail = format!("mentions_only needs the bot's name, but {failure}");
            if failure.is_passing() { Error::unavailable(detail) } else { Error::bad_request(detail) }
        })?;
        Ok(bot["username"].as_str().map(Into::into))
    }
}

fn patched(tx: &Tx, source: &Source, patch: &SourcePatch) -> Result<Source> {
    let source = source.patched(patch, &tx.workspace())?;
    service(source.kind).check_secret(&source.secret)?;
    source.schedule.iter().try_for_each(|it| schedule::next_after(it, tx.now).map(drop))?;
    Ok(source)
}

/// Stores the source, and dispatches what is held from the senders whom it now allows.
pub(super) fn save(tx: &mut Tx, space: &Arc<Space>, source: &Source) -> Result<()> {
    sources::update(tx, source)?;
    for sender in events::held_senders(tx, source.id)?.iter().filter(|sender| source.allows(sender)) {
        events::release(tx, source.id, sender)?;
    }
    // The dispatcher must find the new list when it wakes.
    space.renew(tx)?;
    space.emit(tx, Signal::EventsPending(source.id));
    Ok(())
}
