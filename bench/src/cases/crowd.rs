use super::Bench;
use crate::load::{self, Endpoint, Protocol};
use crate::report::{Figure, Target, number};
use crate::{client::Http, server::Hub, stats};
use anyhow::{Result, ensure};
use serde_json::json;
use std::time::{Duration, Instant};

const POLL: &str = "GET /chat/poll?wait=300";

pub fn run(bench: &mut Bench) -> Result<()> {
    let Bench { options, report, .. } = bench;
    let (connections, polls) = (options.crowd, (options.crowd / 10).max(1));
    let mut hubs = [Polled::start(Hub::start(options)?, 1)?, Polled::start(Hub::start(options)?, polls)?];

    let (hub, started) = (&hubs[1].hub, Instant::now());
    let endpoint =
        Endpoint { addresses: vec![hub.process.address()], protocol: Protocol::Bus { token: hub.bus_token.clone() } };
    let mut crowd = load::idle(&endpoint, connections)?;
    let name = format!("{} connections join", number(connections as f64));
    report.add(Figure::new(name, started.elapsed().as_secs_f64(), "s"));
    let name = format!("Resident, with {} waiting polls too", number(polls as f64));
    report.add(Figure::new(name, hub.process.resting_mib()?, "MiB"));

    let [alone, crowded] = stats::in_turns(options.seconds, &mut hubs, |hub, timings| {
        let mind = hub.take_turn();
        timings.time(|| hub.wake(&format!("mind{mind}"), mind..mind + 1))?;
        hub.minds[mind].begin(POLL, "")?;
        crowd.rest(Duration::from_millis(1))
    })?;
    let figure = Figure::new("A message to one waiting poll, median", crowded.median_ms(), "ms");
    report.add(figure.beside("on an empty hub", alone.median_ms()).aim(Target::RatioAtMost(2.0)));

    crowd.rest(Duration::from_millis(100))?;
    let started = Instant::now();
    hubs[1].wake("all", 0..polls)?;
    report.add(Figure::new(
        "A message to all, until the last poll has it",
        started.elapsed().as_secs_f64() * 1e3,
        "ms",
    ));
    Ok(())
}

/// A hub whose minds each have a poll waiting.
struct Polled {
    hub: Hub,
    owner: Http,
    minds: Vec<Http>,
    turns: usize,
}

impl Polled {
    fn start(hub: Hub, minds: usize) -> Result<Self> {
        let waiting = |number| {
            let mut mind = hub.http(&hub.add_mind(&format!("mind{number}"))?)?;
            mind.begin(POLL, "").map(|()| mind)
        };
        Ok(Self { minds: (0..minds).map(waiting).collect::<Result<_>>()?, owner: hub.owner()?, hub, turns: 0 })
    }

    fn take_turn(&mut self) -> usize {
        self.turns += 1;
        self.turns % self.minds.len()
    }

    fn wake(&mut self, target: &str, minds: std::ops::Range<usize>) -> Result<()> {
        self.owner.post("/chat/send", json!({"content": "Wake up", "target": target}))?;
        for mind in &mut self.minds[minds] {
            let polled = mind.finish()?.json()?;
            ensure!(polled["messages"][0]["content"] == "Wake up", "a poll ended with {polled}");
        }
        Ok(())
    }
}
