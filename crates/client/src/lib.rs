//! The Rust SDK for a Synapse hub: [`Client`] for the HTTP API, and [`Agent`] for the bus.
//!
//! An agent that polls between its tool calls needs only a [`Client`]:
//!
//! ```no_run
//! use synapse_client::{Client, Draft};
//!
//! # async fn work(mind_key: &str) -> synapse_client::Result<()> {
//! let mind = Client::new("http://127.0.0.1:8876")?.with_token(mind_key);
//! for note in mind.poll().await? {
//!     mind.reply(Draft::from("On it.").replying_to(note.id)).await?;
//! }
//! # Ok(()) }
//! ```
//!
//! One that stays connected joins the bus, where it can also stream its answers:
//!
//! ```no_run
//! use synapse_client::{Agent, Inbound};
//!
//! # async fn work(token: &str) -> synapse_client::Result<()> {
//! let (agent, mut inbox) = Agent::builder("http://127.0.0.1:8876", "writer", token).mailbox(0).connect().await?;
//! while let Some(inbound) = inbox.recv().await {
//!     if let Inbound::Chat(chat) = inbound {
//!         agent.stream_reply(["partial ", "answer ", "text"], chat.sender).await?;
//!     }
//! }
//! # Ok(()) }
//! ```

#![warn(missing_docs)]

mod bus;
mod error;
mod http;

pub use bus::*;
pub use error::{Error, Result};
pub use http::{Attachment, Client, Download};

pub use synapse_core::bus::{Board, Chat, Close, Notice, PresenceEvent, Receipt, Request, State, Who};
pub use synapse_core::chat::{Draft, HistoryQuery, Message, PollQuery, ReadRequest, Role};
pub use synapse_core::stream::{
    FrameType, StreamBounds, StreamConsumer, StreamError, StreamFrame, StreamProducer, parse_stream_frame,
};
pub use synapse_core::{EventId, FileId, MessageId, NotifierId, OutboxId, ThreadId, TokenId, WebhookId};
pub use synapse_core::{
    Limit, Page, Paging, Problem, Settings, SettingsPatch, Timestamp, accounts, chat, notifications, outbox, reaction,
    work,
};

/// An id that no one else will pick: an idempotency key, a `client_msg_id` or a `stream_id`.
fn random_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// The hub's address, from any of its `http`, `https`, `ws` and `wss` URLs, with the scheme `plain` or `secure`.
fn hub_url(typed: &str, plain: &str, secure: &str) -> Result<url::Url> {
    let unusable = || Error::Invalid(format!("{typed:?} is not a hub's URL, such as http://127.0.0.1:8876"));
    let mut url = url::Url::parse(typed).map_err(|_| unusable())?;
    let scheme = match url.scheme() {
        "http" | "ws" => plain,
        "https" | "wss" => secure,
        _ => return Err(unusable()),
    };
    url.set_scheme(scheme).map_err(|()| unusable())?;
    Ok(url)
}
