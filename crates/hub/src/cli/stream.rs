use super::arguments;
use super::output::Format;
use super::remote::{self, Run};
use anyhow::{Context, Result};
use futures_util::stream;
use serde_json::json;
use std::{future, io, time::Duration};
use synapse_client::{Client, Destination, MessageId, StreamBounds, StreamOptions, ThreadId};
use synapse_core::Limits;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;

#[derive(clap::Args)]
pub struct Stream {
    #[command(flatten)]
    readers: Readers,
    /// Store the whole text as one message when it is done
    #[arg(long)]
    keep: bool,
    /// Abort rather than send more bytes than this [default: 16 MiB; with --keep, 1 MiB]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// Abort rather than send more chunks than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().stream_chunks)]
    max_chunks: u32,
    /// Abort if the input has not ended after this time
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = arguments::duration)]
    ttl: Duration,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Readers {
    /// Names, projects, roles or patterns, with commas between
    #[arg(long, short, value_name = "TARGET")]
    to: Option<String>,
    /// Write in a channel or a session
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    /// Answer this message
    #[arg(long, value_name = "ID")]
    reply_to: Option<MessageId>,
}

impl Run for Stream {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let Readers { to: target, thread: thread_id, reply_to: reply_to_id } = self.readers;
        let readers = Destination { target, thread_id, reply_to_id, channel: None };
        let usual = Limits::default();
        let most_bytes = if self.keep { usual.content_bytes } else { usual.stream_total_bytes };
        let bounds = StreamBounds {
            max_chunks: self.max_chunks,
            max_total_bytes: self.max_bytes.unwrap_or(most_bytes),
            ttl_seconds: self.ttl.as_secs_f64(),
            ..StreamBounds::default()
        };
        let (agent, _) = remote::joining(hub, &hub.me().await?.name).without_reconnect().connect().await?;
        let (chunks, mut read) = mpsc::channel(1);
        let options = StreamOptions { bounds, keep: self.keep, stream_id: None };
        let reading = async move {
            match read_input(&chunks, bounds.max_chunk_bytes).await {
                Ok(()) => drop(chunks),
                Err(error) => return error,
            }
            future::pending().await
        };
        let sent = tokio::select! {
            biased;
            error = reading => Err(error).context("cannot read standard input"),
            sent = agent.stream_reply_with(stream::poll_fn(|cx| read.poll_recv(cx)), readers, options) => {
                sent.context("the stream was aborted")
            }
        };
        agent.close().await;
        let stream_id = sent?;
        format.one(&json!({"stream_id": stream_id}), |_| format!("Sent stream {stream_id}"))
    }
}

/// Passes on standard input as it comes, in whole characters. What is not UTF-8 becomes U+FFFD.
async fn read_input(chunks: &mpsc::Sender<String>, chunk_bytes: usize) -> io::Result<()> {
    let (mut input, mut unsent) = (tokio::io::stdin(), Vec::with_capacity(chunk_bytes));
    loop {
        let has_ended = input.read_buf(&mut unsent).await? == 0;
        let whole = unsent.len() - if has_ended { 0 } else { unfinished_bytes(&unsent) };
        let text = String::from_utf8_lossy(&unsent[..whole]);
        let mut rest = &*text;
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.floor_char_boundary(chunk_bytes));
            _ = chunks.send(chunk.into()).await;
        }
        unsent.drain(..whole);
        if has_ended {
            return Ok(());
        }
    }
}

/// How many bytes at the end may be the start of a character.
fn unfinished_bytes(bytes: &[u8]) -> usize {
    bytes.utf8_chunks().last().map_or(0, |last| last.invalid().len())
}
