use super::Bench;
use crate::report::{Figure, Target, number};
use crate::stock::{COMMON_WORD, SMALL};
use crate::{server::Hub, stats};
use anyhow::Result;
use serde_json::json;
use std::thread;
use std::time::{Duration, Instant};

pub fn startup(bench: &mut Bench) -> Result<()> {
    let period = bench.options.seconds / 3;
    let (stocks, report) = bench.stocked()?;
    let [small, large] =
        stats::in_turns(period, stocks, |stock, timings| stock.hub.process.restart().map(|time| timings.add(time)))?;
    let (messages, baseline) = (number(stocks[1].messages as f64), format!("with {}", number(SMALL as f64)));
    let start = Figure::new(format!("To the first answer, with {messages} messages"), large.median_ms(), "ms");
    report.add(start.beside(&baseline, small.median_ms()).aim(Target::AtMost(100.0)));
    let memory = Figure::new("Resident at rest", stocks[1].hub.process.resting_mib()?, "MiB");
    report.add(memory.beside(baseline, stocks[0].hub.process.resting_mib()?).aim(Target::AtMost(25.0)));
    Ok(())
}

/// The first quarter warms the caches. The last quarter is compared with the second.
pub fn soak(bench: &mut Bench) -> Result<()> {
    const AGENTS: usize = 4;
    const SAMPLES: u32 = 200;
    let Bench { options, report, .. } = bench;
    let (hub, text) = (&Hub::start(options)?, &options.text.text(options.message_bytes));
    let end = Instant::now() + options.soak_seconds;
    let (rounds, resident) = thread::scope(|scope| -> Result<_> {
        let agents: Vec<_> = (0..AGENTS).map(|agent| scope.spawn(move || work(hub, agent, text, end))).collect();
        let sample = |_| {
            thread::sleep(options.soak_seconds / SAMPLES);
            hub.process.resident_mib()
        };
        let resident = (0..SAMPLES).map(sample).collect::<Result<Vec<_>>>()?;
        Ok((agents.into_iter().map(|agent| agent.join().expect("no panic")).sum::<Result<u64>>()?, resident))
    })?;
    let quarters: Vec<_> = resident.chunks(resident.len() / 4).map(|quarter| stats::quantile(quarter, 0.5)).collect();
    report.add(Figure::new(format!("Work in {:?}", options.soak_seconds), rounds as f64, "rounds"));
    let last = Figure::new("Resident in the last quarter", quarters[3], "MiB");
    report.add(last.beside("the second", quarters[1]).aim(Target::RatioAtMost(1.1)));
    report.add(Figure::new("Resident at the peak", hub.process.peak_mib()?, "MiB"));
    Ok(())
}

/// Rounds that use most of the hub, with new names, keys and connections, which is where leaks show.
fn work(hub: &Hub, agent: usize, text: &str, end: Instant) -> Result<u64> {
    let name = format!("agent{agent}");
    let (key, hook) = (hub.add_mind(&name)?, hub.add_source(&format!("source{agent}"), Some(&name))?);
    let (mut owner, mut mind, mut source) = (hub.owner()?, hub.http(&key)?, hub.http(&hook.secret)?);
    let mut rounds = 0;
    while Instant::now() < end {
        let id = format!("round-{agent}-{rounds}");
        let note = owner.post("/chat/send", json!({"content": text, "target": name}))?;
        source.call(&hook.line, &json!({"session_key": id, "text": text}).to_string())?.success()?;
        mind.get("/chat/poll?wait=5")?;
        mind.post("/chat/reply", json!({"content": text, "reply_to_id": note["id"]}))?;
        mind.post("/chat/read", json!({}))?;
        owner.get("/chat/history")?;
        owner.get(&format!("/chat/history?q={COMMON_WORD}"))?;

        let (mut guest, listener) = (hub.guest(&id)?, format!("{id}-listener"));
        let mut reader = hub.guest(&listener)?;
        let frames = ["open", "chunk", "chunk", "chunk", "done"];
        for (seq, kind) in frames.into_iter().enumerate() {
            let text = if kind == "chunk" { text } else { "" };
            guest.queue(json!({"type": "chat", "target": listener, "kind": "stream", "stream_id": id,
                "seq": seq, "frame_type": kind, "text": text}));
        }
        guest.store([("owner", text.into())])?;
        frames.iter().try_for_each(|_| reader.next("chat").map(drop))?;
        guest.ask_all([json!({"type": "claim", "task_id": id, "paths": [id]})], "claim_granted")?;
        guest.queue(json!({"type": "release", "task_id": id}));
        // Everyone hears of every release, so the answer to a later request shows that this one is done.
        guest.ask_all([json!({"type": "channel_list_request"})], "channel_list")?;
        rounds += 1;
        // Closed connections hold their ports for a minute.
        thread::sleep(Duration::from_millis(20));
    }
    Ok(rounds)
}
