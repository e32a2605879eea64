//! From what a sender wrote to where the message goes.

use super::Party;
use synapse_core::chat::{Entry, Role, Route, Thread, ThreadKind};
use synapse_core::{Error, MessageId, Result, ThreadId, Workspace, name, target};
use synapse_store::chat::threads;
use synapse_store::reactions::sessions;
use synapse_store::{Db, bus::names};

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Address {
    pub target: Option<String>,
    pub thread_id: Option<ThreadId>,
    pub reply_to_id: Option<MessageId>,
    /// The name of a channel, which wins over the rest.
    pub channel: Option<String>,
}

impl Address {
    /// The route, if it takes no query to tell.
    pub fn plain_route(&self, workspace: &Workspace, sender: &Party) -> Option<Result<Route>> {
        let is_plain = self.thread_id.is_none() && self.reply_to_id.is_none() && self.channel.is_none();
        is_plain.then(|| Route::in_main(workspace, &sender.actor, self.target.as_deref()))
    }

    /// The route, and the message that is quoted.
    pub fn resolve(&self, db: &Db, workspace: &Workspace, sender: &Party) -> Result<(Route, Option<Entry>)> {
        let quoted = self.reply_to_id.map(|id| sender.message(db, workspace, id)).transpose()?;
        if let Some(channel) = &self.channel {
            return Ok((route_in(db, workspace, &sender.channel(db, workspace, channel)?, sender)?, quoted));
        }
        let target = self.target.as_deref().filter(|target| !target.trim().is_empty());
        let followed = quoted.as_ref().filter(|_| target.is_none());
        let thread = self.thread_id.or(followed.map(|quoted| quoted.message.thread_id));
        let route = match thread.filter(|&thread| thread != workspace.main) {
            Some(_) if target.is_some_and(|target| !target::is_everyone(target)) => {
                return Err(Error::bad_request("a message in a channel or session goes to those in it; omit target"));
            }
            Some(thread) => route_in(db, workspace, &sender.thread(db, workspace, thread)?, sender)?,
            None => {
                let followed = followed.filter(|quoted| quoted.thread_kind == ThreadKind::Main);
                Route::in_main(workspace, &sender.actor, followed.map_or(target, |quoted| answering(quoted, sender)))?
            }
        };
        Ok((route, quoted))
    }
}

/// The target of a reply in the main chat, which is as public as the message that it quotes.
fn answering<'a>(quoted: &'a Entry, sender: &Party) -> Option<&'a str> {
    let message = &quoted.message;
    match quoted.audience.is_public() {
        true => (!sender.actor.is_person()).then_some(name::ALL),
        false if message.role == Role::System => Some(name::PEOPLE),
        false if message.is_from(sender.name()) => message.target.as_deref(),
        false => Some(&message.sender),
    }
}

/// A channel's messages go to its members. A session's go to its profile, and to the people who wrote in it.
pub(crate) fn route_in(db: &Db, workspace: &Workspace, thread: &Thread, sender: &Party) -> Result<Route> {
    let mut names = threads::members(db, thread.id)?;
    if thread.kind == ThreadKind::Session {
        let profile = sessions::find(db, workspace.id, thread.id)?.map(|session| session.profile);
        let is_person = |name: &str| workspace.roster.named(name).is_some_and(|member| !member.is_mind());
        names.retain(|name| Some(name) == profile.as_ref() || is_person(name));
    }
    Ok(Route::in_thread(thread, &workspace.roster, &sender.actor, names))
}

/// Refuses a target that is most likely a slip of the hand. The bus has receipts to say so instead.
pub(super) fn check_known(db: &Db, workspace: &Workspace, route: &Route) -> Result<()> {
    for address in &route.unmatched {
        if workspace.roster.holder(address).is_some() {
            return Err(Error::unknown_target(format!("{address:?} has been removed from this workspace")));
        }
        if !names::was_seen(db, workspace.id, address)? {
            return Err(Error::unknown_target(format!("no person, mind or agent here has answered to {address:?}")));
        }
    }
    Ok(())
}
