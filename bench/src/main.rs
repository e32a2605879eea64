//! The benchmark. It treats every server as a black box, and checks each answer that it times.

mod cases;
mod chart;
mod client;
mod load;
mod machine;
mod options;
mod report;
mod server;
mod stats;
mod stock;
mod text;
mod wire;

use cases::Bench;
use clap::{CommandFactory, FromArgMatches};
use machine::Machine;
use options::Options;
use report::Report;
use std::{collections::BTreeSet, fs, process::ExitCode};

fn main() -> anyhow::Result<ExitCode> {
    let options = Options::from_arg_matches(&Options::command().after_help(cases::help()).get_matches())?;
    let cases = cases::chosen(&options)?;
    if options.missing_peers {
        let missing = cases.iter().flat_map(|case| case.peers).filter(|peer| !peer.program(&options).exists());
        missing.map(|peer| peer.package()).collect::<BTreeSet<_>>().iter().for_each(|name| println!("{name}"));
        return Ok(ExitCode::SUCCESS);
    }
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut bench = Bench::new(&options, Report::new(Machine::measure(&options.scratch)?, &options));
    for case in cases {
        bench.run(case);
    }
    let report = bench.finish();
    if let Some(path) = &options.json {
        fs::write(path, serde_json::to_string_pretty(&report)?)?;
    }
    if let Some(path) = &options.markdown {
        fs::write(path, report.markdown())?;
    }
    if let Some(path) = &options.chart {
        fs::write(path, chart::svg(&report.leads()))?;
    }
    Ok(if report.is_good() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
