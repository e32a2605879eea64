use crate::text::Language;
use serde::Serialize;
use std::{num::NonZero, path::PathBuf, time::Duration};
use url::Url;

const LOAD: &str = "Side by side";
const SCALE: &str = "At scale";
const PROGRAMS: &str = "Programs";

/// Measures a Synapse hub. The exit status is 1 if a target is missed or a case fails.
#[derive(clap::Parser, Serialize)]
#[command(args_override_self = true)]
pub struct Options {
    /// Cases, or groups of them [default: all]
    pub cases: Vec<String>,
    /// How long each load lasts
    #[arg(long, default_value = "3", value_parser = seconds)]
    #[serde(serialize_with = "as_seconds")]
    pub seconds: Duration,
    /// What messages are made of
    #[arg(long, value_enum, default_value_t = Language::English)]
    pub text: Language,
    /// Store in new databases on this PostgreSQL server, instead of SQLite
    #[arg(long, value_name = "URL")]
    #[serde(skip)]
    pub postgres: Option<Url>,
    /// Where the servers keep their data; it must be on a real disk
    #[arg(long, value_name = "DIR", default_value = ".")]
    #[serde(skip)]
    pub scratch: PathBuf,
    /// Write the report as JSON
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub json: Option<PathBuf>,
    /// Write the report as Markdown
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub markdown: Option<PathBuf>,
    /// Draw the figures of the group `peers` as SVG
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub chart: Option<PathBuf>,
    /// Name the peers that these cases need and that are not installed
    #[arg(long, hide = true)]
    #[serde(skip)]
    pub missing_peers: bool,

    /// Runs of each server, of which the median counts
    #[arg(long, default_value = "3", help_heading = LOAD)]
    pub repeat: NonZero<usize>,
    /// Bytes in a stored message
    #[arg(long, default_value_t = 256, help_heading = LOAD)]
    pub message_bytes: usize,
    /// Bytes in a stream's chunk
    #[arg(long, default_value_t = 64, help_heading = LOAD)]
    pub chunk_bytes: usize,
    /// Connections that send stored messages or HTTP requests
    #[arg(long, default_value = "64", help_heading = LOAD)]
    pub senders: NonZero<usize>,
    /// Producers in `stream`, each with one reader
    #[arg(long, default_value = "16", help_heading = LOAD)]
    pub pairs: NonZero<usize>,
    /// Readers in `fanout`
    #[arg(long, default_value = "100", help_heading = LOAD)]
    pub readers: NonZero<usize>,
    /// Connections in `idle`
    #[arg(long, default_value = "2000", help_heading = LOAD)]
    pub idle: NonZero<usize>,

    /// Live claims in `claims`
    #[arg(long, default_value_t = 10_000, help_heading = SCALE)]
    pub claims: usize,
    /// Waiting messages in `backlog`
    #[arg(long, default_value_t = 100_000, help_heading = SCALE)]
    pub backlog: usize,
    /// Stored sessions in `reactions`
    #[arg(long, default_value = "100000", help_heading = SCALE)]
    pub sessions: NonZero<u64>,
    /// Messages in the large log
    #[arg(long, default_value_t = 1_000_000, help_heading = SCALE)]
    pub stored: usize,
    /// Bus connections in `crowd`; a tenth as many polls wait beside them
    #[arg(long, default_value_t = 10_000, help_heading = SCALE)]
    pub crowd: usize,
    /// How long `soak` lasts
    #[arg(long, default_value = "600", value_parser = seconds, help_heading = SCALE)]
    #[serde(serialize_with = "as_seconds")]
    pub soak_seconds: Duration,

    #[arg(long, value_name = "FILE", env = "SYNAPSE_HUB", help_heading = PROGRAMS)]
    #[serde(skip)]
    pub hub: PathBuf,
    #[arg(long, value_name = "FILE", env = "NATS_SERVER", default_value = "nats-server", help_heading = PROGRAMS)]
    #[serde(skip)]
    pub nats: PathBuf,
    #[arg(long, value_name = "FILE", env = "NTFY", default_value = "ntfy", help_heading = PROGRAMS)]
    #[serde(skip)]
    pub ntfy: PathBuf,
    #[arg(long, value_name = "FILE", env = "SYNAPSE_CHANNEL", default_value = "synapse", help_heading = PROGRAMS)]
    #[serde(skip)]
    pub synapse_channel: PathBuf,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let time = Duration::try_from_secs_f64(text.parse()?)?;
    anyhow::ensure!(!time.is_zero(), "it must be above 0");
    Ok(time)
}

fn as_seconds<S: serde::Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}
