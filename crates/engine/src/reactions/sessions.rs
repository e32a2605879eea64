use crate::AsPerson;
use synapse_core::reaction::{Session, SessionQuery, Sessions};
use synapse_core::{Error, Result, ThreadId};
use synapse_store::reactions::sessions;

impl AsPerson {
    pub async fn sessions(&self, query: SessionQuery) -> Result<Sessions> {
        let source = self.space.workspace().source_filter(query.source.as_deref())?;
        self.read(move |db, caller| {
            let mut sessions = sessions::list(db, caller.space.id, source, query.paging())?;
            Ok(Sessions { page: query.paging().cut(&mut sessions), sessions })
        })
        .await
    }

    pub async fn session(&self, id: ThreadId) -> Result<Session> {
        let session = self.read(move |db, caller| sessions::find(db, caller.space.id, id)).await?;
        session.ok_or_else(|| Error::not_found(format!("there is no session {id}")))
    }
}
