//! Handing a mind its unread messages.

use super::party::present;
use crate::{AsMind, Caller, reactions};
use std::sync::Arc;
use std::time::Duration;
use synapse_core::chat::{AckMode, Delivery, Entry, Message, PollQuery, Polled, Progress};
use synapse_core::{Limit, MessageId, Result, Timestamp};
use synapse_store::Tx;
use synapse_store::accounts::members;
use synapse_store::chat::{deliveries, messages};
use tokio::time::{self, Instant};

const RECENT: Duration = Duration::from_secs(10 * 60);
/// A poll that has this much text takes no more, and says `has_more`.
const ANSWER_BYTES: usize = 16 << 20;

impl AsMind {
    pub async fn poll(&self, query: PollQuery) -> Result<Polled> {
        let (deadline, bell) = (Instant::now() + query.patience()?, self.space.bells.of(self.member.id));
        let _polling = bell.begin_poll();
        let is_plain = query.since.is_none() && !query.recent;
        loop {
            let rings = bell.rings();
            let mut quiet_until = bell.quiet_until(rings, Timestamp::now()).filter(|_| is_plain);
            if quiet_until.is_none() {
                let polled;
                (polled, quiet_until) = self.take(query.clone()).await?;
                if let Some(until) = quiet_until {
                    bell.note_quiet(rings, until);
                }
                if !polled.messages.is_empty() {
                    return Ok(polled);
                }
                if self.space.cluster.is_some() {
                    // Another node may have answered the mind's last poll.
                    bell.note_last_poll(false);
                }
            }
            let now = Instant::now();
            if now >= deadline || self.space.stopping.is_cancelled() {
                break;
            }
            let quiet_for = quiet_until.map_or(Duration::MAX, |until| until.since(Timestamp::now()));
            _ = time::timeout(quiet_for.min(deadline - now), bell.rung_after(rings)).await;
            self.confirm(&self.space.workspace())?;
        }
        if !bell.last_poll_was_empty() {
            self.write(|tx, mind| mind.note_last_poll(tx, &[])).await?;
        }
        Ok(Polled::default())
    }

    /// What is due now and, if that is all, until when nothing more will be.
    async fn take(&self, query: PollQuery) -> Result<(Polled, Option<Timestamp>)> {
        let present_caller = Arc::new(());
        let caller = Arc::downgrade(&present_caller);
        self.write(move |tx, mind| match caller.upgrade() {
            Some(_) => mind.hand_over(tx, &query),
            None => Ok(Default::default()),
        })
        .await
    }
}

impl Caller {
    fn hand_over(&self, tx: &mut Tx, query: &PollQuery) -> Result<(Polled, Option<Timestamp>)> {
        let (workspace, limit) = (tx.workspace(), query.limit.unwrap_or(Limit::MOST).get());
        if workspace.paused.contains_key(self.member.account()) {
            // Resuming rings every bell.
            return Ok((Polled::default(), Some(Timestamp::MAX)));
        }
        let (marks, redeliver_after) = (query.ack != Some(AckMode::Manual), workspace.settings.redeliver_after());
        let mut due = self.due(tx, query, redeliver_after, limit + 1)?;
        let ids: Vec<MessageId> = due.iter().take(limit).map(|delivery| delivery.message).collect();
        let entries = load_some(tx, &ids)?;
        let mut polled = Polled { has_more: entries.len() < due.len(), messages: Vec::new() };
        due.truncate(entries.len());
        if !due.is_empty() {
            polled.messages = present(tx, &self.party().reader(tx, &workspace)?, entries)?;
            self.note_last_poll(tx, if marks { &ids[..due.len()] } else { &[] })?;
        }
        let events = polled.messages.iter().filter_map(Message::event_id);
        let mut beside = reactions::beside_each(tx, &workspace, self.member.account(), events)?;
        for (message, delivery) in polled.messages.iter_mut().zip(&due) {
            message.redelivered = matches!(delivery.progress, Progress::HandedOver | Progress::Redelivered);
            message.reaction = message.event_id().and_then(|event| beside.remove(&event));
        }
        for next in [Progress::HandedOver, Progress::Redelivered].into_iter().filter(|_| marks) {
            let goes_on =
                |delivery: &Delivery| delivery.polled(redeliver_after, tx.now).is_some_and(|to| to.progress == next);
            deliveries::advance(tx, &self.member, &due.iter().copied().filter(goes_on).collect::<Vec<_>>(), next)?;
        }
        if query.since.is_some() || polled.has_more || !(marks || due.is_empty()) {
            return Ok((polled, None));
        }
        let ever = (Timestamp::default(), Timestamp::MAX);
        let oldest = deliveries::handed_over(tx, self.member.id, Progress::HandedOver, ever, MessageId::MAX, 1)?.pop();
        Ok((polled, Some(oldest.map_or(Timestamp::MAX, |oldest| oldest.handed_at + redeliver_after))))
    }

    /// Oldest first.
    fn due(&self, tx: &Tx, query: &PollQuery, redeliver_after: Duration, limit: usize) -> Result<Vec<Delivery>> {
        if let Some(since) = query.since {
            return deliveries::after(tx, &self.member, since, limit);
        }
        let handed =
            |progress, period| deliveries::handed_over(tx, self.member.id, progress, period, MessageId::MAX, limit);
        let mut due = deliveries::unread(tx, &self.member, MessageId::MAX, limit)?;
        due.extend(handed(Progress::HandedOver, (Timestamp::default(), tx.now - redeliver_after))?);
        if query.recent {
            due.extend(handed(Progress::HandedOver, (tx.now - RECENT, tx.now))?);
            due.extend(handed(Progress::Redelivered, (tx.now - RECENT, tx.now))?);
        }
        due.sort_by_key(|delivery| delivery.message);
        due.dedup_by_key(|delivery| delivery.message);
        Ok(due)
    }

    /// Records what a bare reply will acknowledge.
    fn note_last_poll(&self, tx: &mut Tx, returned: &[MessageId]) -> Result<()> {
        let (bell, was_empty) = (self.space.bells.of(self.member.id), returned.is_empty());
        tx.on_commit(move || bell.note_last_poll(was_empty));
        members::set_last_poll(tx, self.member.id, returned)
    }
}

/// The first of `ids`, as many as make an answer of a sensible size.
fn load_some(tx: &Tx, ids: &[MessageId]) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut bytes = 0;
    for part in ids.chunks(32) {
        if bytes >= ANSWER_BYTES {
            break;
        }
        let loaded = messages::load(tx, part)?;
        bytes += loaded.iter().map(|entry| entry.message.content.len()).sum::<usize>();
        entries.extend(loaded);
    }
    Ok(entries)
}
