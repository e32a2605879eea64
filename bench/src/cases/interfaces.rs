//! The MCP tools and the commands, in the large log and in the small one.

use super::Bench;
use super::reads::{figure, filled_in, read_targets};
use crate::report::Target;
use crate::stats;
use crate::stock::Stock;
use crate::wire::{excerpt, http};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;

/// A tool that the worker calls, its arguments, and a piece of the right answer.
const TOOLS: &[(&str, &str, &str)] = &[
    ("who", "{}", "outsider"),
    ("history", "{}", "One more thing"),
    ("history", r#"{"before_id":MIDDLE}"#, "job"),
    ("read", r#"{"message_id":MIDDLE}"#, "Halfway"),
    ("tasks", "{}", "Ship the order"),
    ("tasks", r#"{"task_id":"task-1"}"#, "Ship the order"),
    ("send", r#"{"content":"On it."}"#, "id"),
    ("claim", r#"{"task_id":"task-2"}"#, "task-2"),
];

/// A command that the owner runs, and a piece of what it must print.
const COMMANDS: &[(&str, &str)] = &[
    ("who", "outsider"),
    ("history", "worker"),
    ("mind list", "veteran"),
    ("task show task-1", "Ship the order"),
    ("send --json --to worker Hello", "Hello"),
];

pub fn tools(bench: &mut Bench) -> Result<()> {
    let (period, targets) = (bench.options.seconds / 10, read_targets(bench));
    let ([small, large], report) = bench.stocked()?;
    for &(tool, arguments, due) in TOOLS {
        let connect = |stock: &Stock| -> Result<_> {
            let arguments: Value = serde_json::from_str(&filled_in(arguments, stock))?;
            Ok((stock.hub.http(&stock.worker_key)?, http::tool_call(&stock.worker_key, tool, arguments)))
        };
        let timings = stats::in_turns(period, &mut [connect(small)?, connect(large)?], |(http, call), timings| {
            let result = &timings.time(|| http.write(call).and_then(|()| http.finish()))?.json()?["result"];
            ensure!(result["isError"] != true, "it failed: {result}");
            expect(result["content"][0]["text"].as_str().unwrap_or_default().as_bytes(), due)
        });
        let name = format!("{tool} {}", arguments.trim_matches(['{', '}']));
        report.add(figure(&name, timings.with_context(|| name.clone())?, targets));
    }
    Ok(())
}

pub fn commands(bench: &mut Bench) -> Result<()> {
    let (period, program) = (bench.options.seconds / 10, bench.options.hub.clone());
    let (stocks, report) = bench.stocked()?;
    for &(line, due) in COMMANDS {
        let mut commands = stocks.each_ref().map(|stock| {
            let (mut command, url) = (Command::new(&program), format!("http://{}", stock.hub.process.address()));
            command.args(line.split(' ')).env_clear();
            command.env("SYNAPSE_URL", url).env("SYNAPSE_TOKEN", &stock.hub.owner_token);
            command
        });
        let timings = stats::in_turns(period, &mut commands, |command, timings| {
            let output = timings.time(|| Ok(command.output()?))?;
            ensure!(output.status.success(), "it failed: {}", excerpt(&output.stderr));
            expect(&output.stdout, due)
        });
        report.add(figure(line, timings.context(line)?, [Some(Target::RatioAtMost(2.0)), None]));
    }
    Ok(())
}

fn expect(answer: &[u8], due: &str) -> Result<()> {
    ensure!(String::from_utf8_lossy(answer).contains(due), "{due:?} was due in {}", excerpt(answer));
    Ok(())
}
