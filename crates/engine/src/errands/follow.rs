//! Waiting for an errand's answer, and reading it as it is written.

use super::{Errand, ErrandState};
use crate::Caller;
use crate::streams::Onlooker;
use std::time::Duration;
use synapse_core::Result;
use tokio::time::{self, Instant};

/// An answer wakes its follower. Lesser changes, such as a mind taking the request, are found by looking again.
const LOOK_EVERY: Duration = Duration::from_secs(1);

pub struct Following {
    /// As it was last seen.
    pub errand: Errand,
    caller: Caller,
    draft: Onlooker,
    rings: u64,
    next_look: Instant,
}

pub enum ErrandNews {
    /// More of the answer. Unless it `continues`, what came before broke off and does not count.
    Text { text: String, continues: bool },
    /// [`Following::errand`] has a new state.
    Progress,
}

impl Caller {
    pub fn follow_errand(&self, errand: Errand) -> Following {
        let draft = self.space.drafts.watch(errand.request.id);
        Following { errand, caller: self.clone(), draft, rings: 0, next_look: Instant::now() }
    }
}

impl Following {
    /// None once the errand has ended, or the hub is stopping.
    pub async fn next(&mut self) -> Result<Option<ErrandNews>> {
        let space = self.caller.space.clone();
        let bell = space.bells.of(self.caller.member.id);
        while self.errand.state.is_open() && !space.stopping.is_cancelled() {
            self.caller.confirm(&space.workspace())?;
            if Instant::now() >= self.next_look {
                (self.rings, self.next_look) = (bell.rings(), Instant::now() + LOOK_EVERY);
                let errand = self.caller.errand(&self.errand.agent, self.errand.request.id).await?;
                if self.has_moved_on_to(&errand.state) {
                    self.errand = errand;
                    return Ok(Some(ErrandNews::Progress));
                }
            }
            if self.draft.is_being_written() && self.has_moved_on_to(&ErrandState::Working) {
                self.errand.state = ErrandState::Working;
                return Ok(Some(ErrandNews::Progress));
            }
            if let Some((text, continues)) = self.draft.unread() {
                return Ok(Some(ErrandNews::Text { text, continues }));
            }
            let may_be_answered = tokio::select! {
                () = self.draft.changed() => !self.draft.is_being_written(),
                () = bell.rung_after(self.rings) => true,
                () = time::sleep_until(self.next_look) => true,
            };
            if may_be_answered {
                self.next_look = Instant::now();
            }
        }
        Ok(None)
    }

    /// The errand once it has ended, or as it is when the hub stops.
    pub async fn outcome(mut self) -> Result<Errand> {
        while self.next().await?.is_some() {}
        Ok(self.errand)
    }

    fn has_moved_on_to(&self, state: &ErrandState) -> bool {
        !state.is_open() || matches!((&self.errand.state, state), (ErrandState::Waiting, ErrandState::Working))
    }
}
