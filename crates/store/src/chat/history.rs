//! Walking the log. Every walk follows an index, so it costs what it returns and not what the log holds.

use super::messages;
use crate::Db;
use foldhash::HashSet;
use std::vec;
use synapse_core::chat::{Entry, Label};
use synapse_core::{MessageId, Result, ThreadId, WorkspaceId};

/// The ids between two that are left out, and the end that a walk starts from.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub after: MessageId,
    pub before: MessageId,
    pub newest_first: bool,
}

impl Span {
    /// Forwards, to the end.
    pub fn after(after: MessageId) -> Self {
        Self { after, before: MessageId::MAX, newest_first: false }
    }

    /// Backwards, to the beginning.
    pub fn before(before: MessageId) -> Self {
        Self { after: MessageId::default(), before, newest_first: true }
    }

    fn past(self, id: MessageId) -> Self {
        if self.newest_first { Self { before: id, ..self } } else { Self { after: id, ..self } }
    }

    /// Skips ahead to `id`, unless the walk is already past it.
    fn not_before(self, id: MessageId) -> Self {
        if self.newest_first {
            Self { before: self.before.min(MessageId(id.0 + 1)), ..self }
        } else {
            Self { after: self.after.max(MessageId(id.0 - 1)), ..self }
        }
    }

    pub(crate) fn order(self) -> &'static str {
        if self.newest_first { "DESC" } else { "ASC" }
    }

    /// The first `limit` of `ids` on this walk.
    pub(crate) fn first(self, mut ids: Vec<MessageId>, limit: usize) -> Vec<MessageId> {
        ids.sort_unstable();
        ids.dedup();
        if self.newest_first {
            ids.reverse();
        }
        ids.truncate(limit);
        ids
    }
}

/// The first `limit` messages of a thread that have any of `labels`.
pub fn ids(
    db: &Db,
    workspace: WorkspaceId,
    thread: ThreadId,
    labels: &[Label],
    span: Span,
    limit: usize,
) -> Result<Vec<MessageId>> {
    let mut found = Vec::new();
    for label in labels {
        let (id, rows, scope, key) = match label {
            Label::Workspace(_) | Label::Thread(_) => ("id", "messages WHERE thread_id = ?1 AND ?2 = ''", thread.0, ""),
            Label::Broadcast(audience) => (
                "id",
                "messages WHERE thread_id = ?1 AND audience <> 'listed' AND audience = ?2",
                thread.0,
                audience.as_str(),
            ),
            Label::From(name) => ("id", "messages WHERE thread_id = ?1 AND sender = ?2", thread.0, &**name),
            Label::With(name) => ("id", "messages WHERE thread_id = ?1 AND counterpart = ?2", thread.0, &**name),
            Label::To(address) => {
                ("message_id", "mail WHERE workspace_id = ?1 AND address = ?2", workspace.0, &**address)
            }
            Label::Mentions(name) => ("message_id", "mentions WHERE thread_id = ?1 AND name = ?2", thread.0, &**name),
        };
        let sql =
            format!("SELECT {id} FROM {rows} AND {id} > ?3 AND {id} < ?4 ORDER BY {id} {} LIMIT ?5", span.order());
        found.extend(db.all::<MessageId>(&sql, &[&scope, &key, &span.after, &span.before, &limit])?);
    }
    Ok(span.first(found, limit))
}

/// Like [`ids`], for the messages that have a label of each group.
///
/// The groups take turns to skip ahead, so the rarest sets the cost.
pub fn ids_in_all(
    db: &Db,
    workspace: WorkspaceId,
    thread: ThreadId,
    groups: &[Vec<Label>],
    mut span: Span,
    limit: usize,
) -> Result<Vec<MessageId>> {
    const LONGEST_STRIDE: usize = 4096;
    let whole = [Label::Thread(thread)];
    let narrowing: Vec<&[Label]> = groups.iter().map(|group| &**group).filter(|&group| group != whole).collect();
    if narrowing.len() < 2 {
        return ids(db, workspace, thread, narrowing.first().unwrap_or(&&whole[..]), span, limit);
    }
    let (mut found, mut stride) = (Vec::new(), limit);
    while found.len() < limit {
        let runs = narrowing
            .iter()
            .map(|group| ids(db, workspace, thread, group, span, stride))
            .collect::<Result<Vec<_>>>()?;
        let sets: Vec<HashSet<MessageId>> = runs.iter().map(|run| run.iter().copied().collect()).collect();
        found.extend(runs[0].iter().filter(|id| sets.iter().all(|set| set.contains(id))));
        // Past the end of the shortest reach nothing is known. Before any group's next id there, nothing can match.
        let Some(&known) = span.first(runs.iter().filter_map(|run| run.get(stride - 1)).copied().collect(), 1).first()
        else {
            break;
        };
        span = span.past(known);
        let unknown = span;
        for run in &runs {
            match run.iter().find(|&&id| unknown.after < id && id < unknown.before) {
                Some(&next) => span = span.not_before(next),
                None if run.len() < stride => return Ok(span.first(found, limit)),
                None => {}
            }
        }
        stride = LONGEST_STRIDE.min(stride * 4);
    }
    Ok(span.first(found, limit))
}

/// The entries that `propose` names, loaded a few at a time.
///
/// `propose` returns the first so many ids of a span, and fewer only at its end.
pub struct Walk<'a, Propose> {
    db: &'a Db,
    propose: Propose,
    rest: Option<Span>,
    loaded: vec::IntoIter<Entry>,
}

/// Bounds what a walk holds in memory, however large the messages are.
const STEP: usize = 64;

impl<'a, Propose: FnMut(Span, usize) -> Result<Vec<MessageId>>> Walk<'a, Propose> {
    pub fn new(db: &'a Db, span: Span, propose: Propose) -> Self {
        Self { db, propose, rest: Some(span), loaded: vec::IntoIter::default() }
    }

    fn step(&mut self, span: Span) -> Result<()> {
        let ids = (self.propose)(span, STEP)?;
        let mut entries = messages::load(self.db, &ids)?;
        if span.newest_first {
            entries.reverse();
        }
        self.rest = ids.get(STEP - 1).map(|&last| span.past(last));
        self.loaded = entries.into_iter();
        Ok(())
    }
}

impl<Propose: FnMut(Span, usize) -> Result<Vec<MessageId>>> Iterator for Walk<'_, Propose> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(entry) = self.loaded.next() {
                return Some(Ok(entry));
            }
            let span = self.rest.take()?;
            if let Err(error) = self.step(span) {
                return Some(Err(error));
            }
        }
    }
}
