use crate::AsPerson;
use crate::chat::{Outgoing, route_in};
use synapse_core::reaction::{NewSession, Session, SessionQuery, Sessions};
use synapse_core::{Result, ThreadId, chat};
use synapse_store::reactions::sessions::{self, Opening};

impl AsPerson {
    pub async fn sessions(&self, query: SessionQuery) -> Result<Sessions> {
        let source = self.space.workspace().source_filter(query.source.as_deref())?;
        self.read(move |db, caller| {
            let mut sessions = sessions::list(db, caller.space.id, source, query.status, query.paging())?;
            Ok(Sessions { page: query.paging().cut(&mut sessions), sessions })
        })
        .await
    }

    pub async fn session(&self, id: ThreadId) -> Result<Session> {
        self.read(move |db, caller| sessions::get(db, caller.space.id, id)).await
    }

    pub async fn start_session(&self, new: NewSession) -> Result<Session> {
        chat::check_content(&new.content, false, &self.space.limits)?;
        self.write(move |tx, caller| {
            let (workspace, person) = (tx.workspace(), caller.party());
            let profile = new
                .profile
                .as_deref()
                .map_or_else(|| Ok(workspace.usual_profile([])), |typed| workspace.profile(typed))?;
            let name = Session::name_for(person.name(), &new.content);
            let session = sessions::open(tx, Opening { name: &name, profile: &profile, ..Opening::default() })?;
            if workspace.roster.named(&profile).is_some() {
                sessions::admit(tx, session.id, &profile, None)?;
            }
            let route = route_in(tx, &workspace, &session.thread(), &person)?;
            Outgoing::new(&person, route, new.content.clone()).deliver(tx, &caller.space)?;
            sessions::get(tx, tx.id(), session.id)
        })
        .await
    }
}
