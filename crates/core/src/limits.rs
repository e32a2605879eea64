use crate::stream::StreamBounds;
use serde::Deserialize;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// The `[limits]` table of the settings. Crossing one gets a refusal that names it.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub content_bytes: usize,
    pub frame_bytes: usize,
    pub json_depth: usize,
    pub file_bytes: usize,
    pub files_per_message: usize,
    pub webhook_bytes: usize,
    /// How long a request's body may keep the hub waiting.
    pub body_pause_seconds: f64,
    pub stream_chunks: u32,
    pub stream_chunk_bytes: usize,
    pub stream_total_bytes: usize,
    pub stream_seconds: f64,
    pub streams_per_connection: usize,
    pub unsent_bytes_per_connection: usize,
    pub unsent_bytes: usize,
    pub connections: usize,
    pub shortest_lease_seconds: f64,
    pub runs_at_once: usize,
    pub model_calls_per_run: usize,
    /// How long the dispatcher waits for its model.
    pub dispatch_seconds: f64,
    /// How often a server that fails is tried for one message.
    pub outbox_tries: u32,
    /// Outgoing ones, per workspace.
    pub webhooks: usize,
    pub notifiers_per_person: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            content_bytes: MIB,
            frame_bytes: MIB,
            json_depth: 64,
            file_bytes: 100 * MIB,
            files_per_message: 20,
            webhook_bytes: 25 * MIB,
            body_pause_seconds: 30.0,
            stream_chunks: 65_536,
            stream_chunk_bytes: 64 * KIB,
            stream_total_bytes: 16 * MIB,
            stream_seconds: 3600.0,
            streams_per_connection: 64,
            unsent_bytes_per_connection: 16 * MIB,
            unsent_bytes: 512 * MIB,
            connections: 20_000,
            shortest_lease_seconds: 30.0,
            runs_at_once: 8,
            model_calls_per_run: 25,
            dispatch_seconds: 10.0,
            outbox_tries: 12,
            webhooks: 20,
            notifiers_per_person: 20,
        }
    }
}

impl Limits {
    /// The most that a stream may declare, and what holds for one that declares nothing.
    pub fn stream_ceiling(&self) -> StreamBounds {
        StreamBounds {
            max_chunks: self.stream_chunks,
            max_chunk_bytes: self.stream_chunk_bytes,
            max_total_bytes: self.stream_total_bytes,
            ttl_seconds: self.stream_seconds,
        }
    }

    /// The largest JSON body: the longest content with every byte escaped as `\u0000`, and room for the rest.
    pub fn body_bytes(&self) -> usize {
        self.content_bytes.saturating_mul(6).saturating_add(64 * KIB)
    }
}
