//! Reading the log. It marks nothing.

use super::Party;
use super::party::{may_read, present};
use crate::Caller;
use synapse_core::chat::{AMONG_AGENTS, Among, Audience, Entry, History, HistoryQuery, Label, Reader};
use synapse_core::search::Query;
use synapse_core::{Error, MessageId, Page, Result, ThreadId, Workspace};
use synapse_store::Db;
use synapse_store::chat::history::{self, Span, Walk};
use synapse_store::chat::{messages, threads};
use synapse_store::search::Terms;

/// How many messages `around_id` shows on either side.
const AROUND: usize = 25;
/// An agent in more threads than this is searched for in all of them, and what it may not read is dropped after.
const THREADS_TO_NARROW_BY: usize = 64;

/// The part of the log that one reader asks for.
pub(crate) struct View<'a> {
    db: &'a Db,
    reader: Reader,
    thread: ThreadId,
    /// A message must have a label of each group.
    groups: Vec<Vec<Label>>,
    search: Option<(&'a Terms, Query)>,
}

impl<'a> View<'a> {
    /// All that the party may read of a thread, to which it has access.
    pub fn of_thread(db: &'a Db, workspace: &Workspace, party: &Party, thread: ThreadId) -> Result<Self> {
        let reader = party.reader(db, workspace)?;
        let readable = reader.main_labels.clone().filter(|_| thread == workspace.main);
        let groups = readable.into_iter().chain([vec![Label::Thread(thread)]]).collect();
        Ok(Self { db, reader, thread, groups, search: None })
    }

    /// All that the party may read in any thread. Only a search can walk it.
    fn of_everything(db: &'a Db, workspace: &Workspace, party: &Party) -> Result<Self> {
        let reader = party.reader(db, workspace)?;
        let mut groups = vec![vec![Label::Workspace(workspace.id)]];
        if let Some(in_main) = &reader.main_labels {
            let own = threads::of_member(db, workspace.id, party.actor.account(), THREADS_TO_NARROW_BY + 1)?;
            if own.len() <= THREADS_TO_NARROW_BY {
                groups.push(in_main.iter().cloned().chain(own.into_iter().map(Label::Thread)).collect());
            }
        }
        Ok(Self { db, reader, thread: workspace.main, groups, search: None })
    }

    /// Only what has one of these labels.
    pub fn narrowed(mut self, labels: Vec<Label>) -> Self {
        self.groups.insert(0, labels);
        self
    }

    pub fn walk(&self, span: Span) -> impl Iterator<Item = Result<Entry>> {
        let propose = |span, limit| match &self.search {
            Some((terms, query)) => terms.propose(query, &self.groups, span, limit),
            None => history::ids_in_all(self.db, self.reader.workspace, self.thread, &self.groups, span, limit),
        };
        let kept = |entry: Entry| Ok(self.includes(&entry)?.then_some(entry));
        Walk::new(self.db, span, propose).filter_map(move |entry| entry.and_then(kept).transpose())
    }

    fn includes(&self, entry: &Entry) -> Result<bool> {
        let has_labels = self.groups.iter().all(|group| group.iter().any(|label| entry.has(label)));
        Ok(match &self.search {
            Some((_, query)) => {
                has_labels && query.matches(&entry.message.content) && may_read(self.db, &self.reader, entry)?
            }
            None => has_labels,
        })
    }
}

impl Caller {
    pub async fn history(&self, query: HistoryQuery) -> Result<History> {
        let Some(typed) = query.q.as_deref().filter(|_| query.id.is_none()) else {
            return self.read(move |db, caller| caller.page(db, &query, None)).await;
        };
        let (Some(words), caller) = (Query::new(typed), self.clone()) else { return Ok(History::default()) };
        self.space.store.search(self.space.id, move |db, terms| caller.page(db, &query, Some((terms, words)))).await
    }

    fn page(&self, db: &Db, query: &HistoryQuery, search: Option<(&Terms, Query)>) -> Result<History> {
        let (workspace, party) = (self.space.workspace(), self.party());
        let centre = query.id.or(query.around_id).map(|id| party.message(db, &workspace, id)).transpose()?;
        let parts = parts_of_main(&workspace, query);
        let thread = match (&centre, query.thread_id) {
            (Some(centre), _) => Some(centre.message.thread_id),
            (None, Some(thread)) => Some(party.thread(db, &workspace, thread)?.id),
            (None, None) => (search.is_none() || !parts.is_empty()).then_some(workspace.main),
        };
        let mut view = match thread {
            Some(thread) => View::of_thread(db, &workspace, &party, thread)?,
            None => View::of_everything(db, &workspace, &party)?,
        };
        if !parts.is_empty() && (view.thread != workspace.main || !view.reader.is_person()) {
            return Err(Error::bad_request("with and among are for a person, in the main chat"));
        }
        view.groups.splice(..0, parts);
        view.search = search;
        if query.mine {
            view.groups.insert(0, vec![Label::From(party.name().into())]);
        }
        if query.mentions {
            let addresses = if view.thread == workspace.main { party.addresses(db, &workspace)? } else { Vec::new() };
            let targeted = addresses.into_iter().map(Label::To);
            view.groups.insert(0, targeted.chain([Label::Mentions(party.name().into())]).collect());
        }
        let span = span(db, &workspace, query)?;
        let (mut entries, page) = match centre {
            Some(centre) if query.id.is_some() => (vec![centre], Page { count: 1, ..Page::default() }),
            Some(centre) => around(&view, span, centre)?,
            None => query.paging().take(view.walk(span))?,
        };
        entries.sort_by_key(|entry| entry.message.id);
        Ok(History { messages: present(db, &view.reader, entries)?, page })
    }
}

/// The groups of labels that `with` and `among` ask for.
fn parts_of_main(workspace: &Workspace, query: &HistoryQuery) -> Vec<Vec<Label>> {
    let roster = &workspace.roster;
    let with = query.with.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
    let with = with.map(|typed| {
        let name = roster.holder(typed).map_or(typed, |member| &member.name);
        let seats = roster.seats_of(name).iter().map(|seat| &*seat.name);
        seats.chain([name]).map(|name| Label::With(name.into())).collect()
    });
    let among = query.among.map(|among| match among {
        Among::Agents => vec![Label::With(AMONG_AGENTS.into())],
        Among::People => {
            let own = roster.all_people().flat_map(|name| [Label::From(name.into()), Label::To(name.into())]);
            [Audience::Everyone, Audience::People].map(Label::Broadcast).into_iter().chain(own).collect()
        }
    });
    with.into_iter().chain(among).collect()
}

/// Ids rise with time, so a period is a span of ids too.
fn span(db: &Db, workspace: &Workspace, query: &HistoryQuery) -> Result<Span> {
    let (from, until) = query.period()?;
    let boundary = |moment| messages::boundary(db, workspace.id, moment);
    let after = query.since.max(from.map(boundary).transpose()?).unwrap_or_default();
    let too_late = until.map(boundary).transpose()?.map(|last| MessageId(last.0 + 1));
    let before = query.before_id.into_iter().chain(too_late).min().unwrap_or(MessageId::MAX);
    Ok(Span { after, before, newest_first: query.since.is_none() })
}

fn around(view: &View, span: Span, centre: Entry) -> Result<(Vec<Entry>, Page)> {
    let id = centre.message.id;
    let (mut entries, mut has_more) = (vec![centre], false);
    let earlier = Span { before: span.before.min(id), newest_first: true, ..span };
    let later = Span { after: span.after.max(id), newest_first: false, ..span };
    for side in [earlier, later] {
        let found = view.walk(side).take(AROUND + 1).collect::<Result<Vec<_>>>()?;
        has_more |= found.len() > AROUND;
        entries.extend(found.into_iter().take(AROUND));
    }
    let page = Page { count: entries.len(), has_more, next_offset: None };
    Ok((entries, page))
}
