use super::inbound::{Held, Inbound};
use super::{Agent, command::Command};
use futures_util::{Stream, StreamExt};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use tokio::sync::mpsc;

/// Everything that comes to an agent unasked, in order; also a [`Stream`].
///
/// Keep reading it, or drop it: the hub closes a reader that falls too far behind.
#[derive(Debug)]
pub struct Inbox {
    agent: Agent,
    queue: mpsc::UnboundedReceiver<Held>,
    acknowledges: bool,
    cursor: u64,
}

impl Inbox {
    pub(super) fn new(agent: Agent, queue: mpsc::UnboundedReceiver<Held>, acknowledges: bool, cursor: u64) -> Self {
        Self { agent, queue, acknowledges, cursor }
    }

    /// The next thing that came, or `None` once the agent has left the bus for good. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<Inbound> {
        self.next().await
    }

    /// The `seq` of the newest stored chat that was taken. Save it, to go on from there after a restart.
    pub fn cursor(&self) -> u64 {
        self.cursor
    }
}

impl Stream for Inbox {
    type Item = Inbound;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Option<Inbound>> {
        let inbound = ready!(self.queue.poll_recv(cx)).map(|(inbound, _room)| inbound);
        if let Some(Inbound::Chat(chat)) = &inbound
            && let Some(seq) = chat.seq
        {
            self.cursor = self.cursor.max(seq);
            if self.acknowledges {
                self.agent.command(Command::Ack(seq));
            }
        }
        Poll::Ready(inbound)
    }
}
