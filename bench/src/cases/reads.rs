//! Each way to read, in the large log and in the small one.

use super::Bench;
use crate::report::{Figure, Target, number};
use crate::stats::{self, Timings};
use crate::stock::{COMMON_WORD, PAGE, RARE, RARE_WORD, SMALL, Stock};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use {Answer::*, Caller::*};

#[derive(Clone, Copy)]
enum Caller {
    Person,
    Worker,
    Veteran,
    Outsider,
}

impl Caller {
    fn name(self) -> &'static str {
        match self {
            Person => "owner",
            Worker => "worker",
            Veteran => "veteran",
            Outsider => "outsider",
        }
    }

    fn token(self, stock: &Stock) -> &str {
        match self {
            Person => &stock.hub.owner_token,
            Worker => &stock.worker_key,
            Veteran => &stock.veteran_key,
            Outsider => &stock.outsider_key,
        }
    }
}

/// What a right answer holds, so that a wrong one cannot pass for a fast one.
#[derive(Clone, Copy)]
enum Answer {
    List(&'static str, usize),
    Field(&'static str),
}

impl Answer {
    fn check(self, body: &[u8]) -> Result<()> {
        let body: Value = serde_json::from_slice(body)?;
        match self {
            List(field, due) => {
                let length = body[field].as_array().map(Vec::len);
                ensure!(length == Some(due), "{length:?} {field} came, and {due} were due");
            }
            Field(field) => ensure!(!body[field].is_null(), "no {field} came"),
        }
        Ok(())
    }
}

const fn messages(count: usize) -> Answer {
    List("messages", count)
}

/// [`filled_in`] replaces the words in capitals.
const HTTP_READS: &[(Caller, &str, Answer)] = &[
    (Outsider, "/chat/poll", messages(0)),
    (Outsider, "/chat/poll?recent=1", messages(0)),
    (Worker, "/chat/poll?ack=manual&limit=50", messages(PAGE)),
    (Worker, "/chat/poll?ack=manual&limit=50&since=MIDDLE", messages(PAGE)),
    (Veteran, "/chat/poll?ack=manual", messages(1)),
    (Worker, "/chat/unread", Field("count")),
    (Person, "/chat/unread", Field("count")),
    (Person, "/chat/unread?role=agent", Field("count")),
    (Person, "/chat/status", Field("minds")),
    (Worker, "/chat/status", Field("minds")),
    (Person, "/chat/threads", List("threads", PAGE)),
    (Worker, "/chat/threads", List("threads", PAGE)),
    (Outsider, "/chat/threads", List("threads", 1)),
    (Person, "/chat/messages/MIDDLE/deliveries", List("deliveries", 1)),
    (Person, "/chat/history", messages(PAGE)),
    (Worker, "/chat/history", messages(PAGE)),
    (Outsider, "/chat/history", messages(2 * RARE)),
    (Person, "/chat/history?before_id=MIDDLE", messages(PAGE)),
    (Person, "/chat/history?since=MIDDLE", messages(PAGE)),
    (Outsider, "/chat/history?since=MIDDLE", messages(0)),
    (Person, "/chat/history?offset=100", messages(PAGE)),
    (Person, "/chat/history?id=MIDDLE", messages(1)),
    (Person, "/chat/history?around_id=MIDDLE", messages(51)),
    (Outsider, "/chat/history?around_id=1", messages(2 * RARE)),
    (Person, "/chat/history?thread_id=SESSION", messages(1)),
    (Outsider, "/chat/history?mine", messages(RARE)),
    (Worker, "/chat/history?mine", messages(0)),
    (Outsider, "/chat/history?mentions", messages(RARE)),
    (Worker, "/chat/history?mentions", messages(PAGE)),
    (Worker, "/chat/history?mine&mentions", messages(0)),
    (Person, "/chat/history?to=THEN", messages(PAGE)),
    (Person, "/chat/history?since=0&from=THEN", messages(PAGE)),
    (Person, "/sessions", List("sessions", PAGE)),
    (Person, "/sessions/SESSION", Field("name")),
    (Person, "/events", List("events", PAGE)),
    (Person, "/events?status=failed", List("events", 0)),
    (Person, "/tasks?limit=50", List("tasks", PAGE)),
    (Person, "/tasks/task-1", Field("title")),
    (Person, "/log?limit=50", List("entries", PAGE)),
    (Person, "/minds", List("minds", 3)),
];

const SEARCHES: &[(Caller, &str, Answer)] = &[
    (Person, "/chat/history?q=RARE", messages(RARE)),
    (Person, "/chat/history?q=COMMON", messages(PAGE)),
    (Person, "/chat/history?q=RARE+COMMON", messages(0)),
    (Person, "/chat/history?q=job", messages(PAGE)),
    (Person, "/chat/history?q=COMMON&before_id=MIDDLE", messages(PAGE)),
    (Worker, "/chat/history?q=COMMON", messages(PAGE)),
    (Outsider, "/chat/history?q=RARE", messages(RARE)),
    (Outsider, "/chat/history?q=COMMON", messages(0)),
];

/// Each `X_request` is answered by an `X_snapshot`. The board is left out: its answer grows with the tasks.
const BUS_QUERIES: &[(Caller, &str, &str, Answer)] = &[
    (Outsider, "who", "", Field("online_agents")),
    (Outsider, "state", "", Field("snapshot")),
    (Outsider, "manifest", "", Field("manifest")),
    (Worker, "history", r#""limit":50"#, List("history", PAGE)),
    (Outsider, "history", r#""limit":50"#, List("history", 2 * RARE)),
    (Worker, "history", r#""history_target":"x""#, List("history", 0)),
    (Worker, "resume", r#""since":RECENT"#, messages(PAGE)),
    (Outsider, "resume", r#""since":0"#, messages(2 * RARE)),
];

pub fn http(bench: &mut Bench) -> Result<()> {
    let targets = read_targets(bench);
    time_requests(bench, HTTP_READS, targets)
}

pub fn search(bench: &mut Bench) -> Result<()> {
    // A median would hide an index that has fallen behind the log.
    let (stocks, report) = bench.stocked()?;
    let mut first = <[Timings; 2]>::default();
    for (stock, timings) in stocks.iter().zip(&mut first) {
        let mut owner = stock.hub.owner()?;
        timings.time(|| owner.get(&format!("/chat/history?q={RARE_WORD}")))?;
    }
    report.add(figure("The first search after the log was filled", first, [None, None]));
    time_requests(bench, SEARCHES, [Some(Target::AtMost(20.0)), None])
}

pub fn bus(bench: &mut Bench) -> Result<()> {
    let (period, targets) = (bench.options.seconds / 10, read_targets(bench));
    let ([small, large], report) = bench.stocked()?;
    for &(caller, verb, fields, answer) in BUS_QUERIES {
        let (name, snapshot) = (format!("{}: {verb} {fields}", caller.name()), format!("{verb}_snapshot"));
        let connect = |stock: &Stock| -> Result<_> {
            let mut frame: Value = serde_json::from_str(&format!("{{{}}}", filled_in(fields, stock)))?;
            frame["type"] = format!("{verb}_request").into();
            Ok((stock.hub.join(caller.name(), caller.token(stock))?, frame))
        };
        let timings = stats::in_turns(period, &mut [connect(small)?, connect(large)?], |(bus, frame), timings| {
            bus.queue(frame.clone());
            answer.check(&timings.time(|| bus.next(&snapshot))?)
        });
        report.add(figure(&name, timings.with_context(|| name.clone())?, targets));
    }
    Ok(())
}

fn time_requests(bench: &mut Bench, reads: &[(Caller, &str, Answer)], targets: [Option<Target>; 2]) -> Result<()> {
    let period = bench.options.seconds / 10;
    let ([small, large], report) = bench.stocked()?;
    for &(caller, path, answer) in reads {
        let name = format!("{}: {}", caller.name(), path.trim_start_matches("/chat"));
        let connect = |stock: &Stock| -> Result<_> {
            Ok((stock.hub.http(caller.token(stock))?, format!("GET {}", filled_in(path, stock))))
        };
        let timings = stats::in_turns(period, &mut [connect(small)?, connect(large)?], |(http, line), timings| {
            answer.check(&timings.time(|| http.call(line, ""))?.success()?.body)
        });
        report.add(figure(&name, timings.with_context(|| name.clone())?, targets));
    }
    Ok(())
}

/// The bound in milliseconds is for SQLite alone.
pub(super) fn read_targets(bench: &Bench) -> [Option<Target>; 2] {
    [bench.options.postgres.is_none().then_some(Target::AtMost(2.0)), Some(Target::RatioAtMost(2.0))]
}

pub(super) fn figure(name: &str, [small, large]: [Timings; 2], targets: [Option<Target>; 2]) -> Figure {
    let figure = Figure::new(name.trim_end(), large.median_ms(), "ms");
    targets.into_iter().fold(figure.beside(format!("with {}", number(SMALL as f64)), small.median_ms()), Figure::aim)
}

pub(super) fn filled_in(template: &str, stock: &Stock) -> String {
    template
        .replace("MIDDLE", &stock.middle.0.to_string())
        .replace("THEN", &stock.middle.1.to_string())
        .replace("RECENT", &stock.recent.to_string())
        .replace("SESSION", &stock.session.to_string())
        .replace("RARE", RARE_WORD)
        .replace("COMMON", COMMON_WORD)
}
