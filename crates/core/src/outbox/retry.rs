//! When something that could not be sent is tried again.

use crate::{DAY, Timestamp};
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);
/// Without it, a dead server's queue would grow faster than its items fail.
const PATIENCE: Duration = DAY;

/// What a failed try says about the next. A pause is the one that the server asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setback {
    RateLimited(Option<Duration>),
    /// The server failed, or did not answer.
    Passing(Option<Duration>),
    Refused,
}

/// How one part of an item has fared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tries {
    pub queued_at: Timestamp,
    pub failed: u32,
}

impl Tries {
    /// When to try again, if at all. A rate limit is waited out, however few of the `most` tries are left.
    pub fn after(self, setback: Setback, most: u32, now: Timestamp) -> Option<(Self, Timestamp)> {
        let backoff = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.failed)).min(LONGEST_PAUSE);
        let (failed, pause) = match setback {
            Setback::Refused => return None,
            Setback::RateLimited(Some(asked)) => (self.failed, asked.max(FIRST_PAUSE)),
            Setback::RateLimited(None) => (self.failed + 1, backoff),
            Setback::Passing(asked) => (self.failed + 1, backoff.max(asked.unwrap_or_default())),
        };
        let has_tries = failed < most || matches!(setback, Setback::RateLimited(_));
        (has_tries && now + pause <= self.queued_at + PATIENCE).then_some((Self { failed, ..self }, now + pause))
    }
}
