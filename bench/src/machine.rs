use crate::stats::Timings;
use anyhow::{Context, Result};
use serde::Serialize;
use std::{fmt, fs, io::Write, path::Path, thread, time::Duration};

/// What the figures depend on.
#[derive(Serialize)]
pub struct Machine {
    processor: String,
    cores: usize,
    load_average: f64,
    /// Appending 4 KiB to a file and syncing it.
    sync_median_us: f64,
    sync_p99_us: f64,
}

impl Machine {
    pub fn measure(scratch: &Path) -> Result<Self> {
        let processors = fs::read_to_string("/proc/cpuinfo").context("the benchmark needs Linux")?;
        let processor = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let mut file = tempfile::tempfile_in(scratch).with_context(|| format!("cannot write in {scratch:?}"))?;
        let syncs = Timings::of(Duration::from_millis(500), || {
            file.write_all(&[1; 4096])?;
            Ok(file.sync_data()?)
        })?;
        Ok(Self {
            processor: processor.map_or("an unnamed processor", |(_, name)| name).into(),
            cores: thread::available_parallelism()?.get(),
            load_average: fs::read_to_string("/proc/loadavg")?.split(' ').next().unwrap_or_default().parse()?,
            sync_median_us: syncs.median_ms() * 1e3,
            sync_p99_us: syncs.p99_ms() * 1e3,
        })
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { processor, cores, load_average, sync_median_us, sync_p99_us } = self;
        write!(out, "{cores} cores of {processor}, load average {load_average} at the start. ")?;
        write!(out, "A 4 KiB append syncs in {sync_median_us:.0} µs (p99: {sync_p99_us:.0} µs).")
    }
}
