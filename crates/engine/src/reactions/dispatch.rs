//! Routing stored events. Each source has one task, which takes them in the order stored.

use super::draft::Draft;
use super::record::{self, Decided};
use super::{decide::Decider, media};
use crate::outbox;
use crate::space::Space;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;
use std::{ops::Range, sync::Arc, time::Duration};
use synapse_core::outbox::Failed;
use synapse_core::reaction::Rules;
use synapse_core::{Code, Result, SourceId, Workspace};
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
async fn dispatch_next(space: &Arc<Space>, id: SourceId) -> Result<usize> {
    // Taken before the events are read: a sender whom it allows has no older event that is still held.
    let workspace = space.workspace();
    let Some(source) = workspace.source(id).cloned() else { return Ok(0) };
    let dispatching = space.clone();
    let drafted = space.store.read(move |db| {
        let (pending, rules) =
            (events::pending(db, id, EVENTS_AT_ONCE, BYTES_AT_ONCE)?, dispatching.dispatchers.rules(&workspace)?);
        let drafts =
            pending.into_iter().map(|mut event| (Draft::new(&rules, &source, &event.kind, &mut event.payload), event));
        Ok((drafts.collect::<Vec<_>>(), rules, source))
    });
    let (drafts, rules, source) = drafted.await?;
    let (count, mut decider, mut decided) = (drafts.len(), Decider::new(space, rules), Vec::new());
    for (draft, event) in drafts {
        // What is decided does not wait for the model, or for a download.
        if decider.needs_the_model(&draft) || draft.wanted_media().is_some() {
            carry_out(space, id, std::mem::take(&mut decided)).await?;
        }
        let mut draft = decider.decide(&event.source, &event.kind, &event.payload, draft).await?;
        let mut upload = None;
        if let Some(media) = draft.wanted_media() {
            match media::fetch(space, &source, media).await {
                Ok(fetched) => upload = Some(fetched),
                Err(cause) => draft.decision.request += &format!("\n\n[The file could not be fetched: {cause}]"),
            }
        }
        decided.push(Decided { event, draft, upload });
    }
    carry_out(space, id, decided).await.map(|()| count)
}

/// An event that cannot be recorded fails alone. Otherwise it would be first in line for ever.
async fn carry_out(space: &Arc<Space>, source: SourceId, decided: Vec<Decided>) -> Result<()> {
    let decided = Arc::<[Decided]>::from(decided);
    if decided.is_empty() || record_all(space, source, decided.clone(), 0..decided.len()).await.is_ok() {
        return Ok(());
    }
    for (at, id) in decided.iter().map(|it| it.event.id).enumerate().collect::<Vec<_>>() {
        match record_all(space, source, decided.clone(), at..at + 1).await {
            Err(error) if error.code != Code::Unavailable => {
                tracing::error!(event = id.0, cause = error.cause_or_detail(), "an event could not be recorded");
                let failing = space.clone();
                let failed = space.write_on_duty(move |tx| {
                    events::fail(tx, id, &error.detail)?;
                    outbox::follow_failure(tx, &failing, Failed::event(id, &error.detail))
                });
                failed.await?;
            }
            outcome => outcome?,
        }
    }
    Ok(())
}

async fn record_all(space: &Arc<Space>, source: SourceId, decided: Arc<[Decided]>, range: Range<usize>) -> Result<()> {
    let recording = space.clone();
    let recorded = space.write_on_duty(move |tx| {
        let (workspace, decided) = (tx.workspace(), &decided[range.clone()]);
        let Some(source) = workspace.source(source) else { return Ok(()) };
        let ids: Vec<_> = decided.iter().map(|it| it.event.id.0).collect();
        let pending = HashSet::from_iter(events::still_pending(tx, &ids)?);
        let mut decided = decided.iter().filter(|it| pending.contains(&it.event.id));
        decided.try_for_each(|decided| record::carry_out(tx, &recording, source, decided))
    });
    recorded.await
}
