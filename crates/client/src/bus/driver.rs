//! The task that owns the socket: it writes commands, sorts what comes back, and reconnects.

use super::command::{Command, Unwritten};
use super::inbound::{Inbound, Inlet};
use super::memory::Memory;
use super::outgoing;
use super::pending::{Pending, PendingQueue};
use super::socket::{self, Socket};
use crate::{Close, Error, Notice, Request, Result, Role, StreamError};
use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, stream};
use serde_json::Value;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Arc, Weak};
use std::{pin::pin, time::Duration};
use synapse_core::bus::{Fault, Registration};
use synapse_core::name;
use tokio::sync::{SetOnce, mpsc};
use tokio::time::{self, Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;
use tokio_websockets::Message;
use url::Url;

/// The wire has no code for the refusal of a request about a channel.
const CHANNEL_REFUSED: &str = "channel_refused";
const HEARTBEAT: Duration = Duration::from_secs(20);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(FIRST_PAUSE)
    .with_max_delay(Duration::from_secs(10))
    .without_max_times()
    .with_jitter();

type Wire = mpsc::UnboundedSender<Unwritten>;

pub(super) struct Driver {
    url: Url,
    /// Kept up to date, so that the next connection goes on where this one ends.
    registration: Registration,
    reconnects: bool,
    commands: mpsc::UnboundedReceiver<Command>,
    inlet: Inlet,
    leaving: CancellationToken,
    memory: Arc<Memory>,
    pending: PendingQueue,
    streams: HashMap<String, Weak<SetOnce<Error>>>,
}

impl Driver {
    pub fn new(
        url: Url,
        registration: Registration,
        reconnects: bool,
        commands: mpsc::UnboundedReceiver<Command>,
        inlet: Inlet,
        leaving: CancellationToken,
        memory: Arc<Memory>,
    ) -> Self {
        let (pending, streams) = Default::default();
        Self { url, registration, reconnects, commands, inlet, leaving, memory, pending, streams }
    }

    pub async fn run(mut self, mut socket: Socket, end: Arc<SetOnce<Error>>) {
        let cause = loop {
            let cause = self.serve(socket).await;
            self.connection_lost(&cause);
            if !(self.reconnects && cause.is_transient()) {
                break cause;
            }
            match self.reconnect().await {
                Ok(next) => socket = next,
                Err(cause) => {
                    self.inlet.put(Inbound::Disconnected(cause.clone()));
                    break cause;
                }
            }
            self.pending.forget_abandoned();
            self.inlet.put(Inbound::Reconnected);
        };
        _ = end.set(cause);
    }

    /// Runs one connection, and tells why it ended. Writing never holds up reading.
    async fn serve(&mut self, socket: Socket) -> Error {
        let (mut sink, mut source) = socket.split();
        let (wire, mut unwritten) = mpsc::unbounded_channel();
        self.pending.frames().for_each(|frame| _ = wire.send((frame, None)));
        let frames = stream::poll_fn(|cx| unwritten.poll_recv(cx));
        let mut messages = frames.map(|(frame, _window): Unwritten| Ok(Message::text(frame)));
        let mut writing = pin!(async {
            sink.send_all(&mut messages).await?;
            sink.close().await
        });
        let mut heartbeat = time::interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut heard_at = Instant::now();
        loop {
            let (inlet, pauses) = (&self.inlet, !self.inlet.has_room() && !self.pending.awaits_an_answer());
            let reading = async {
                if pauses {
                    inlet.room().await;
                }
                socket::next_frame(&mut source, &mut heard_at).await
            };
            tokio::select! {
                frame = reading => match frame {
                    Ok(frame) => self.receive(&frame),
                    Err(cause) => return cause,
                },
                Err(cause) = &mut writing => return cause.into(),
                Some(command) = self.commands.recv() => self.obey(command, &wire),
                _ = heartbeat.tick() => self.beat(&wire),
                () = self.leaving.cancelled() => break,
            }
        }
        while let Ok(command) = self.commands.try_recv() {
            self.obey(command, &wire);
        }
        drop(wire);
        _ = time::timeout(CLOSE_TIMEOUT, writing).await;
        Error::Left
    }

    fn obey(&mut self, command: Command, wire: &Wire) {
        match command {
            Command::Ask(request) | Command::Change { request, .. } if request.is_abandoned() => {}
            Command::Ask(request) => self.send(request, wire),
            Command::Change { request, barrier } => {
                self.send(request, wire);
                self.send(barrier, wire);
            }
            Command::Ack(seq) => {
                let ack = Request::Ack { seq, mailbox_for: self.registration.mailbox_for.clone() };
                self.send(Pending::telling(self.frame(ack)), wire);
            }
            Command::OpenStream(id, failure) => {
                self.streams.retain(|_, stream| stream.strong_count() > 0);
                match self.streams.entry(id) {
                    Entry::Occupied(_) => _ = failure.set(StreamError::AlreadyOpen.into()),
                    Entry::Vacant(place) => _ = place.insert(Arc::downgrade(&failure)),
                }
            }
            Command::StreamFrame(_, failure) if failure.initialized() => {}
            Command::StreamFrame(frame, _) => _ = wire.send(frame),
        }
    }

    fn send(&mut self, pending: Pending, wire: &Wire) {
        _ = wire.send((pending.frame.clone(), None));
        self.pending.push(pending);
    }

    fn beat(&mut self, wire: &Wire) {
        _ = wire.send((self.frame(Request::Heartbeat), None));
        if self.pending.ends_unconfirmed() {
            self.send(Pending::asking(self.frame(Pending::BARRIER), None, Pending::answers_barrier).0, wire);
        }
    }

    fn frame(&self, request: Request) -> Bytes {
        outgoing::frame(&self.registration.sender, request)
    }

    fn receive(&mut self, frame: &Value) {
        let inbound = Inbound::from(frame);
        let is_for_the_inbox = match &inbound {
            Inbound::Chat(chat) => {
                let is_echo = chat.role != Role::System && chat.sender == self.registration.sender;
                // An echo overtakes the mail that is held for a paused agent.
                if self.registration.mailbox && !is_echo {
                    self.registration.since_seq = self.registration.since_seq.max(chat.seq);
                }
                !is_echo
            }
            Inbound::Notice(notice) => {
                self.memory.observe(notice, &self.registration.sender);
                match (refusal(notice, frame["payload"].as_str().unwrap_or_default()), &**notice) {
                    (Some(error), Notice::Error(fault)) => !self.refuse(fault, error),
                    (Some(error), _) => !self.pending.refuse(None, &error),
                    (None, _) => !self.pending.answer(notice) || frame["target"] == name::ALL,
                }
            }
            _ => true,
        };
        if is_for_the_inbox {
            self.inlet.put(inbound);
        }
    }

    /// Fails the stream or the request that the fault is about, and tells whether there was one.
    fn refuse(&mut self, fault: &Fault, error: Error) -> bool {
        match (&fault.client_msg_id, &fault.stream_id) {
            (None, Some(id)) => {
                let stream = self.streams.remove(id).and_then(|stream| stream.upgrade());
                stream.is_some_and(|failure| failure.set(error).is_ok())
            }
            (client_msg_id, _) => self.pending.refuse(client_msg_id.as_deref(), &error),
        }
    }

    fn connection_lost(&mut self, cause: &Error) {
        self.memory.note_connection_lost();
        for failure in self.streams.drain().filter_map(|(_, stream)| stream.upgrade()) {
            _ = failure.set(cause.clone());
        }
        let is_our_fault = matches!(cause, Error::Closed { code, .. } if *code == Close::FRAME_TOO_LARGE.code);
        self.pending.connection_lost(cause, is_our_fault);
        self.inlet.put(Inbound::Disconnected(cause.clone()));
    }

    async fn reconnect(&mut self) -> Result<Socket> {
        let (url, registration) = (&self.url, &self.registration);
        let attempt = || async move {
            let mut registration = registration.clone();
            socket::open(url, &mut registration).await.map(|(socket, _)| (socket, registration))
        };
        let connecting = async {
            time::sleep(FIRST_PAUSE).await;
            attempt.retry(BACKOFF).when(Error::is_transient).await
        };
        let socket;
        (socket, self.registration) = self.leaving.run_until_cancelled(connecting).await.ok_or(Error::Left)??;
        Ok(socket)
    }
}

/// The error that a notice stands for, if it is a refusal.
fn refusal(notice: &Notice, detail: &str) -> Option<Error> {
    let (code, holder) = match notice {
        Notice::Error(fault) => (fault.error_code.clone(), None),
        Notice::ChannelResult { ok: false, .. } => (CHANNEL_REFUSED.into(), None),
        Notice::ClaimDenied(denial)
        | Notice::CheckpointDenied(denial)
        | Notice::HandoffDenied(denial)
        | Notice::ReleaseDenied(denial)
        | Notice::WaitDenied(denial) => (denial.reason_code.to_lowercase(), denial.holder.clone()),
        _ => return None,
    };
    Some(Error::Refused { code, detail: detail.into(), holder })
}
