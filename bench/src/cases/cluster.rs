//! One workspace, with its connections spread over three nodes.

use super::Bench;
use crate::load::{self, Endpoint, Outcome, Pace, Protocol, Text};
use crate::report::{Figure, Target};
use crate::{options::Options, server::Cluster, stats};
use anyhow::Result;

pub fn run(bench: &mut Bench) -> Result<()> {
    let (options, senders) = (bench.options, bench.options.senders.get());
    let rate = median(options, senders, Pace::Stored, options.message_bytes, |outcome| outcome.per_second)?;
    bench.report.add(Figure::new(format!("{senders} senders"), rate, "messages/s").aim(Target::AtLeast(8000.0)));
    for (name, pace, bytes) in [
        ("Median across nodes, stored", Pace::StoredAndDelivered, options.message_bytes),
        ("Median across nodes, transient", Pace::Transient, options.chunk_bytes),
    ] {
        // A lone sender is on the first node, and its receiver on the second.
        let latency = median(options, 1, pace, bytes, |outcome| outcome.deliveries.median_ms())?;
        bench.report.add(Figure::new(name, latency, "ms").aim(Target::AtMost(5.0)));
    }
    Ok(())
}

/// Each run gets a new cluster.
fn median(options: &Options, senders: usize, pace: Pace, bytes: usize, figure: fn(Outcome) -> f64) -> Result<f64> {
    let text = Text::new(options.text, bytes);
    let runs = (0..options.repeat.get()).map(|_| {
        let cluster = Cluster::start(options)?;
        let protocol = Protocol::Bus { token: cluster.first.bus_token.clone() };
        let endpoint = Endpoint { addresses: cluster.addresses(), protocol };
        load::round_trips(&endpoint, &text, senders, pace, options.seconds).map(figure)
    });
    Ok(stats::quantile(&runs.collect::<Result<Vec<_>>>()?, 0.5))
}
