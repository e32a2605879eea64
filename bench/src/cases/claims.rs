use super::Bench;
use crate::report::{Figure, Target, number};
use crate::{options::Options, server::Hub, stats};
use anyhow::Result;
use serde_json::json;

const FEW: usize = 10;
const HOLDERS: usize = 10;

pub fn run(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let hubs = [with_claims(options, FEW)?, with_claims(options, options.claims)?];
    let (mut claimants, mut round) = ([hubs[0].guest("claimant")?, hubs[1].guest("claimant")?], 0);
    let [few, many] = stats::in_turns(options.seconds, &mut claimants, |claimant, timings| {
        // The path lies among the others' paths, and overlaps none.
        round += 1;
        let (task, path) = (format!("new-{round}"), format!("src/part{}/new{round}.rs", round % 100));
        claimant.queue(json!({"type": "claim", "task_id": task, "paths": [path]}));
        timings.time(|| claimant.next("claim_granted"))?;
        claimant.ask_all([json!({"type": "release", "task_id": task})], "release_granted")
    })?;
    let figure = Figure::new(format!("Median, with {} others", number(options.claims as f64)), many.median_ms(), "ms");
    bench.report.add(figure.beside(format!("with {FEW}"), few.median_ms()).aim(Target::RatioAtMost(2.0)));
    Ok(())
}

fn with_claims(options: &Options, count: usize) -> Result<Hub> {
    let hub = Hub::start(options)?;
    for holder in 0..HOLDERS {
        let claims = (holder..count).step_by(HOLDERS).map(|task| {
            let path = format!("src/part{}/file{task}.rs", task % 100);
            json!({"type": "claim", "task_id": format!("task-{task}"), "paths": [path]})
        });
        hub.guest(&format!("holder{holder}"))?.ask_all(claims, "claim_granted")?;
    }
    Ok(hub)
}
