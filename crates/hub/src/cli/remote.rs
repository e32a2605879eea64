//! What the commands that call a hub have in common.

use super::credentials::{Address, Credentials};
use super::output::Format;
use std::time::Duration;
use synapse_client::{Agent, AgentBuilder, Client};

/// Under the minute for which proxies commonly let a request be silent.
pub const LONGEST_REQUEST: Duration = Duration::from_secs(50);
/// A connection can die without a word, as when a laptop sleeps.
pub const DEAD_AFTER: Duration = Duration::from_secs(60);

/// A command that calls a hub, as a person or a mind.
pub trait Run: clap::Args {
    async fn run(self, hub: &Client, format: Format) -> anyhow::Result<()>;
}

#[derive(clap::Args)]
pub struct Remote<T: Run> {
    #[command(flatten)]
    command: T,
    #[command(flatten)]
    address: Address,
    /// Print JSON, one value on each line
    #[arg(long, global = true)]
    json: bool,
}

impl<T: Run> Remote<T> {
    pub async fn run(self) -> anyhow::Result<()> {
        let hub = Credentials::load(&self.address)?.client()?;
        self.command.run(&hub, if self.json { Format::Json } else { Format::Text }).await
    }
}

/// The bus of the same hub, with the same credential.
pub fn joining(hub: &Client, name: &str) -> AgentBuilder {
    Agent::builder(hub.url(), name, hub.token().unwrap_or_default())
}
