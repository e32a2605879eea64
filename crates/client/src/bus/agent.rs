use super::command::Command;
use super::memory::Memory;
use super::outgoing::{self, ChatBody, Destination, SendOptions};
use super::pending::Pending;
use crate::{Chat, Error, MessageId, Notice, Receipt, Request, Result, Who, random_id};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{fmt, sync::Arc};
use tokio::sync::{Semaphore, SetOnce, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

/// A name on the bus. Clones share one connection, which lasts until they and the [`Inbox`](crate::Inbox) are gone.
///
/// A lost connection is made again, with backoff, unless the hub's refusal cannot heal. Calls wait for that, and
/// those that had no answer yet are repeated; wrap one in a timeout to give up sooner.
#[derive(Clone)]
pub struct Agent(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub name: String,
    pub hub_id: String,
    pub lease: Option<String>,
    pub commands: mpsc::UnboundedSender<Command>,
    pub stream_window: Arc<Semaphore>,
    pub memory: Arc<Memory>,
    /// Why the driver stopped.
    pub end: Arc<SetOnce<Error>>,
    pub leaving: CancellationToken,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.leaving.cancel();
    }
}

impl Agent {
    /// The [`Receipt::reason`] of a chat that the hub had already stored. Who got it then is not known.
    pub const DUPLICATE: &str = "duplicate";

    /// The name that it joined as.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The same across restarts of the hub, so a saved cursor can be filed under it.
    pub fn hub_id(&self) -> &str {
        &self.0.hub_id
    }

    /// The secret that reserves the name, if a [lease](crate::AgentBuilder::lease) was asked for.
    pub fn lease(&self) -> Option<&str> {
        self.0.lease.as_deref()
    }

    /// Sends a chat, and returns when it is on disk. However often it must be retried, it is stored once.
    ///
    /// If it reached no one, a second receipt comes to the inbox once it has.
    pub async fn send(&self, text: &str, to: impl Into<Destination>) -> Result<Receipt> {
        self.send_with(text, to, SendOptions::default()).await
    }

    /// Like [`send`](Self::send), with your own id or more fields.
    pub async fn send_with(&self, text: &str, to: impl Into<Destination>, options: SendOptions) -> Result<Receipt> {
        let (to, mut fields, id) = (to.into(), options.fields, options.client_msg_id.unwrap_or_else(random_id));
        fields.insert("client_msg_id".into(), id.clone().into());
        fields.insert("receipt_requested".into(), true.into());
        let frame = self.frame(ChatBody { fields, to: &to, payload: text });
        self.exchange(frame, Some(id.clone()), move |notice| match notice {
            Notice::DeliveryReceipt(receipt) if !receipt.deferred && receipt.client_msg_id.as_ref() == Some(&id) => {
                Some(receipt.clone())
            }
            Notice::System { client_msg_id, msg_id, seq, .. } if *client_msg_id == id => Some(Receipt {
                message_target: to.channel.clone().or(to.target.clone()).unwrap_or_default(),
                client_msg_id: Some(id.clone()),
                message_id: *msg_id,
                message_seq: *seq,
                reason: Self::DUPLICATE.into(),
                ..Receipt::default()
            }),
            _ => None,
        })
        .await
    }

    /// Who is online.
    pub async fn who(&self) -> Result<Who> {
        self.ask(Request::WhoRequest, |notice| match notice {
            Notice::WhoSnapshot(who) => Some(who.clone()),
            _ => None,
        })
        .await
    }

    /// The newest `limit` chats that this name may read, oldest first; fewer if they are over 7 MiB.
    pub async fn history(&self, limit: usize) -> Result<Vec<Chat>> {
        let request = Request::HistoryRequest { limit: Some(limit), history_target: None, history_client_msg_id: None };
        self.ask(request, |notice| match notice {
            Notice::HistorySnapshot { history, .. } => Some(chats(history)),
            _ => None,
        })
        .await?
    }

    /// Every chat after `since` that this name may read, oldest first.
    pub async fn resume(&self, since: MessageId) -> Result<Vec<Chat>> {
        let mut all: Vec<Chat> = Vec::new();
        loop {
            let since = all.last().map_or(since, |chat| chat.msg_id).0.unsigned_abs();
            let (page, truncated) = self
                .ask(Request::ResumeRequest { since }, |notice| match notice {
                    Notice::ResumeSnapshot { messages, truncated, .. } => Some((chats(messages), *truncated)),
                    _ => None,
                })
                .await?;
            let known = all.len();
            all.extend(page?);
            if !truncated || all.len() == known {
                return Ok(all);
            }
        }
    }

    /// Acknowledges the chat at `seq`. With a [mailbox](crate::AgentBuilder::mailbox), the inbox does this itself.
    pub async fn ack(&self, seq: u64) -> Result<()> {
        self.command(Command::Ack(seq));
        self.flush().await
    }

    /// Returns when the hub has acted on everything that was sent before.
    pub async fn flush(&self) -> Result<()> {
        self.ask(Pending::BARRIER, Pending::answers_barrier).await
    }

    /// Sends any request, and returns what `pick` makes of the notice that answers it.
    ///
    /// Answers carry no request id, so `pick` is shown each notice until it takes one. One that was announced to
    /// everyone also comes to the inbox. The request is repeated after a reconnect, so it must be safe to repeat.
    pub async fn ask<T: Send + 'static>(
        &self,
        request: Request,
        pick: impl Fn(&Notice) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        self.exchange(self.frame(request), None, pick).await
    }

    /// Leaves the bus, for all clones, after writing what is queued.
    pub async fn close(&self) {
        self.0.leaving.cancel();
        self.closed().await;
    }

    /// Waits until the agent has left the bus for good, and tells why.
    pub async fn closed(&self) -> Error {
        self.0.commands.closed().await;
        self.0.end.get().cloned().unwrap_or(Error::Left)
    }

    async fn exchange<T: Send + 'static>(
        &self,
        frame: Bytes,
        client_msg_id: Option<String>,
        pick: impl Fn(&Notice) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        let (request, answer) = Pending::asking(frame, client_msg_id, pick);
        self.command(Command::Ask(request));
        self.answered(answer).await
    }

    /// Like [`ask`](Self::ask), for a request whose answer is announced to everyone.
    ///
    /// Someone else's change can look the same, so only a barrier behind the request shows that it was not refused.
    pub(super) async fn change<T: Send + 'static>(
        &self,
        request: Request,
        pick: impl Fn(&Notice) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        let (request, answer) = Pending::announcing(self.frame(request), pick);
        let (barrier, _wanted) = Pending::asking(self.frame(Pending::BARRIER), None, Pending::answers_barrier);
        self.command(Command::Change { request, barrier });
        self.answered(answer).await
    }

    async fn answered<T>(&self, answer: oneshot::Receiver<Result<T>>) -> Result<T> {
        match answer.await {
            Ok(answer) => answer,
            Err(_) => Err(self.closed().await),
        }
    }

    /// If the driver has stopped, the command is dropped, and whoever waits learns why from [`Self::closed`].
    pub(super) fn command(&self, command: Command) {
        _ = self.0.commands.send(command);
    }

    pub(super) fn frame(&self, body: impl Serialize) -> Bytes {
        outgoing::frame(self.name(), body)
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Agent").field("name", &self.name()).finish_non_exhaustive()
    }
}

pub(super) fn chats(frames: &[Value]) -> Result<Vec<Chat>> {
    Ok(frames.iter().map(Chat::deserialize).collect::<Result<_, _>>()?)
}
