use super::Bench;
use crate::load::{Tag, Text};
use crate::report::{Figure, Target, number};
use crate::{client::Bus, options::Options, server::Hub, wire::bus};
use anyhow::{Result, ensure};
use std::time::Instant;

struct Replay {
    per_second: f64,
    before_mib: f64,
    peak_mib: f64,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let Bench { options, report, .. } = bench;
    let (short, long) = (replay(options, options.backlog / 10)?, replay(options, options.backlog)?);
    let name = format!("{} messages, whole and in order", number(options.backlog as f64));
    report.add(Figure::new(name, long.per_second, "messages/s"));
    report.add(Figure::new("Resident before", long.before_mib, "MiB"));
    let peak = Figure::new("Resident at the peak", long.peak_mib, "MiB");
    report.add(peak.beside("a tenth of the backlog", short.peak_mib).aim(Target::RatioAtMost(1.25)));
    Ok(())
}

fn replay(options: &Options, count: usize) -> Result<Replay> {
    let (mut hub, text) = (Hub::start(options)?, Text::new(options.text, options.message_bytes));
    let mut tags = (0..count as u64).map(|index| Tag { source: 0, index });
    hub.guest("sender")?.store(tags.clone().map(|tag| ("sleeper", text.tagged(tag))))?;
    // Memory that storing left behind would hide what the replay takes.
    hub.process.restart()?;
    let before_mib = hub.process.resting_mib()?;

    let mut greeting = bus::greeting("sleeper", &hub.bus_token);
    (greeting["mailbox"], greeting["since_seq"]) = (true.into(), 0.into());
    let started = Instant::now();
    let mut sleeper = Bus::join(hub.process.address(), &greeting)?;
    tags.try_for_each(|due| {
        let tag = Tag::find(&sleeper.next("chat")?)?;
        ensure!(tag == due, "message {} came when {} was due", tag.index, due.index);
        Ok(())
    })?;
    Ok(Replay {
        per_second: count as f64 / started.elapsed().as_secs_f64(),
        before_mib,
        peak_mib: hub.process.peak_mib()?,
    })
}
