//! The tasks of the sources that get their events by themselves.

use super::{clock, polling};
use crate::space::Space;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::sync::Arc;
use synapse_core::reaction::{Schedule, Source};
use synapse_core::{SourceId, Workspace};
use tokio_util::sync::{CancellationToken, DropGuard};

#[derive(Clone, PartialEq)]
enum Feed {
    Polling { token: String },
    Clock(Schedule),
}

impl Feed {
    fn of(source: &Source) -> Option<Self> {
        let polling = source.reply_token.clone().filter(|_| source.polling).map(|token| Self::Polling { token });
        polling.or_else(|| source.schedule.clone().map(Self::Clock))
    }

    async fn run(self, space: Arc<Space>, source: SourceId) {
        match self {
            Self::Polling { token } => polling::run(&space, source, &token).await,
            Self::Clock(schedule) => clock::run(&space, source, &schedule).await,
        }
    }
}

/// Dropping a feed's guard ends its task.
#[derive(Default)]
pub(crate) struct Feeds(Mutex<HashMap<SourceId, (Feed, DropGuard)>>);

impl Feeds {
    /// Ends the tasks of sources that have changed or gone, and starts those that are missing.
    pub fn follow(&self, space: &Arc<Space>, workspace: &Workspace) {
        let mut running = self.0.lock();
        running.retain(|&id, (feed, _)| workspace.source(id).and_then(Feed::of).as_ref() == Some(feed));
        for (id, feed) in workspace.sources.iter().filter_map(|source| Some((source.id, Feed::of(source)?))) {
            running.entry(id).or_insert_with(|| {
                let (ended, task) = (CancellationToken::new(), feed.clone().run(space.clone(), id));
                let guard = ended.clone().drop_guard();
                space.spawn_on_duty(async move { _ = ended.run_until_cancelled(task).await });
                (feed, guard)
            });
        }
    }

    pub fn forget_all(&self) {
        self.0.lock().clear();
    }
}
