//! `send`, `reply`, `poll` and `history`.

use super::arguments::{self, Text};
use super::exit::Exit;
use super::output::{self, Format};
use super::remote::{LONGEST_REQUEST, Run};
use anyhow::Result;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use synapse_client::{Attachment, Client, Draft, HistoryQuery, Limit, Message, MessageId, PollQuery, ThreadId};
use synapse_client::{accounts::MemberKind, chat::AckMode};

#[derive(clap::Args)]
pub struct Send {
    /// Names, projects, roles or patterns, with commas between [default: every mind; from a mind, the people]
    #[arg(long, short, value_name = "TARGET")]
    to: Option<String>,
    /// Write in a channel or a session
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    #[command(flatten)]
    body: Body,
}

#[derive(clap::Args)]
pub struct Reply {
    /// The message to answer
    id: MessageId,
    #[command(flatten)]
    body: Body,
}

#[derive(clap::Args)]
struct Body {
    #[command(flatten)]
    text: Text,
    /// Attach a file; may be repeated
    #[arg(long = "file", short, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// For 24 hours, a repeat with this key sends nothing new
    #[arg(long, conflicts_with = "files")]
    key: Option<String>,
}

impl Run for Send {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        self.body.send(Draft { target: self.to, thread_id: self.thread, ..Draft::default() }, hub, format).await
    }
}

impl Run for Reply {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        self.body.send(Draft::default().replying_to(self.id), hub, format).await
    }
}

impl Body {
    async fn send(self, mut draft: Draft, hub: &Client, format: Format) -> Result<()> {
        let mut files = Vec::new();
        for path in &self.files {
            let unreadable = |error| Exit::BAD_INPUT.because(format!("cannot read {}: {error}", path.display()));
            files.push(Attachment::open(path).await.map_err(unreadable)?);
        }
        if files.is_empty() || !self.text.is_absent() {
            draft.content = self.text.read()?;
        }
        let sent = match (hub.me().await?.kind, self.key) {
            (MemberKind::Person, Some(key)) => hub.send_once(&key, draft).await,
            (MemberKind::Person, None) if files.is_empty() => hub.send(draft).await,
            (MemberKind::Person, None) => hub.send_files(draft, files).await,
            (MemberKind::Mind, Some(key)) => hub.reply_once(&key, draft).await,
            (MemberKind::Mind, None) if files.is_empty() => hub.reply(draft).await,
            (MemberKind::Mind, None) => hub.reply_files(draft, files).await,
        };
        format.one(&sent?, |message| format!("Sent #{}", message.id))
    }
}

#[derive(clap::Args)]
pub struct Poll {
    /// Wait this long for a message, such as 30s or 10m
    #[arg(long, short, value_name = "TIME", value_parser = arguments::duration)]
    wait: Option<Duration>,
    /// Take at most this many [default: 500]
    #[arg(long, short = 'n', value_parser = arguments::limit)]
    limit: Option<Limit>,
    /// Leave the messages unread
    #[arg(long)]
    peek: bool,
}

impl Run for Poll {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let deadline = Instant::now() + self.wait.unwrap_or_default();
        let mut query =
            PollQuery { limit: self.limit, ack: self.peek.then_some(AckMode::Manual), ..PollQuery::default() };
        let polled = loop {
            let left = deadline.saturating_duration_since(Instant::now());
            query.wait = Some(left.min(LONGEST_REQUEST).as_secs_f64());
            let polled = hub.poll_with(&query).await?;
            if !polled.messages.is_empty() || left <= LONGEST_REQUEST {
                break polled;
            }
        };
        show(&polled.messages, format)?;
        // Only now, so that the hub offers again what could not be printed.
        if !self.peek && !polled.messages.is_empty() {
            hub.acknowledge(polled.messages.iter().map(|message| message.id)).await?;
        }
        if polled.has_more {
            output::remark("More messages are waiting.");
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct History {
    /// Only messages with words that begin like all of these, in any thread
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// How many messages [default: 50]
    #[arg(long, short = 'n', value_parser = arguments::limit)]
    limit: Option<Limit>,
    /// Read a channel or a session
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    /// The oldest after this message
    #[arg(long, value_name = "ID")]
    since: Option<MessageId>,
    /// The newest before this message
    #[arg(long, value_name = "ID")]
    before: Option<MessageId>,
    /// Only what you sent
    #[arg(long)]
    mine: bool,
    /// Only what mentions you or was sent to you
    #[arg(long)]
    mentions: bool,
}

impl Run for History {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let Self { words, limit, thread: thread_id, since, before: before_id, mine, mentions } = self;
        let q = (!words.is_empty()).then(|| words.join(" "));
        let query = HistoryQuery { q, limit, thread_id, since, before_id, mine, mentions, ..HistoryQuery::default() };
        show(&hub.history(&query).await?.messages, format)
    }
}

fn show(messages: &[Message], format: Format) -> Result<()> {
    messages.iter().try_for_each(|message| format.one(message, describe))
}

fn describe(message: &Message) -> String {
    let mut text = output::heading(message.id, message.created_at, &message.sender, message.target.as_deref());
    text.extend(message.reply_to_id.map(|quoted| format!("  (reply to #{quoted})")));
    let files = message.files.iter().map(output::attachment);
    let parts = Some(message.content.clone()).filter(|content| !content.is_empty()).into_iter().chain(files);
    parts.fold(text, |text, part| text + "\n" + &output::indented(&part))
}
