use super::output::{self, Format};
use super::remote::{self, Run};
use anyhow::Result;
use serde::Serialize;
use std::num::NonZeroU64;
use synapse_client::{Chat, Client, FrameType, HistoryQuery, Inbound, MessageId, StreamFrame, Timestamp};
use synapse_core::bus::seq_of;

#[derive(clap::Args)]
pub struct Listen {
    /// First print the mail that was sent to you after this message; 0 for all of it
    #[arg(long, value_name = "ID")]
    since: Option<MessageId>,
    /// Exit after this many messages and streams
    #[arg(long, short = 'n')]
    count: Option<NonZeroU64>,
    /// Also answer to this address, such as web/lead; may be repeated
    #[arg(long = "role", value_name = "ROLE")]
    roles: Vec<String>,
    /// Listen beside a mind that is connected, and leave its messages unread
    #[arg(long)]
    sidecar: bool,
}

impl Run for Listen {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let name = hub.me().await?.name + if self.sidecar { "-rx" } else { "" };
        let since = match self.since {
            Some(since) => since,
            None => newest_message(hub).await?,
        };
        let joining = remote::joining(hub, &name).mailbox(seq_of(since)).manual_acks();
        let joining = if self.roles.is_empty() { joining } else { joining.roles(self.roles) };
        let (agent, mut inbox) = joining.connect().await?;
        output::remark(format_args!("Listening as {name}"));
        let (mut page, mut left) = (Page { format, open_stream: None }, self.count.map_or(u64::MAX, u64::from));
        while left > 0 {
            match inbox.recv().await {
                Some(Inbound::Chat(chat)) => {
                    page.chat(&chat)?;
                    if let Some(seq) = chat.seq {
                        agent.ack(seq).await?;
                    }
                    left -= 1;
                }
                Some(Inbound::Stream { sender, frame }) => {
                    page.stream(&sender, &frame)?;
                    left -= u64::from(frame.frame_type.ends_the_stream());
                }
                Some(Inbound::Disconnected(cause)) if cause.is_transient() => {
                    page.end_line()?;
                    output::remark(format_args!("Reconnecting: {cause}"));
                }
                Some(Inbound::Reconnected) => output::remark("Reconnected"),
                Some(_) => {}
                None => return Err(agent.closed().await.into()),
            }
        }
        agent.close().await;
        Ok(())
    }
}

async fn newest_message(hub: &Client) -> Result<MessageId> {
    let newest = hub.history(&HistoryQuery { limit: 1.try_into().ok(), ..HistoryQuery::default() }).await?;
    Ok(newest.messages.last().map(|message| message.id).unwrap_or_default())
}

/// Prints a stream as it comes, and names it again after anything has come between its chunks.
struct Page {
    format: Format,
    open_stream: Option<String>,
}

impl Page {
    fn chat(&mut self, chat: &Chat) -> Result<()> {
        self.end_line()?;
        self.format.one(chat, |chat| {
            let (sent_at, target) =
                (Timestamp::from_seconds(chat.timestamp), chat.channel.as_ref().unwrap_or(&chat.target));
            output::heading(chat.msg_id, sent_at, &chat.sender, Some(target)) + "\n" + &output::indented(&chat.payload)
        })
    }

    fn stream(&mut self, sender: &str, frame: &StreamFrame) -> Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            sender: &'a str,
            #[serde(flatten)]
            frame: &'a StreamFrame,
        }
        let is_open = self.open_stream.as_ref() == Some(&frame.stream_id);
        match frame.frame_type {
            _ if self.format == Format::Json => output::json(&Line { sender, frame }),
            FrameType::Chunk => {
                if !is_open {
                    self.end_line()?;
                    output::print(&format!("stream from {sender}\n  "))?;
                    self.open_stream = Some(frame.stream_id.clone());
                }
                output::print(&frame.text.replace('\n', "\n  "))
            }
            FrameType::Done if is_open => self.end_line(),
            FrameType::Open | FrameType::Done => Ok(()),
            FrameType::Abort => {
                self.end_line()?;
                output::line(&format!("stream from {sender} aborted\n{}", output::indented(&frame.text)))
            }
        }
    }

    fn end_line(&mut self) -> Result<()> {
        self.open_stream.take().map_or(Ok(()), |_| output::line(""))
    }
}
