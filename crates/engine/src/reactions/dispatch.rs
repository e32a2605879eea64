//! Routing stored events. Each source has one task, which takes them in the order stored.

use super::{decide::Decider, record};
use crate::space::Space;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use synapse_core::reaction::{Decision, Event, Rules};
use synapse_core::{Result, SourceId, Workspace};
use synapse_store::reactions::events;

use tokio::sync::Notify;

const EVENTS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4 << 20;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Dispatchers {
    wakers: Mutex<HashMap<SourceId, Arc<Notify>>>,
    /// The routing document of this version, compiled.
    rules: Mutex<Option<(u32, Arc<Rules>)>>,
}

impl Dispatchers {
    /// Starts the tasks of new sources, and ends those of deleted ones.
    pub fn follow(&self, space: &Arc<Space>, workspace: &Workspace) {
        let mut wakers = self.wakers.lock();
        wakers.extract_if(|&id, _| workspace.source(id).is_none()).for_each(|(_, waker)| waker.notify_one());
        for source in &workspace.sources {
            wakers.entry(source.id).or_insert_with(|| {
                let waker = Arc::new(Notify::new());
                space.spawn_on_duty(run(space.clone(), source.id, waker.clone()));
                waker
            });
        }
    }

    pub fn forget_all(&self) {
        self.wakers.lock().clear();
    }

    pub fn wake(&self, source: SourceId) {
        self.wakers.lock().get(&source).into_iter().for_each(|waker| waker.notify_one());
    }

    pub(super) fn rules(&self, workspace: &Workspace) -> Result<Arc<Rules>> {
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
    let drafting = space.clone();
    let drafted = space.store.read(move |db| {
        let pending = events::pending(db, source, EVENTS_AT_ONCE, BYTES_AT_ONCE)?;
        let rules = drafting.dispatchers.rules(&drafting.workspace())?;
        let drafts = pending.into_iter().map(|event| (Decider::draft(&rules, &event.source, &event.payload), event));
        Ok((drafts.collect::<Vec<_>>(), rules))
    });
    let (drafts, rules) = drafted.await?;
    let (count, mut decider, mut decided) = (drafts.len(), Decider::new(space, rules), Vec::new());
    for (draft, event) in drafts {
        // What is decided does not wait for the model.
        if decider.needs_the_model(&draft) {
            carry_out(space, source, std::mem::take(&mut decided)).await?;
        }
        decided.push((decider.decide(&event.source, &event.payload, draft).await?, event));
    }
    carry_out(space, source, decided).await.map(|()| count)
}

async fn carry_out(space: &Arc<Space>, source: SourceId, decided: Vec<(Decision, Event)>) -> Result<()> {
    if decided.is_empty() {
        return Ok(());
    }
    let recording = space.clone();
    let recorded = space.write_on_duty(move |tx| {
        let workspace = tx.workspace();
        let Some(source) = workspace.source(source) else { return Ok(()) };
        decided.iter().try_for_each(|(decision, event)| record::carry_out(tx, &recording, source, event, decision))
    });
    recorded.await
}
