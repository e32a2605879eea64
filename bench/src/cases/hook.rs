use super::Bench;
use crate::report::{Figure, Target};
use crate::{server::Hub, stats::Timings};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn run(bench: &mut Bench) -> Result<()> {
    let options = bench.options;
    let (hub, home) = (Hub::start(options)?, tempfile::tempdir_in(&options.scratch)?);
    let (program, home) = (options.hub.canonicalize()?, home.path().canonicalize()?);
    let mut connect = in_home(&program, &home);
    connect.env("SYNAPSE_URL", format!("http://{}", hub.process.address())).env("SYNAPSE_TOKEN", &hub.owner_token);
    ensure!(connect.args(["connect", "claude"]).output()?.status.success(), "connect failed");

    let mut hook = in_home(&program, &home);
    hook.args(["hook", "claude", "--key-file"]).arg(home.join(".config/synapse-hub/agents/claude.toml"));
    let input = json!({"session_id": "window", "hook_event_name": "PostToolBatch", "cwd": home}).to_string();
    let mut step = || {
        let mut process = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        process.stdin.take().context("the hook has no input")?.write_all(input.as_bytes())?;
        anyhow::Ok(String::from_utf8(process.wait_with_output()?.stdout)?)
    };
    let timings = Timings::of(options.seconds, || {
        ensure!(step()?.is_empty(), "the hook printed something");
        Ok(())
    })?;
    // A hook that cannot reach its hub is silent too, and faster.
    hub.owner()?.post("/chat/send", json!({"content": "Still there?", "target": "claude/1"}))?;
    ensure!(step()?.contains("Still there?"), "the hook delivers nothing");

    bench.report.add(Figure::new("Median, from start to exit", timings.median_ms(), "ms").aim(Target::AtMost(10.0)));
    bench.report.add(Figure::new("p99", timings.p99_ms(), "ms"));
    Ok(())
}

fn in_home(program: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home).current_dir(home);
    command
}
