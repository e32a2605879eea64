//! The hub's promises, as rules over what its clients saw.

use crate::support::{MessageId, Timestamp};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A message's id and its text, which no other has.
pub type Line = (MessageId, String);

#[derive(Clone, Default)]
pub struct Seen {
    /// What senders were told is stored.
    pub acknowledged: Vec<Line>,
    /// The main chat, read when all was over.
    pub log: Vec<Line>,
    /// What each reader got who followed the log by `since`, from its start to its end.
    pub walks: Vec<Vec<MessageId>>,
    /// What each bus connection got live, for as long as it lasted.
    pub connections: Vec<Vec<MessageId>>,
    /// From when a claim was known to be granted until its release was first sent.
    pub holds: Vec<Range<Timestamp>>,
    /// The text of each event that was accepted.
    pub events: Vec<String>,
    pub sessions: Vec<Session>,
}

#[derive(Clone, Default)]
pub struct Session {
    /// The most runs that one look showed as running.
    pub most_running: usize,
    /// From the start of each run's last attempt to its end.
    pub runs: Vec<Range<Timestamp>>,
    pub requests: Vec<Line>,
    /// The request that each answer quotes.
    pub answers: Vec<MessageId>,
}

#[derive(Debug, PartialEq)]
pub enum Violation {
    Lost(String),
    Doubled(String),
    /// The first message that a reader should have got, and did not get in its turn.
    Gap(Option<MessageId>),
    TwoHolders(Timestamp),
    TwoRuns,
    Unanswered(MessageId),
}

impl Seen {
    pub fn violations(&self) -> Vec<Violation> {
        let requests: Vec<Line> = self.sessions.iter().flat_map(|session| session.requests.clone()).collect();
        let (stored, recorded): (BTreeSet<_>, _) = (self.log.iter().collect(), counted(&requests));
        let lost = self.acknowledged.iter().filter(|line| !stored.contains(line)).map(|(_, text)| text);
        let lost = lost.chain(self.events.iter().filter(|text| !recorded.contains_key(text)));
        let mut found: Vec<_> = lost.cloned().map(Violation::Lost).collect();

        let doubled = counted(&self.log).into_iter().chain(recorded).filter(|&(_, count)| count > 1);
        found.extend(doubled.map(|(text, _)| Violation::Doubled(text.clone())));

        let ids: Vec<MessageId> = self.log.iter().map(|&(id, _)| id).collect();
        found.extend(self.walks.iter().filter_map(|walk| gap(walk, &ids)));
        found.extend(self.connections.iter().filter_map(|heard| {
            let rest = &ids[ids.binary_search(heard.first()?).unwrap_or_else(|next| next)..];
            gap(heard, &rest[..heard.len().min(rest.len())])
        }));
        found.extend(overlap(&self.holds).map(Violation::TwoHolders));
        found.extend(self.sessions.iter().filter_map(Session::violation));
        found
    }

    pub fn summary(&self) -> String {
        let Self { acknowledged, connections, holds, events, sessions, .. } = self;
        let runs: usize = sessions.iter().map(|session| session.runs.len()).sum();
        let [messages, connections, holds, events] = [acknowledged.len(), connections.len(), holds.len(), events.len()];
        format!("{messages} messages, {connections} connections, {holds} claims, {events} events, {runs} runs")
    }
}

impl Session {
    fn violation(&self) -> Option<Violation> {
        let is_answered_twice = BTreeSet::from_iter(&self.answers).len() < self.answers.len();
        if self.most_running > 1 || overlap(&self.runs).is_some() || is_answered_twice {
            return Some(Violation::TwoRuns);
        }
        // A run answers all the requests before it.
        let &(last, _) = self.requests.last()?;
        (!self.answers.contains(&last)).then_some(Violation::Unanswered(last))
    }
}

fn counted(lines: &[Line]) -> BTreeMap<&String, usize> {
    let mut counts = BTreeMap::new();
    lines.iter().for_each(|(_, text)| *counts.entry(text).or_default() += 1);
    counts
}

fn gap(got: &[MessageId], due: &[MessageId]) -> Option<Violation> {
    let place = (0..got.len().max(due.len())).find(|&place| got.get(place) != due.get(place))?;
    Some(Violation::Gap(due.get(place).copied()))
}

/// A moment that lies in two of the spans.
fn overlap(spans: &[Range<Timestamp>]) -> Option<Timestamp> {
    let mut spans = spans.to_vec();
    spans.sort_by_key(|span| (span.start, span.end));
    spans.windows(2).find(|pair| pair[1].start < pair[0].end).map(|pair| pair[1].start)
}

#[test]
fn the_checker_finds_each_broken_promise() {
    use Violation::*;
    fn line(id: i64, text: &str) -> Line {
        (MessageId(id), text.into())
    }
    fn span(start: i64, end: i64) -> Range<Timestamp> {
        Timestamp(start)..Timestamp(end)
    }
    let log = vec![line(1, "a"), line(2, "b"), line(4, "c"), line(5, "unacknowledged")];
    let session = Session {
        most_running: 1,
        runs: vec![span(10, 20), span(0, 10)],
        requests: vec![line(3, "event")],
        answers: vec![MessageId(3)],
    };
    let sound = Seen {
        acknowledged: log[..3].into(),
        walks: vec![[1, 2, 4, 5].map(MessageId).into()],
        connections: vec![[2, 4].map(MessageId).into(), Vec::new()],
        holds: vec![span(0, 10), span(10, 20)],
        events: vec!["event".into()],
        sessions: vec![session],
        log,
    };
    assert_eq!(sound.violations(), []);

    let finds = |violation, spoil: fn(&mut Seen)| {
        let mut seen = sound.clone();
        spoil(&mut seen);
        assert_eq!(seen.violations(), [violation]);
    };
    finds(Lost("d".into()), |seen| seen.acknowledged.push(line(6, "d")));
    finds(Lost("other".into()), |seen| seen.events.push("other".into()));
    finds(Doubled("a".into()), |seen| seen.log[3].1 = "a".into());
    finds(Doubled("event".into()), |seen| seen.sessions[0].requests.insert(0, line(0, "event")));
    finds(Gap(Some(MessageId(2))), |seen| _ = seen.walks[0].remove(1));
    finds(Gap(Some(MessageId(5))), |seen| _ = seen.walks[0].pop());
    finds(Gap(Some(MessageId(4))), |seen| seen.connections[0][1] = MessageId(5));
    finds(Gap(Some(MessageId(5))), |seen| seen.connections[0].push(MessageId(4)));
    finds(TwoHolders(Timestamp(15)), |seen| seen.holds.push(span(15, 16)));
    finds(TwoRuns, |seen| seen.sessions[0].most_running = 2);
    finds(TwoRuns, |seen| seen.sessions[0].runs.push(span(5, 6)));
    finds(TwoRuns, |seen| seen.sessions[0].answers.push(MessageId(3)));
    finds(Unanswered(MessageId(3)), |seen| seen.sessions[0].answers.clear());
}
