//! The same load on the hub and on a peer.

use super::Bench;
use crate::load::{self, Endpoint, Extent, Pace, Protocol, Text};
use crate::report::Figure;
use crate::report::Target::{self, RatioAtLeast, RatioAtMost};
use crate::server::Peer::{self, Nats, Ntfy, SynapseChannel};
use crate::server::{Hub, Process};
use crate::{client::Http, stats, wire::http::request};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::time::Duration;

pub fn durable(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let (text, senders) = (Text::new(options.text, options.message_bytes), options.senders.get());
    let rivals = [(Nats, RatioAtLeast(4.0)), (SynapseChannel, RatioAtLeast(30.0))];
    compare(bench, &format!("{senders} senders"), "messages/s", &rivals, |server| {
        Ok(load::round_trips(&server.endpoint(), &text, senders, Pace::Stored, options.seconds)?.per_second)
    })
}

pub fn stream(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let (text, pairs) = (Text::new(options.text, options.chunk_bytes), options.pairs.get());
    let rivals = [(Nats, RatioAtLeast(0.6)), (SynapseChannel, RatioAtLeast(400.0))];
    compare(bench, &format!("{pairs} pairs"), "frames/s", &rivals, |server| {
        Ok(load::stream_pairs(&server.endpoint(), &text, pairs, options.seconds)?.per_second)
    })
}

pub fn fanout(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let (text, readers) = (Text::new(options.text, options.chunk_bytes), options.readers.get());
    compare(bench, &format!("{readers} readers"), "frames/s", &[(Nats, RatioAtLeast(2.0))], |server| {
        Ok(load::stream_to_all(&server.endpoint(), &text, readers, options.seconds)?.per_second)
    })
}

pub fn latency(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    for (name, pace, bytes) in [
        ("Median, stored", Pace::StoredAndDelivered, options.message_bytes),
        ("Median, transient", Pace::Transient, options.chunk_bytes),
    ] {
        let text = Text::new(options.text, bytes);
        compare(bench, name, "µs", &[(Nats, RatioAtMost(1.0))], |server| {
            Ok(load::round_trips(&server.endpoint(), &text, 1, pace, options.seconds)?.deliveries.median_ms() * 1e3)
        })?;
    }
    Ok(())
}

pub fn idle(bench: &mut Bench) -> Result<()> {
    let connections = bench.options.idle.get();
    compare(bench, &format!("{connections} connections"), "KiB", &[(Nats, RatioAtMost(0.5))], |server| {
        // Hashing the owner's password left memory behind, which connections would use unseen.
        if let Server::Hub(hub) = server {
            hub.process.restart()?;
        }
        let before = server.process().resting_mib()?;
        let mut net = load::idle(&server.endpoint(), connections)?;
        net.rest(Duration::from_millis(1500))?;
        Ok((server.process().resident_mib()? - before) * 1024.0 / connections as f64)
    })
}

pub fn http(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let text = options.text.text(options.message_bytes);
    let repeat = |server: &Server, request: Vec<u8>, expected_body| {
        let (address, extent) = (server.process().address(), Extent::Time(options.seconds));
        load::requests(address, options.senders.get(), extent, expected_body, move |_| request.clone())
    };
    compare(bench, "Send", "requests/s", &[(Ntfy, RatioAtLeast(12.0))], |server| {
        let (outcome, stored) = match &*server {
            Server::Hub(hub) => {
                let (reader, body) = (hub.add_mind("reader")?, json!({"content": text}).to_string());
                (repeat(server, request("POST /chat/send", &hub.owner_token, &body), None)?, hub.unread(&reader)?)
            }
            Server::Peer(_, ntfy) => {
                let outcome = repeat(server, request("POST /topic", "", &text), None)?;
                let lines = Http::connect(ntfy.address(), "")?.call("GET /topic/json?poll=1&since=all", "")?.body;
                (outcome, memchr::memchr_iter(b'\n', &lines).count() as u64)
            }
        };
        ensure!(stored == outcome.count, "it accepted {} messages, and holds {stored}", outcome.count);
        Ok(outcome.per_second)
    })?;
    compare(bench, "Empty poll", "requests/s", &[(Ntfy, RatioAtLeast(6.0))], |server| {
        let (poll, nothing) = match &*server {
            Server::Hub(hub) => (request("GET /chat/poll", &hub.add_mind("poller")?, ""), r#"{"messages":[]}"#),
            Server::Peer(_, ntfy) => {
                let last = Http::connect(ntfy.address(), "")?.call("POST /topic", "Hello")?.json()?;
                let id = last["id"].as_str().context("no id")?;
                (request(&format!("GET /topic/json?poll=1&since={id}"), "", ""), "")
            }
        };
        Ok(repeat(server, poll, Some(nothing))?.per_second)
    })
}

enum Server {
    Hub(Hub),
    Peer(Peer, Process),
}

impl Server {
    fn process(&self) -> &Process {
        let (Self::Hub(Hub { process, .. }) | Self::Peer(_, process)) = self;
        process
    }

    fn endpoint(&self) -> Endpoint {
        let protocol = match self {
            Self::Hub(hub) => Protocol::Bus { token: hub.bus_token.clone() },
            Self::Peer(Nats, _) => Protocol::Nats,
            Self::Peer(..) => Protocol::Bus { token: Peer::BUS_TOKEN.into() },
        };
        Endpoint { addresses: vec![self.process().address()], protocol }
    }
}

/// The servers take turns, and each run gets a new one.
fn compare(
    bench: &mut Bench,
    name: &str,
    unit: &'static str,
    rivals: &[(Peer, Target)],
    measure: impl Fn(&mut Server) -> Result<f64>,
) -> Result<()> {
    let Bench { options, report, .. } = bench;
    let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); rivals.len()]);
    for _ in 0..options.repeat.get() {
        ours.push(measure(&mut Server::Hub(Hub::start(options)?)).context("the hub")?);
        for (&(peer, _), runs) in rivals.iter().zip(&mut theirs) {
            runs.push(measure(&mut Server::Peer(peer, peer.start(options)?)).context(peer.name())?);
        }
    }
    for (&(peer, target), runs) in rivals.iter().zip(&theirs) {
        let figure = Figure::new(name, stats::quantile(&ours, 0.5), unit);
        report.add(figure.beside(peer.name(), stats::quantile(runs, 0.5)).aim(target));
    }
    Ok(())
}
