use super::{Arrival, Decision, Session, Source};
use crate::{Result, ThreadId, Timestamp, Workspace};

/// Where an event's record goes, and who answers it there.
#[derive(Clone, Debug)]
pub struct Place {
    pub profile: String,
    /// Without one, it opens a session.
    pub joined: Option<Session>,
    pub continues_id: Option<ThreadId>,
}

impl Place {
    /// `newest` is the newest session with the decision's key. It fails if the decision names a profile that does
    /// not exist; one that was removed from the session, the source or the settings is passed over.
    pub fn of(
        workspace: &Workspace,
        source: &Source,
        decision: &Decision,
        newest: Option<Session>,
        now: Timestamp,
    ) -> Result<Self> {
        let on_busy = decision.on_busy.or(source.on_busy).unwrap_or(workspace.settings.on_busy);
        let arrival = newest
            .as_ref()
            .map_or(Arrival::StartsAnew, |it| it.meets_event(workspace.settings.session_ttl(), on_busy, now));
        let earlier = newest.filter(|_| arrival != Arrival::StartsAnew);
        let profile = match &decision.profile {
            Some(named) => workspace.profile(named)?,
            None => workspace.usual_profile(earlier.iter().map(|session| &session.profile).chain(&source.profile)),
        };
        let continues_id = earlier.as_ref().filter(|_| arrival == Arrival::Continues).map(|busy| busy.id);
        Ok(Self { profile, joined: earlier.filter(|_| arrival == Arrival::Joins), continues_id })
    }
}
