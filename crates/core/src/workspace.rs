//! A workspace's slowly changing state, small enough to keep in memory whole.

use crate::accounts::{Actor, BusToken, Roster};
use crate::notifications::Notifier;
use crate::outbox::Subscription;
use crate::reaction::{Document, Instructions, Profile, Source};
use crate::{
    Error, MessageId, NotifierId, Result, Settings, SourceId, ThreadId, TokenId, WebhookId, WorkspaceId, name,
};
use std::collections::BTreeMap;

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
    /// The agents whose deliveries are held, each with the last message from before that.
    pub paused: BTreeMap<String, MessageId>,
    pub sources: Vec<Source>,
    /// Those that are models, the built-in `assistant` among them.
    pub profiles: Vec<Profile>,
    pub reaction: Instructions,
    pub routing: Instructions,
    pub webhooks: Vec<Subscription>,
    pub notifiers: Vec<Notifier>,
}

impl Workspace {
    pub fn bus_token(&self, id: TokenId) -> Option<&BusToken> {
        self.bus_tokens.iter().find(|token| token.id == id)
    }

    pub fn is_paused(&self, actor: &Actor) -> bool {
        self.paused.contains_key(actor.account())
    }

    pub fn source(&self, id: SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| source.id == id)
    }

    pub fn webhook(&self, id: WebhookId) -> Option<&Subscription> {
        self.webhooks.iter().find(|webhook| webhook.id == id)
    }

    pub fn notifier(&self, id: NotifierId) -> Option<&Notifier> {
        self.notifiers.iter().find(|notifier| notifier.id == id)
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
        let mind = self.roster.mind_named(typed.trim()).map(|mind| &mind.name);
        let name = mind.or_else(|| Some(&self.model_profile(typed)?.name));
        name.cloned()
            .ok_or_else(|| Error::bad_request(format!("{typed:?} is neither a profile nor a mind of this workspace")))
    }

    pub fn model_profile(&self, typed: &str) -> Option<&Profile> {
        let wanted = name::fold(typed.trim());
        self.profiles.iter().find(|profile| name::fold(&profile.name) == wanted)
    }

    /// The first of `named` that still exists, else the default profile, else `assistant`.
    pub fn usual_profile<'a>(&'a self, named: impl IntoIterator<Item = &'a String>) -> String {
        let mut candidates = named.into_iter().chain(&self.settings.default_profile);
        candidates.find_map(|name| self.profile(name).ok()).unwrap_or(name::ASSISTANT.into())
    }

    pub fn instructions(&self, doc: Document) -> &Instructions {
        match doc {
            Document::Reaction => &self.reaction,
            Document::Routing => &self.routing,
        }
    }
}
