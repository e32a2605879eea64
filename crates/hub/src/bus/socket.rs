//! One WebSocket. A reader and a writer share its task.
//!
//! The library only decodes. What we send is encoded once for all readers, and goes straight to the socket.

use crate::transport::Transport;
use bytes::Bytes;
use futures_util::{SinkExt, Stream, StreamExt, poll};
use std::io::{self, IoSlice};
use std::{pin::pin, sync::Arc, task::Poll, time::Duration};
use synapse_core::{Linger, bus::Close};
use synapse_engine::Hub;
use synapse_engine::bus::{Frames, Outbox};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Join, Sink};
use tokio::net::TcpStream;
use tokio::time::{self, Instant};
use tokio_websockets::{Limits, Message, ServerBuilder, WebSocketStream};

const SIGN_IN_WITHIN: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(15);
const UNANSWERED_PINGS: u8 = 2;
const LINGERS: Duration = Duration::from_micros(100);
/// How long a closed connection gets to read its last frames, and then to hang up.
const LAST_FRAMES_WITHIN: Duration = Duration::from_secs(30);
const HANG_UP_WITHIN: Duration = Duration::from_secs(1);

pub async fn serve(hub: &Hub, mut socket: impl Transport, early: &[u8]) {
    let ((mut incoming, outgoing), outbox) = (socket.halves(), hub.new_outbox());
    let mut writing = pin!(write(outgoing, &outbox));
    let written = {
        let limits = Limits::default().max_payload_len(Some(hub.limits().frame_bytes));
        let frames =
            ServerBuilder::new().limits(limits).serve(tokio::io::join(early.chain(&mut incoming), tokio::io::sink()));
        tokio::select! {
            biased;
            close = read(hub, Reader { frames, outbox: &outbox }) => { outbox.close(close); None }
            () = outbox.closed() => None,
            written = &mut writing => Some(written),
        }
    };
    let written = match written {
        Some(written) => written.is_ok(),
        None => matches!(time::timeout(LAST_FRAMES_WITHIN, writing).await, Ok(Ok(()))),
    };
    if written {
        // Closing with unread data would reset the connection, and the peer might never see the reason.
        _ = time::timeout(HANG_UP_WITHIN, Box::pin(tokio::io::copy(&mut incoming, &mut tokio::io::sink()))).await;
    } else {
        outbox.close(Close::NORMAL);
    }
}

struct Reader<'a, R> {
    frames: WebSocketStream<Join<R, Sink>>,
    outbox: &'a Arc<Outbox>,
}

type Received = Option<<WebSocketStream<TcpStream> as Stream>::Item>;

impl<R: AsyncRead + Unpin> Reader<'_, R> {
    /// The text or binary message, if it is one.
    async fn sort(&mut self, received: Received) -> Result<Option<Message>, Close> {
        match received {
            Some(Ok(message)) if message.is_text() || message.is_binary() => Ok(Some(message)),
            Some(Ok(message)) if message.is_ping() => {
                self.outbox.interject(Frames::pong(message.as_payload()));
                // Discards the library's own pong.
                _ = self.frames.flush().await;
                Ok(None)
            }
            Some(Ok(message)) if message.is_pong() => Ok(None),
            Some(Ok(_)) | Some(Err(tokio_websockets::Error::Io(_))) | None => Err(Close::NORMAL),
            Some(Err(tokio_websockets::Error::PayloadTooLong { .. })) => Err(Close::FRAME_TOO_LARGE),
            Some(Err(_)) => Err(Close::PROTOCOL_ERROR),
        }
    }

    async fn first(&mut self) -> Result<Message, Close> {
        loop {
            let received = self.frames.next().await;
            if let Some(message) = self.sort(received).await? {
                return Ok(message);
            }
        }
    }
}

/// Returns why the connection ends. By then its name is free.
async fn read<R: AsyncRead + Unpin>(hub: &Hub, mut reader: Reader<'_, R>) -> Close {
    let sign_in = async {
        let first = time::timeout(SIGN_IN_WITHIN, reader.first()).await.map_err(|_| Close::AUTH_TIMEOUT)??;
        let mut connection = hub.join(text(&first), reader.outbox).await.ok_or(Close::AUTH_DENIED)?;
        connection.receive(text(&first)).await;
        Ok(connection)
    };
    let mut connection = match Box::pin(sign_in).await {
        Ok(connection) => connection,
        Err(close) => return close,
    };
    let (mut next_ping, mut unanswered) = (Instant::now() + PING_EVERY, 0);
    let (mut alarm, mut linger) = (pin!(time::sleep_until(next_ping)), Linger::at_most(LINGERS));
    loop {
        let received = match poll!(reader.frames.next()) {
            Poll::Ready(received) => received,
            Poll::Pending => {
                connection.flush();

                if let Some(deadline) = connection.deadline().map(Instant::from_std).filter(|&at| at < alarm.deadline())
                {
                    alarm.as_mut().reset(deadline);
                }
                if Instant::now() < alarm.deadline() && linger.looks_again() {
                    tokio::task::yield_now().await;
                    continue;
                }
                tokio::select! {
                    biased;
                    () = &mut alarm => {
                        let now = Instant::now();
                        connection.expire(now.into_std());
                        if now >= next_ping {
                            if unanswered == UNANSWERED_PINGS {
                                return Close::NO_PONG;
                            }
                            reader.outbox.interject(Frames::ping());
                            (next_ping, unanswered) = (now + PING_EVERY, unanswered + 1);
                        }
                        alarm.as_mut().reset(next_ping);
                        continue;
                    }
                    received = reader.frames.next() => received,
                }
            }
        };
        unanswered = 0;
        linger.found_work();
        match reader.sort(received).await {
            Ok(Some(message)) => connection.receive(text(&message)).await,
            Ok(None) => {}
            Err(close) => {
                connection.settle().await;
                return close;
            }
        }
    }
}

/// A binary message is no JSON object, and is refused like any other.
fn text(message: &Message) -> &str {
    message.as_text().unwrap_or_default()
}

/// Writes all that is queued at once, so that a busy connection makes few system calls.
async fn write(mut socket: impl AsyncWrite + Unpin, outbox: &Outbox) -> io::Result<()> {
    loop {
        let frames: Vec<Bytes> = outbox.next().await;
        if frames.is_empty() {
            return socket.shutdown().await;
        }
        let mut parts: Vec<IoSlice> = frames.iter().map(|frames| IoSlice::new(frames)).collect();
        let mut rest = &mut *parts;
        while !rest.is_empty() {
            let written = socket.write_vectored(rest).await?;
            outbox.sent(written);
            IoSlice::advance_slices(&mut rest, written);
        }
        // TLS holds back what the socket could not take.
        socket.flush().await?;
    }
}
