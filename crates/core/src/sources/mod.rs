//! What each outside service means by what it sends. A service is one module that implements [`Service`].

mod alertmanager;
mod cloudevents;
mod delivery;
mod fields;
mod generic;
pub mod github;
mod meaning;
mod reply_to;
pub mod schedule;
mod slack;
pub mod standard;
mod strangers;
pub mod telegram;

pub use delivery::{Delivery, Parcel, Unpacked};
pub use meaning::{Audience, Meaning, Media};
pub use reply_to::{GithubThread, ReplyTo};

use crate::reaction::{Source, SourceKind};
use crate::{Result, Timestamp};
use serde_json::Value;

/// The defaults are those of a `generic` source. No payload is refused for its shape: what a service does not
/// recognise, it reads as a generic one.
pub trait Service: Sync {
    /// Whether the delivery, byte for byte, comes from someone who knows `secret`.
    fn verify(&self, delivery: &Delivery, secret: &str, _now: Timestamp) -> Result<()> {
        delivery.expect_bearer(secret)
    }

    /// The events in a verified delivery.
    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        Ok(self.parcel(delivery.payload(max_depth)?).keyed(delivery.header("idempotency-key")).into())
    }

    /// An event, as far as its payload alone tells.
    fn parcel(&self, payload: Value) -> Parcel {
        Parcel::new(generic::kind(&payload).to_owned(), payload)
    }

    fn read(&self, _source: &Source, kind: &str, payload: &Value) -> Meaning {
        generic::read(kind, payload)
    }

    /// Removes what no agent may read: text by authors who are not allowed, and the service's own tokens.
    /// Returns whether there was any.
    fn screen(&self, _source: &Source, _payload: &mut Value) -> bool {
        false
    }

    /// Refuses a secret that the service could not use.
    fn check_secret(&self, _secret: &str) -> Result<()> {
        Ok(())
    }
}

struct Generic;

impl Service for Generic {}

pub fn service(kind: SourceKind) -> &'static dyn Service {
    match kind {
        SourceKind::Generic | SourceKind::Schedule => &Generic,
        SourceKind::Telegram => &telegram::Telegram,
        SourceKind::Github => &github::Github,
        SourceKind::Slack => &slack::Slack,
        SourceKind::Alertmanager => &alertmanager::Alertmanager,
        SourceKind::Standard => &standard::Standard,
        SourceKind::Cloudevents => &cloudevents::CloudEvents,
    }
}
