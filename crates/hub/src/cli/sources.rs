use super::arguments::keyword;
use super::exit::Exit;
use super::output::{self, Format};
use super::recipes;
use super::remote::Run;
use anyhow::{Result, bail};
use std::time::Duration;
use synapse_client::Client;
use synapse_client::reaction::{EventStatus, NewSource, Schedule, SourceInfo, SourceKind};

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Sources {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a source, and print what to paste into its service
    Add(Box<Add>),
    /// List the sources
    List,
    /// Check a source's token, and route a test event. Nothing is posted to the service
    Test { name: String },
    /// Remove a source. Its events and sessions stay
    Remove { name: String },
}

#[derive(clap::Args)]
struct Add {
    name: String,
    #[arg(long, default_value = "generic", ignore_case = true, value_parser = keyword(SourceKind::ALL, SourceKind::as_str))]
    kind: SourceKind,
    /// The profile or mind that answers its events
    #[arg(long)]
    profile: Option<String>,
    /// The secret that the service already has, such as Slack's Signing Secret [default: a random one]
    #[arg(long, env = "SYNAPSE_SOURCE_SECRET", hide_env_values = true)]
    secret: Option<String>,
    /// The Telegram, Slack or GitHub token with which answers go back
    #[arg(long, env = "SYNAPSE_REPLY_TOKEN", hide_env_values = true)]
    reply_token: Option<String>,
    /// The service's ids of the users who may reach an agent, or * for everyone
    #[arg(long, value_name = "IDS", value_delimiter = ',', allow_hyphen_values = true)]
    allow: Vec<String>,
    /// Fetch Telegram's updates, for a hub that Telegram cannot reach
    #[arg(long)]
    polling: bool,
    /// In groups, answer only mentions and replies
    #[arg(long)]
    mentions_only: bool,
    /// When a schedule fires, such as "0 9 * * MON-FRI"
    #[arg(long, requires = "text")]
    cron: Option<String>,
    /// The time zone of --cron
    #[arg(long, default_value = "UTC", requires = "cron")]
    time_zone: String,
    /// What a schedule asks for
    #[arg(long, requires = "cron")]
    text: Option<String>,
    /// The hub's address as the service sees it [default: the one that this command uses]
    #[arg(long, value_name = "URL")]
    public_url: Option<url::Url>,
}

impl Run for Sources {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        match self.action {
            Action::Add(wanted) => add(hub, *wanted, format).await,
            Action::List => format.table(&hub.sources().await?, ["NAME", "KIND", "PROFILE", "REPLIES", "FROM"], row),
            Action::Test { name } => test(hub, &name, format).await,
            Action::Remove { name } => {
                hub.remove_source(&name).await?;
                format.one(&serde_json::json!({"name": name}), |_| format!("Removed {name}"))
            }
        }
    }
}

async fn add(hub: &Client, wanted: Add, format: Format) -> Result<()> {
    if wanted.kind == SourceKind::Slack && wanted.secret.is_none() {
        return Err(
            Exit::BAD_INPUT.because("Slack signs with its own secret; give the app's Signing Secret as --secret")
        );
    }
    let source = NewSource {
        secret: wanted.secret,
        profile: wanted.profile,
        reply_token: wanted.reply_token,
        allow_senders: Some(wanted.allow),
        polling: Some(wanted.polling),
        mentions_only: Some(wanted.mentions_only),
        schedule: wanted.cron.zip(wanted.text).map(|(cron, text)| Schedule { cron, time_zone: wanted.time_zone, text }),
        ..NewSource::new(wanted.name, wanted.kind)
    };
    let base = wanted.public_url.as_ref().map_or(hub.url(), |url| url.as_str()).trim_end_matches('/');
    format.one(&hub.create_source(&source).await?, |issued| recipes::of(issued, base))
}

fn row(source: &SourceInfo) -> [String; 5] {
    let from = match &source.schedule {
        Some(schedule) => format!("{} ({})", schedule.cron, schedule.time_zone),
        None if source.polling => "polling".into(),
        None => source.path.clone(),
    };
    let replies = if source.replies_outward { "yes" } else { "no" };
    [source.name.clone(), source.kind.to_string(), source.profile.clone().unwrap_or_default(), replies.into(), from]
}

async fn test(hub: &Client, name: &str, format: Format) -> Result<()> {
    let trial = hub.test_source(name).await?;
    let event = loop {
        match hub.event(trial.event_id).await? {
            event if event.status == EventStatus::Pending => tokio::time::sleep(LOOK_EVERY).await,
            event => break event,
        }
    };
    format.one(&event, |event| {
        let facts = [
            ("Why:      ", &event.reason.clone().unwrap_or_default()),
            ("Session:  ", &event.session_id.map(|id| id.to_string()).unwrap_or_default()),
            ("Profile:  ", &event.profile.clone().unwrap_or_default()),
            ("Account:  ", &trial.account.clone().unwrap_or_default()),
        ];
        output::with_facts(&format!("Test event {}: {}", event.id, event.status), &facts)
    })?;
    match trial.problem {
        Some(problem) => bail!(problem),
        None if event.status == EventStatus::Failed => bail!("the test event could not be routed"),
        None => Ok(()),
    }
}
