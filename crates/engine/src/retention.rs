//! `retention_days`: removes what is older than that and done with.
//!
//! A sweep finds its work by reading, and the writer checks each step again. So what stays costs the writer nothing.

use crate::{Hub, space::Space};
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::time::Duration;
use synapse_core::reaction::EventStatus;
use synapse_core::{MessageId, Result, ThreadId, Timestamp};
use synapse_store::retention::{self, is_owed};
use synapse_store::{Tx, chat::messages, reactions::events};

const SWEEP_AT_LEAST_EVERY: Duration = Duration::from_secs(60 * 60);

pub(crate) async fn sweep(hub: &Hub) -> Result<()> {
    for space in hub.spaces().into_iter().filter(|space| space.is_on_duty()) {
        let (Some(kept_for), now) = (space.workspace().settings.retention(), Timestamp::now()) else { continue };
        if now.since(Timestamp(space.swept_at.load(Relaxed))) >= SWEEP_AT_LEAST_EVERY.min(kept_for / 10) {
            space.swept_at.store(now.0, Relaxed);
            let sweep = Sweep { space, kept_for, before: now - kept_for };
            sweep.chats().await?;
            sweep.sessions().await?;
            sweep.events().await?;
            sweep.revisions().await?;
        }
    }
    Ok(())
}

struct Sweep {
    space: Arc<Space>,
    kept_for: Duration,
    before: Timestamp,
}

/// One step of a walk through a thread.
struct Step {
    done_with: Vec<MessageId>,
    has_owed: bool,
    last: MessageId,
}

impl Sweep {
    /// Someone who set it too low by mistake can still save the rest.
    fn is_called_off(&self) -> bool {
        self.space.workspace().settings.retention() != Some(self.kept_for)
    }

    async fn step(&self, thread: ThreadId, after: MessageId, through: MessageId) -> Result<Option<Step>> {
        let workspace = self.space.workspace();
        let reading = self.space.store.read(move |db| {
            let (entries, mut done_with) = (retention::next_messages(db, thread, after, through)?, Vec::new());
            for entry in &entries {
                done_with.extend((!is_owed(db, &workspace, entry, Timestamp::now())?).then_some(entry.message.id));
            }
            let has_owed = done_with.len() < entries.len();
            Ok(entries.last().map(|last| Step { done_with, has_owed, last: last.message.id }))
        });
        reading.await
    }

    async fn chats(&self) -> Result<()> {
        let (id, before) = (self.space.id, self.before);
        let read =
            self.space.store.read(move |db| Ok((retention::chats(db, id)?, messages::boundary(db, id, before)?)));
        let (chats, through) = read.await?;
        for chat in chats {
            let mut after = MessageId::default();
            while let Some(Step { done_with, last, .. }) = self.step(chat, after, through).await?
                && !self.is_called_off()
            {
                after = last;
                if done_with.is_empty() {
                    continue;
                }
                let removing = self.space.write_on_duty(move |tx| {
                    for entry in messages::load(tx, &done_with)? {
                        if !is_owed(tx, &tx.workspace(), &entry, tx.now)? {
                            messages::delete(tx, &entry)?;
                        }
                    }
                    Ok(())
                });
                removing.await?;
            }
        }
        Ok(())
    }

    async fn sessions(&self) -> Result<()> {
        let (id, before, mut after) = (self.space.id, self.before, Default::default());
        loop {
            let idle = self.space.store.read(move |db| retention::next_idle_sessions(db, id, after, before)).await?;
            let Some(&last) = idle.last().filter(|_| !self.is_called_off()) else { return Ok(()) };
            for (_, session) in idle {
                self.session(session).await?;
            }
            after = last;
        }
    }

    /// A session goes whole or not at all, since each of its turns rests on the earlier ones.
    async fn session(&self, session: ThreadId) -> Result<()> {
        let (mut after, before) = (MessageId::default(), self.before);
        while let Some(step) = self.step(session, after, MessageId::MAX).await? {
            if step.has_owed {
                return Ok(());
            }
            after = step.last;
        }
        let is_over = move |tx: &mut Tx| {
            if !retention::is_at_rest(tx, session, before)? {
                return Ok(true);
            }
            let entries = retention::next_messages(tx, session, MessageId::default(), MessageId::MAX)?;
            for entry in &entries {
                if is_owed(tx, &tx.workspace(), entry, tx.now)? {
                    return Ok(true);
                }
                messages::delete(tx, entry)?;
            }
            Ok(entries.is_empty() && retention::remove_session(tx, session)?)
        };
        while !self.space.write_on_duty(is_over).await? {}
        Ok(())
    }

    /// Each removed message leaves a row for the search index to follow.
    async fn revisions(&self) -> Result<()> {
        let id = self.space.id;
        let needed = self.space.store.search(id, move |db, _| retention::oldest_needed_revision(db, id)).await?;
        while self.space.write_on_duty(move |tx| retention::forget_revisions(tx, needed)).await? {}
        Ok(())
    }

    /// Those that were routed go with their session.
    async fn events(&self) -> Result<()> {
        let before = self.before;
        for status in [EventStatus::Ignored, EventStatus::Failed] {
            let is_over = move |tx: &mut Tx| {
                let old = retention::old_events(tx, tx.id(), status, before)?;
                old.iter().try_for_each(|&event| events::delete(tx, event)).map(|()| old.is_empty())
            };
            while !self.is_called_off() && !self.space.write_on_duty(is_over).await? {}
        }
        Ok(())
    }
}
