//! The connection to NATS. Nothing waits for it: while it is down, what would be sent is dropped.

use anyhow::Context;
use async_nats::{Client, ConnectOptions, Event, ServerAddr, Subscriber};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::mpsc;

const QUEUED_PACKETS: usize = 65_536;
const RECONNECT_AFTER: Duration = Duration::from_millis(250);
const PING_EVERY: Duration = Duration::from_secs(2);

pub(crate) struct Link {
    client: Client,
    /// Keeps two hubs on one NATS apart.
    prefix: String,
    queue: mpsc::Sender<(String, Vec<u8>)>,
    /// Odd while connected. It rises with each change.
    changes: Arc<AtomicU64>,
}

impl Link {
    /// `urls` is one or more, separated by commas. It does not wait for a server.
    pub async fn open(urls: &str, hub_id: &str) -> anyhow::Result<Self> {
        let servers: Option<Vec<ServerAddr>> = urls.split(',').map(|url| url.trim().parse().ok()).collect();
        let servers = servers.context("nats_url must be like nats://host:4222, or tls://host:4222")?;
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (servers[0].username(), servers[0].password()) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(decoded(user), decoded(password)),
            (Some(token), None) => ConnectOptions::with_token(decoded(token)),
            (None, _) => ConnectOptions::new(),
        };
        let changes = Arc::new(AtomicU64::new(0));
        let (noted, last_failure) = (changes.clone(), Mutex::default());
        let options = options
            .name("synapse-hub")
            .no_echo()
            .retry_on_initial_connect()
            .max_reconnects(None)
            .ping_interval(PING_EVERY);
        let options =
            options.reconnect_delay_callback(|attempt| if attempt > 1 { RECONNECT_AFTER } else { Duration::ZERO });
        let options = options.event_callback(move |event| {
            note(&noted, &mut last_failure.lock(), &event);
            async {}
        });
        let client = options.connect(servers).await.context("cannot use nats_url")?;

        let (queue, mut queued) = mpsc::channel::<(String, Vec<u8>)>(QUEUED_PACKETS);
        let publisher = client.clone();
        tokio::spawn(async move {
            while let Some((subject, payload)) = queued.recv().await {
                _ = publisher.publish(subject, payload.into()).await;
            }
        });
        Ok(Self { client, prefix: format!("synapse.{hub_id}."), queue, changes })
    }

    /// The same for as long as one connection lasts, and `None` between two.
    pub fn spell(&self) -> Option<u64> {
        Some(self.changes.load(Relaxed)).filter(|changes| changes % 2 == 1)
    }

    pub(super) fn publish(&self, to: &str, payload: Vec<u8>) {
        if self.spell().is_some() {
            _ = self.queue.try_send((self.prefix.clone() + to, payload));
        }
    }

    pub(super) async fn subscribe(&self, to: &str) -> anyhow::Result<Subscriber> {
        Ok(self.client.subscribe(self.prefix.clone() + to).await?)
    }
}

fn note(changes: &AtomicU64, last_failure: &mut String, event: &Event) {
    match (event, changes.load(Relaxed) % 2 == 1) {
        (Event::Connected, false) => tracing::info!("connected to NATS"),
        (Event::Disconnected, true) => {
            tracing::warn!("NATS is away; messages between nodes are slower, and streams end")
        }
        (Event::ServerError(error), _) => return tracing::warn!(%error, "NATS refused something"),
        // It tries several times a second, so each cause is told once.
        (Event::ClientError(error), false) if error.to_string() != *last_failure => {
            *last_failure = error.to_string();
            return tracing::warn!(%error, "cannot connect to NATS; check its address, credential and certificate");
        }
        _ => return,
    }
    last_failure.clear();
    changes.fetch_add(1, Relaxed);
}
