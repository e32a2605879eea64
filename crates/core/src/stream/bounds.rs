use super::StreamError;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The ceiling that a stream may not exceed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StreamBounds {
    /// How many chunks may come before the stream must end.
    pub max_chunks: u32,
    /// The largest chunk, in UTF-8 bytes.
    pub max_chunk_bytes: usize,
    /// All chunks together, in UTF-8 bytes.
    pub max_total_bytes: usize,
    /// The time from `open` to the end.
    pub ttl_seconds: f64,
}

impl Default for StreamBounds {
    fn default() -> Self {
        Self { max_chunks: 256, max_chunk_bytes: 16 << 10, max_total_bytes: 1 << 20, ttl_seconds: 300.0 }
    }
}

/// The `bounds` of an `open` frame. What it leaves out comes from the ceiling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeclaredBounds {
    pub max_chunks: Option<u32>,
    pub max_chunk_bytes: Option<usize>,
    pub max_total_bytes: Option<usize>,
    pub ttl_seconds: Option<f64>,
}

impl From<StreamBounds> for DeclaredBounds {
    fn from(bounds: StreamBounds) -> Self {
        Self {
            max_chunks: Some(bounds.max_chunks),
            max_chunk_bytes: Some(bounds.max_chunk_bytes),
            max_total_bytes: Some(bounds.max_total_bytes),
            ttl_seconds: Some(bounds.ttl_seconds),
        }
    }
}

impl StreamBounds {
    /// The bounds of a stream that declares `declared` under this ceiling.
    pub fn narrowed(self, declared: DeclaredBounds) -> Result<Self, StreamError> {
        Ok(Self {
            max_chunks: within("max_chunks", declared.max_chunks, self.max_chunks)?,
            max_chunk_bytes: within("max_chunk_bytes", declared.max_chunk_bytes, self.max_chunk_bytes)?,
            max_total_bytes: within("max_total_bytes", declared.max_total_bytes, self.max_total_bytes)?,
            ttl_seconds: within("ttl_seconds", declared.ttl_seconds, self.ttl_seconds)?,
        })
    }

    /// The tighter of each bound. Declared bounds that make no sense are ignored.
    pub fn tightened(self, declared: DeclaredBounds) -> Self {
        fn tighter<T: Copy + Default + PartialOrd + ToString>(declared: Option<T>, own: T) -> T {
            within("", declared, own).unwrap_or(own)
        }
        Self {
            max_chunks: tighter(declared.max_chunks, self.max_chunks),
            max_chunk_bytes: tighter(declared.max_chunk_bytes, self.max_chunk_bytes),
            max_total_bytes: tighter(declared.max_total_bytes, self.max_total_bytes),
            ttl_seconds: tighter(declared.ttl_seconds, self.ttl_seconds),
        }
    }

    pub(super) fn ttl(&self) -> Duration {
        // Far enough to mean "never", and near enough to add to an `Instant`.
        const CENTURY_SECONDS: f64 = 3.2e9;
        Duration::try_from_secs_f64(self.ttl_seconds.min(CENTURY_SECONDS)).unwrap_or_default()
    }
}

fn within<T>(bound: &'static str, declared: Option<T>, ceiling: T) -> Result<T, StreamError>
where
    T: Copy + Default + PartialOrd + ToString,
{
    let value = declared.unwrap_or(ceiling);
    if value > T::default() && value <= ceiling {
        Ok(value)
    } else {
        Err(StreamError::BadBounds { bound, ceiling: ceiling.to_string() })
    }
}
