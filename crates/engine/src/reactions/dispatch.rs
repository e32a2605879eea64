//! Routing stored events. Each source has one task, which takes them in the order stored.

use super::record;
use crate::AsPerson;
use crate::space::Space;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use synapse_core::reaction::{Preview, PreviewRequest, Reading, Rules};
use synapse_core::{Result, SourceId, Timestamp, Workspace};
use synapse_store::reactions::events;
use tokio::runtime::Handle;
use tokio::sync::Notify;

const EVENTS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4 << 20;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Dispatchers {
    runtime: Handle,
    wakers: Mutex<HashMap<SourceId, Arc<Notify>>>,
    /// The routing document of this version, compiled.
    rules: Mutex<Option<(u32, Arc<Rules>)>>,
}

impl Default for Dispatchers {
    fn default() -> Self {
        Self { runtime: Handle::current(), wakers: Mutex::default(), rules: Mutex::default() }
    }
}

impl Dispatchers {
    /// Starts the tasks of new sources, and ends those of deleted ones.
    pub fn follow(&self, space: &Arc<Space>, workspace: &Workspace) {
        let mut wakers = self.wakers.lock();
        wakers.extract_if(|&id, _| workspace.source(id).is_none()).for_each(|(_, waker)| waker.notify_one());
        for source in &workspace.sources {
            wakers.entry(source.id).or_insert_with(|| {
                let waker = Arc::new(Notify::new());
                let task = run(space.clone(), source.id, waker.clone());
                self.runtime.spawn(space.stopping.clone().run_until_cancelled_owned(task));
                waker
            });
        }
    }

    pub(super) fn wake(&self, source: SourceId) {
        self.wakers.lock().get(&source).into_iter().for_each(|waker| waker.notify_one());
    }

    fn rules(&self, workspace: &Workspace) -> Result<Arc<Rules>> {
        let mut compiled = self.rules.lock();
        match &*compiled {
            Some((version, rules)) if *version == workspace.routing.version => Ok(rules.clone()),
            _ => Ok(compiled
                .insert((workspace.routing.version, Arc::new(Rules::parse(&workspace.routing.content)?)))
                .1
                .clone()),
        }
    }
}

async fn run(space: Arc<Space>, source: SourceId, waker: Arc<Notify>) {
    while space.workspace().source(source).is_some() {
        match dispatch_next(&space, source).await {
            Ok(0) => waker.notified().await,
            Ok(_) => {}
            Err(error) => {
                tracing::warn!(cause = error.cause_or_detail(), "dispatching failed, and will be tried again");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }
}

/// Returns how many events it dispatched.
async fn dispatch_next(space: &Arc<Space>, source: SourceId) -> Result<usize> {
    let deciding = space.clone();
    let decided = space.store.read(move |db| {
        let pending = events::pending(db, source, EVENTS_AT_ONCE, BYTES_AT_ONCE)?;
        let rules = deciding.dispatchers.rules(&deciding.workspace())?;
        let decided = pending
            .into_iter()
            .map(|event| (rules.decide(&event.source, &event.payload, Reading::of_generic(&event.payload)), event));
        Ok(decided.collect::<Vec<_>>())
    });
    let (decided, recording) = (decided.await?, space.clone());
    if decided.is_empty() {
        return Ok(0);
    }
    let recorded = space.store.write(space.id, move |tx| {
        let workspace = tx.workspace();
        let Some(source) = workspace.source(source) else { return Ok(0) };
        decided.iter().try_for_each(|(decision, event)| record::carry_out(tx, &recording, source, event, decision))?;
        Ok(decided.len())
    });
    recorded.await
}

impl AsPerson {
    /// What would become of a payload. It changes nothing.
    pub async fn preview_routing(&self, request: PreviewRequest) -> Result<Preview> {
        self.read(move |db, caller| {
            let workspace = caller.space.workspace();
            let source = workspace.source_named(&request.source)?;
            let rules = match &request.content {
                Some(draft) => Arc::new(Rules::parse(draft)?),
                None => caller.space.dispatchers.rules(&workspace)?,
            };
            let decision = rules.decide(&source.name, &request.payload, Reading::of_generic(&request.payload));
            let session = record::newest_session(db, source, &decision)?;
            let joined =
                session.filter(|session| session.is_joinable(workspace.settings.session_ttl(), Timestamp::now()));
            Ok(Preview {
                profile: record::profile_for(&workspace, source, &decision, joined.as_ref())?,
                session_key: decision.session_key,
                request: decision.request,
                decided_by: decision.decided_by,
                reason: decision.reason,
                ignored: decision.ignore,
            })
        })
        .await
    }
}
