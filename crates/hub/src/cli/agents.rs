//! `ask`, `pause` and `resume`.

use super::arguments::{self, Text};
use super::exit::Exit;
use super::output::Format;
use super::remote::{DEAD_AFTER, LONGEST_REQUEST, Run};
use super::signals;
use anyhow::Result;
use futures_util::StreamExt;
use serde_json::json;
use std::time::Duration;
use synapse_client::chat::{self, QuestionState, QuestionStatus};
use synapse_client::{Client, MessageId};
use tokio::time;

const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Ask {
    #[command(flatten)]
    text: Text,
    /// An answer to offer; may be repeated. No other is then accepted
    #[arg(long = "option", short, value_name = "ANSWER")]
    options: Vec<String>,
    /// Whom to ask [default: the people]
    #[arg(long, short, value_name = "NAME")]
    to: Option<String>,
    /// Give up after this long, such as 30s or 10m
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    expires: Option<Duration>,
}

impl Run for Ask {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let (content, options) = (self.text.read()?, Some(self.options).filter(|options| !options.is_empty()));
        let expires_in = self.expires.map(|expires| expires.as_secs_f64());
        let mut ended = signals::catch()?;
        let question = hub.ask(&chat::Ask { content, options, target: self.to, thread_id: None, expires_in }).await?.id;
        let QuestionState { status, answer } = tokio::select! {
            state = outcome(hub, question) => state?,
            Some(signal) = ended.next() => {
                hub.withdraw_question(question).await?;
                return Err(signal.exit().into());
            }
        };
        let answer = answer.ok_or_else(|| Exit::FAILED.because(format!("the question #{question} is {status}")))?;
        format.one(&answer, |answer| answer.content.clone())?;
        Ok(hub.acknowledge([answer.id]).await.map(drop)?)
    }
}

/// Waits until the question is no longer open, across restarts of the hub.
pub async fn outcome(hub: &Client, question: MessageId) -> synapse_client::Result<QuestionState> {
    loop {
        let Ok(state) = time::timeout(DEAD_AFTER, hub.question(question, LONGEST_REQUEST)).await else { continue };
        match state {
            Ok(state) if state.status == QuestionStatus::Open => {}
            Err(error) if error.is_transient() => time::sleep(RETRY_AFTER).await,
            outcome => return outcome,
        }
    }
}

#[derive(clap::Args)]
pub struct Pause {
    agent: String,
}

impl Run for Pause {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let name = self.agent.trim();
        hub.pause(name).await?;
        format.one(&json!({"name": name, "paused": true}), |_| format!("Paused {name}. Its messages will wait"))
    }
}

#[derive(clap::Args)]
pub struct Resume {
    agent: String,
}

impl Run for Resume {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let name = self.agent.trim();
        hub.resume(name).await?;
        format.one(&json!({"name": name, "paused": false}), |_| format!("Resumed {name}"))
    }
}
