//! The cases. To add one, write a function that adds figures to the report, and list it in [`CASES`].

mod backlog;
mod claims;
mod cluster;
mod crowd;
mod disturbance;
mod hook;
mod interfaces;
mod memory;
mod peers;
mod reactions;
mod reads;

use crate::options::Options;
use crate::report::Report;
use crate::server::Peer::{self, Nats, Ntfy, SynapseChannel};
use crate::stock::{self, Stock};
use anyhow::{Result, ensure};

pub struct Case {
    group: &'static str,
    name: &'static str,
    about: &'static str,
    pub peers: &'static [Peer],
    run: fn(&mut Bench) -> Result<()>,
}

impl Case {
    const fn new(
        group: &'static str,
        name: &'static str,
        run: fn(&mut Bench) -> Result<()>,
        about: &'static str,
    ) -> Self {
        Self { group, name, about, peers: &[], run }
    }

    const fn with(self, peers: &'static [Peer]) -> Self {
        Self { peers, ..self }
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.group == name
    }
}

/// Those that add to the stocked hubs come after those that only read them.
const CASES: &[Case] = &[
    Case::new("peers", "durable", peers::durable, "Synced, acknowledged messages").with(&[Nats, SynapseChannel]),
    Case::new("peers", "stream", peers::stream, "Streams between pairs").with(&[Nats, SynapseChannel]),
    Case::new("peers", "fanout", peers::fanout, "One stream to many readers").with(&[Nats]),
    Case::new("peers", "latency", peers::latency, "One message at a time, from sender to receiver").with(&[Nats]),
    Case::new("peers", "idle", peers::idle, "Memory for each idle connection").with(&[Nats]),
    Case::new("peers", "http", peers::http, "Sending and polling over HTTP").with(&[Ntfy]),
    Case::new("scale", "claims", claims::run, "A claim among many live ones"),
    Case::new("scale", "backlog", backlog::run, "Replaying a long mailbox"),
    Case::new("scale", "reactions", reactions::run, "Webhooks that a rule routes to a mind"),
    Case::new("scale", "crowd", crowd::run, "Many connections, and many waiting polls"),
    Case::new("scale", "hook", hook::run, "A coding agent's hook with an empty inbox, as a whole process"),
    Case::new("nodes", "cluster", cluster::run, "Three nodes on one PostgreSQL and NATS").with(&[Nats]),
    Case::new("wide", "reads", reads::http, "The median of each HTTP read, in a large log and a small one"),
    Case::new("wide", "queries", reads::bus, "The median of each bus query, in a large log and a small one"),
    Case::new("wide", "search", reads::search, "The median of a search, in a large log and a small one"),
    Case::new("wide", "tools", interfaces::tools, "The median of an MCP call, in a large log and a small one"),
    Case::new("wide", "commands", interfaces::commands, "The median of a command, in a large log and a small one"),
    Case::new("wide", "startup", memory::startup, "Starting after a kill, and memory at rest"),
    Case::new("wide", "disturbance", disturbance::run, "Other callers' p99 during heavy work"),
    Case::new("wide", "soak", memory::soak, "Memory through a stretch of mixed load"),
];

/// With no names, all that can run on the chosen database.
pub fn chosen(options: &Options) -> Result<Vec<&'static Case>> {
    let names = &options.cases;
    if names.is_empty() {
        return Ok(CASES.iter().filter(|case| case.group != "nodes" || options.postgres.is_some()).collect());
    }
    for name in names {
        ensure!(CASES.iter().any(|case| case.answers_to(name)), "there is no case or group {name:?}; see --help");
    }
    Ok(CASES.iter().filter(|case| names.iter().any(|name| case.answers_to(name))).collect())
}

pub fn help() -> String {
    let lines = CASES.iter().map(|Case { group, name, about, .. }| format!("  {group:<7}{name:<13}{about}\n"));
    format!("Groups and cases:\n{}", lines.collect::<String>())
}

/// What the cases of one run share.
pub struct Bench<'a> {
    options: &'a Options,
    report: Report,
    stocks: Option<[Stock; 2]>,
}

impl<'a> Bench<'a> {
    pub fn new(options: &'a Options, report: Report) -> Self {
        Self { options, report, stocks: None }
    }

    /// A case that fails does not stop the others.
    pub fn run(&mut self, case: &Case) {
        self.report.begin(case.group, case.name, case.about);
        if let Err(cause) = (case.run)(self) {
            self.report.fail(&cause);
        }
    }

    pub fn finish(self) -> Report {
        self.report
    }

    /// The hubs with the small and the large log, which are filled once.
    fn stocked(&mut self) -> Result<(&mut [Stock; 2], &mut Report)> {
        let stocks = match self.stocks.take() {
            Some(stocks) => stocks,
            None => [Stock::fill(self.options, stock::SMALL)?, Stock::fill(self.options, self.options.stored)?],
        };
        Ok((self.stocks.insert(stocks), &mut self.report))
    }
}
