use super::output::{self, Format};
use super::remote::{LONGEST_REQUEST, Run};
use anyhow::Result;
use std::time::Duration;
use synapse_client::{Client, work::LogQuery};

const PAUSE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Log {
    /// Start after the entry with this `seq`
    #[arg(long, value_name = "SEQ", default_value_t = 0)]
    since: u64,
    /// Go on printing new entries, across restarts of the hub
    #[arg(long, short)]
    follow: bool,
}

impl Run for Log {
    async fn run(self, hub: &Client, _: Format) -> Result<()> {
        let mut query = LogQuery { since: Some(self.since), ..LogQuery::default() };
        let mut is_connected = false;
        loop {
            let page = match hub.log(&query).await {
                Err(cause) if query.wait.is_some() && cause.is_transient() => {
                    if std::mem::take(&mut is_connected) {
                        output::remark(format_args!("Reconnecting: {cause}"));
                    }
                    tokio::time::sleep(PAUSE).await;
                    continue;
                }
                page => page?,
            };
            is_connected = true;
            page.entries.iter().try_for_each(output::json)?;
            query.since = page.entries.last().map(|last| last.seq.unsigned_abs()).or(query.since);
            query.wait = self.follow.then_some(LONGEST_REQUEST.as_secs_f64());
            if !page.has_more && !self.follow {
                return Ok(());
            }
        }
    }
}
