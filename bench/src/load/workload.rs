//! The shapes of load. None of them knows which protocol it drives.

use super::message::{ALL, Role, STREAM_FRAMES, Tag, Text};
use super::net::{Event, Net, Session};
use super::{bus::Bus, http::Http, nats::Nats};
use crate::stats::Timings;
use anyhow::{Result, bail, ensure};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const INBOX: &str = "inbox";
/// The frames that a producer may be ahead of its slowest reader. These are the windows at which NATS does best.
const PAIR_WINDOW: u64 = 512;
const FANOUT_WINDOW: u64 = 128;

pub enum Protocol {
    Bus { token: String },
    Nats,
}

pub struct Endpoint {
    /// The connections take them in turn.
    pub addresses: Vec<SocketAddr>,
    pub protocol: Protocol,
}

impl Endpoint {
    fn connect(&self, text: &Text, clients: impl IntoIterator<Item = (String, Role)>) -> Result<Net> {
        let session = |(name, role): (String, Role)| -> Box<dyn Session> {
            match &self.protocol {
                Protocol::Bus { token } => Box::new(Bus::new(token, &name, &role, text)),
                Protocol::Nats => Box::new(Nats::new(&name, &role, text)),
            }
        };
        Net::connect(self.addresses.iter().copied().cycle().zip(clients.into_iter().map(session)))
    }
}

/// When a load stops sending. It then waits for what is under way, and that time counts.
#[derive(Clone, Copy)]
pub enum Extent {
    Time(Duration),
    Count(u64),
}

pub struct Outcome {
    pub count: u64,
    pub started: Instant,
    pub per_second: f64,
    /// From sending a message to its arrival at the receiver.
    pub deliveries: Timings,
}

impl Outcome {
    fn new(count: u64, started: Instant, deliveries: Timings) -> Self {
        Self { count, started, per_second: count as f64 / started.elapsed().as_secs_f64(), deliveries }
    }
}

pub fn idle(endpoint: &Endpoint, connections: usize) -> Result<Net> {
    endpoint.connect(&Text::default(), (0..connections).map(|number| (format!("c{number}"), Role::Consumer)))
}

pub fn stream_pairs(endpoint: &Endpoint, text: &Text, pairs: usize, period: Duration) -> Result<Outcome> {
    let producers = (0..pairs).map(|number| (format!("p{number}"), Role::Producer(format!("c{number}"))));
    let consumers = (0..pairs).map(|number| (format!("c{number}"), Role::Consumer));
    stream(endpoint.connect(text, producers.chain(consumers))?, pairs, 1, PAIR_WINDOW, period)
}

pub fn stream_to_all(endpoint: &Endpoint, text: &Text, readers: usize, period: Duration) -> Result<Outcome> {
    let producer = [("p0".into(), Role::Producer(ALL.into()))];
    let subscribers = (0..readers).map(|number| (format!("c{number}"), Role::Subscriber));
    stream(endpoint.connect(text, producer.into_iter().chain(subscribers))?, 1, readers, FANOUT_WINDOW, period)
}

/// The first connections produce whole streams. Each one's `readers` follow.
fn stream(mut net: Net, producers: usize, readers: usize, widest_window: u64, period: Duration) -> Result<Outcome> {
    let (mut sent, mut received) = (vec![0; producers], vec![0; producers * readers]);
    let started = Instant::now();
    loop {
        let (may_open, mut is_busy) = (started.elapsed() < period, false);
        for (source, (sent, received)) in sent.iter_mut().zip(received.chunks(readers)).enumerate() {
            let slowest: u64 = received.iter().copied().min().unwrap_or(0);
            // The window opens gradually, so that a slow server is not buried.
            let window = (slowest / 16).clamp(64, widest_window);
            while *sent < slowest + window && (may_open || *sent % STREAM_FRAMES != 0) {
                net.send(source, Tag { source, index: *sent });
                *sent += 1;
            }
            is_busy |= slowest < *sent;
        }
        if !is_busy {
            return Ok(Outcome::new(received.iter().sum(), started, Timings::default()));
        }
        net.turn(|id, event| {
            let Some(reader) = id.checked_sub(producers) else { bail!("a producer got {event:?}") };
            let due = Tag { source: reader / readers, index: received[reader] };
            ensure!(event == Event::Delivered(due), "{event:?} when {due:?} was due");
            received[reader] += 1;
            Ok(())
        })?;
    }
}

/// What a sender waits for before it sends again.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// The ack of a stored message.
    Stored,
    /// That, and the message's arrival.
    StoredAndDelivered,
    /// The arrival of a transient message.
    Transient,
}

/// Senders with one message in flight each, and one receiver.
pub fn round_trips(endpoint: &Endpoint, text: &Text, senders: usize, pace: Pace, period: Duration) -> Result<Outcome> {
    let (from, to) = match pace {
        Pace::Transient => (Role::Producer(INBOX.into()), Role::Consumer),
        Pace::Stored | Pace::StoredAndDelivered => (Role::Sender(INBOX.into()), Role::Receiver),
    };
    let clients = (0..senders).map(|number| (format!("p{number}"), from.clone())).chain([(INBOX.into(), to)]);
    closed_loop(endpoint.connect(text, clients)?, senders, pace, true, Extent::Time(period))
}

/// HTTP connections with one request in flight each.
pub fn requests(
    address: SocketAddr,
    connections: usize,
    extent: Extent,
    expected_body: Option<&'static str>,
    request: impl Fn(Tag) -> Vec<u8> + Clone + 'static,
) -> Result<Outcome> {
    let session = |_| (address, Box::new(Http { request: request.clone(), expected_body }) as Box<dyn Session>);
    closed_loop(Net::connect((0..connections).map(session))?, connections, Pace::Stored, false, extent)
}

#[derive(Clone, Default)]
struct Lane {
    sent_at: Vec<Instant>,
    acked: usize,
    delivered: usize,
}

fn closed_loop(mut net: Net, senders: usize, pace: Pace, has_receiver: bool, extent: Extent) -> Result<Outcome> {
    let (mut lanes, mut deliveries, mut count) = (vec![Lane::default(); senders], Timings::default(), 0);
    let started = Instant::now();
    loop {
        let (elapsed, mut is_busy) = (started.elapsed(), false);
        for (source, lane) in lanes.iter_mut().enumerate() {
            let sent = lane.sent_at.len();
            let awaits_ack = pace != Pace::Transient && lane.acked < sent;
            let awaits_delivery = has_receiver && lane.delivered < sent;
            let has_more = match extent {
                Extent::Time(period) => elapsed < period,
                Extent::Count(most) => count < most,
            };
            if has_more && !awaits_ack && (pace == Pace::Stored || !awaits_delivery) {
                lane.sent_at.push(Instant::now());
                net.send(source, Tag { source, index: sent as u64 });
                count += 1;
            }
            is_busy |= has_more || awaits_ack || awaits_delivery;
        }
        if !is_busy {
            return Ok(Outcome::new(count, started, deliveries));
        }
        net.turn(|id, event| {
            match event {
                Event::Acked if id < senders => lanes[id].acked += 1,
                Event::Delivered(tag)
                    if let Some(lane) = lanes.get_mut(tag.source)
                        && tag.index == lane.delivered as u64
                        && let Some(sent_at) = lane.sent_at.get(lane.delivered) =>
                {
                    deliveries.add(sent_at.elapsed());
                    lane.delivered += 1;
                }
                _ => bail!("{event:?} came out of turn"),
            }
            Ok(())
        })?;
    }
}
