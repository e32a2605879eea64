use super::Close;
use std::time::{Duration, Instant};

const COOLDOWN: Duration = Duration::from_secs(2);
const WINDOW: Duration = Duration::from_secs(30);
const MOST_IN_WINDOW: usize = 5;
const QUARANTINE: Duration = Duration::from_secs(60);

/// The recent takeovers of one name. Two processes that keep evicting each other are stopped.
#[derive(Debug, Default)]
pub struct Takeovers {
    recent: Vec<Instant>,
    barred_until: Option<Instant>,
}

impl Takeovers {
    pub fn attempt(&mut self, now: Instant) -> Result<(), Close> {
        if self.barred_until.is_some_and(|until| now < until) {
            return Err(Close::TAKEOVER_QUARANTINE);
        }
        self.recent.retain(|&at| now < at + WINDOW);
        if self.recent.last().is_some_and(|&last| now < last + COOLDOWN) {
            return Err(Close::TAKEOVER_COOLDOWN);
        }
        self.recent.push(now);
        if self.recent.len() >= MOST_IN_WINDOW {
            self.barred_until = Some(now + QUARANTINE);
            return Err(Close::TAKEOVER_QUARANTINE);
        }
        Ok(())
    }

    /// Whether it could still refuse anything.
    pub fn matters(&self, now: Instant) -> bool {
        self.recent.last().is_some_and(|&last| now < last + QUARANTINE)
    }
}
