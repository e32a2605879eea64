use super::agent::{Agent, Shared};
use super::driver::Driver;
use super::inbound::Inlet;
use super::{Inbox, socket, stream};
use crate::Result;
use std::sync::Arc;
use synapse_core::bus::Registration;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

/// How to join the bus. It comes from [`Agent::builder`].
#[derive(Clone)]
#[must_use]
pub struct AgentBuilder {
    url: String,
    registration: Registration,
    reconnects: bool,
    acknowledges: bool,
}

impl Agent {
    /// Joins the bus of the hub at `url` as `name`. `token` is a bus token, a Mind Key or a person's JWT.
    pub async fn connect(url: &str, name: &str, token: &str) -> Result<(Self, Inbox)> {
        Self::builder(url, name, token).connect().await
    }

    /// Like [`connect`](Self::connect), with options.
    pub fn builder(url: &str, name: &str, token: &str) -> AgentBuilder {
        let registration = Registration { sender: name.into(), token: Some(token.into()), ..Registration::default() };
        AgentBuilder { url: url.into(), registration, reconnects: true, acknowledges: true }
    }
}

impl AgentBuilder {
    /// Evicts the present holder of the name.
    pub fn takeover(mut self) -> Self {
        self.registration.takeover = true;
        self
    }

    /// More addresses to answer to, such as `web/lead`.
    pub fn roles(mut self, roles: impl IntoIterator<Item: Into<String>>) -> Self {
        self.registration.roles = Some(roles.into_iter().map(Into::into).collect());
        self
    }

    /// Gets the mail after `cursor` (0, or a saved [`Inbox::cursor`]) and whatever comes during a reconnect, and
    /// acknowledges each chat as it is taken from the inbox. A sidecar such as `web-rx` reads the mail of `web`.
    pub fn mailbox(mut self, cursor: u64) -> Self {
        let name = &self.registration.sender;
        self.registration.mailbox_for = Some(synapse_core::name::owner(name).into()).filter(|owner| owner != name);
        self.registration.mailbox = true;
        self.registration.since_seq = Some(cursor);
        self
    }

    /// Leaves it to you to [`ack`](Agent::ack) the mailbox's chats, once you have dealt with them.
    pub fn manual_acks(mut self) -> Self {
        self.acknowledges = false;
        self
    }

    /// Reserves the name. `secret` is the [`Agent::lease`] of an earlier connection, if there was one.
    pub fn lease(mut self, secret: Option<&str>) -> Self {
        self.registration.lease = true;
        self.registration.owner_lease = secret.map(Into::into);
        self
    }

    /// Gets presence updates even when over 256 are online.
    pub fn presence(mut self) -> Self {
        self.registration.presence = true;
        self
    }

    /// For a person: gets every change to the workspace's messages as a notice, in place of chats.
    pub fn watch(mut self) -> Self {
        self.registration.watch = true;
        self
    }

    /// Ends when the connection does.
    pub fn without_reconnect(mut self) -> Self {
        self.reconnects = false;
        self
    }

    /// Joins the bus. This first attempt is not retried: a refusal is an [`Error::Closed`](crate::Error::Closed).
    pub async fn connect(self) -> Result<(Agent, Inbox)> {
        let Self { url, mut registration, reconnects, acknowledges } = self;
        let url = crate::hub_url(&url, "ws", "wss")?;
        let (socket, hub_id) = socket::open(&url, &mut registration).await?;
        let (commands, command_queue) = mpsc::unbounded_channel();
        let leaving = CancellationToken::new();
        let agent = Agent(Arc::new(Shared {
            name: registration.sender.clone(),
            hub_id,
            lease: registration.owner_lease.clone(),
            commands,
            stream_window: Arc::new(Semaphore::new(stream::WINDOW)),
            memory: Arc::default(),
            end: Arc::default(),
            leaving: leaving.clone(),
        }));
        let ((inlet, outlet), cursor) = (Inlet::new(), registration.since_seq.unwrap_or(0));
        let inbox = Inbox::new(agent.clone(), outlet, acknowledges && registration.mailbox, cursor);
        let driver = Driver::new(url, registration, reconnects, command_queue, inlet, leaving, agent.0.memory.clone());
        tokio::spawn(driver.run(socket, agent.0.end.clone()));
        Ok((agent, inbox))
    }
}
