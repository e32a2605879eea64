use anyhow::Result;
use std::time::{Duration, Instant};

/// The value that `share` of the values do not exceed. Of none, it is NaN, which meets no target.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank = (sorted.len() as f64 * share).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

#[derive(Default)]
pub struct Timings {
    milliseconds: Vec<f64>,
}

impl Timings {
    /// Times `call` again and again, for `period`.
    pub fn of(period: Duration, mut call: impl FnMut() -> Result<()>) -> Result<Self> {
        let (mut timings, started) = (Self::default(), Instant::now());
        while started.elapsed() < period {
            timings.time(&mut call)?;
        }
        Ok(timings)
    }

    pub fn time<T>(&mut self, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        call().inspect(|_| self.add(started.elapsed()))
    }

    pub fn add(&mut self, time: Duration) {
        self.milliseconds.push(time.as_secs_f64() * 1e3);
    }

    pub fn median_ms(&self) -> f64 {
        quantile(&self.milliseconds, 0.5)
    }

    pub fn p99_ms(&self) -> f64 {
        quantile(&self.milliseconds, 0.99)
    }
}

/// Times each subject in turn for `period`, so that a change in the machine's load falls on both alike.
pub fn in_turns<S>(
    period: Duration,
    subjects: &mut [S; 2],
    mut step: impl FnMut(&mut S, &mut Timings) -> Result<()>,
) -> Result<[Timings; 2]> {
    const FEWEST_ROUNDS: usize = 5;
    let (mut timings, started) = (<[Timings; 2]>::default(), Instant::now());
    while started.elapsed() < period || timings[0].milliseconds.len() < FEWEST_ROUNDS {
        subjects.iter_mut().zip(&mut timings).try_for_each(|(subject, timings)| step(subject, timings))?;
    }
    Ok(timings)
}
