//! Waking a thread takes longer than relaying a frame. So after a wait that was short, the next one begins awake.

use std::thread;
use std::time::{Duration, Instant};

pub struct Linger {
    at_most: Duration,
    waits_since: Option<Instant>,
    last_wait_was_short: bool,
}

impl Linger {
    pub fn at_most(at_most: Duration) -> Self {
        Self { at_most, waits_since: None, last_wait_was_short: false }
    }

    /// For a caller that has found no work: whether to look again, rather than sleep. Other threads get a turn first.
    pub fn looks_again(&mut self) -> bool {
        let waited = self.waits_since.get_or_insert_with(Instant::now).elapsed();
        let lingers = self.last_wait_was_short && waited < self.at_most;
        if lingers {
            thread::yield_now();
        }
        lingers
    }

    pub fn found_work(&mut self) {
        if let Some(since) = self.waits_since.take() {
            self.last_wait_was_short = since.elapsed() < self.at_most;
        }
    }
}
