//! The work that waits for the writer.

use crate::batch::Batch;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use synapse_core::{Error, Linger, Result, WorkspaceId};

const JOBS_AT_ONCE: usize = 1024;
const LINGERS: Duration = Duration::from_micros(200);

pub(crate) trait Job: Send {
    fn workspace(&self) -> Option<WorkspaceId>;
    fn run(&mut self, batch: &mut Batch) -> Result<()>;
    fn finish(self: Box<Self>, outcome: Result<()>);
}

pub(crate) struct Queued<T, Work, Then> {
    workspace: Option<WorkspaceId>,
    work: Work,
    then: Then,
    value: Option<T>,
}

impl<T, Work, Then> Queued<T, Work, Then> {
    pub fn new(workspace: Option<WorkspaceId>, work: Work, then: Then) -> Self {
        Self { workspace, work, then, value: None }
    }
}

impl<T: Send, Work: FnMut(&mut Batch) -> Result<T> + Send, Then: FnOnce(Result<T>) + Send> Job
    for Queued<T, Work, Then>
{
    fn workspace(&self) -> Option<WorkspaceId> {
        self.workspace
    }

    fn run(&mut self, batch: &mut Batch) -> Result<()> {
        self.value = Some((self.work)(batch)?);
        Ok(())
    }

    fn finish(self: Box<Self>, outcome: Result<()>) {
        let Self { then, value, .. } = *self;
        then(outcome.and_then(|()| value.ok_or_else(|| Error::bug("a job finished without running"))));
    }
}

/// Gives out each workspace's jobs in the order in which they came.
pub(crate) struct Queue {
    incoming: Receiver<Box<dyn Job>>,
    received: Vec<Box<dyn Job>>,
    taken: u64,
    linger: Linger,
}

impl Queue {
    pub fn new(incoming: Receiver<Box<dyn Job>>) -> Self {
        Self { incoming, received: Vec::new(), taken: 0, linger: Linger::at_most(LINGERS) }
    }

    /// Waits for at least one job, unless the store is gone.
    pub fn next(&mut self) -> Option<Vec<Box<dyn Job>>> {
        while self.received.is_empty() {
            let job = if self.linger.looks_again() {
                self.incoming.try_recv().ok()
            } else {
                Some(self.incoming.recv().ok()?)
            };
            self.received.extend(job);
        }
        self.linger.found_work();
        let mut jobs = Vec::new();
        self.top_up(&mut jobs, |_| true);
        Some(jobs)
    }

    /// Adds the jobs that are there and are wanted, without waiting.
    pub fn top_up(&mut self, jobs: &mut Vec<Box<dyn Job>>, is_wanted: impl Fn(&dyn Job) -> bool) {
        self.received.extend(self.incoming.try_iter().take(JOBS_AT_ONCE - self.received.len()));
        let before = jobs.len();
        jobs.extend(self.received.extract_if(.., |job| is_wanted(&**job)).take(JOBS_AT_ONCE - before));
        self.taken += (jobs.len() - before) as u64;
    }

    /// How many jobs it has given out.
    pub fn taken(&self) -> u64 {
        self.taken
    }
}
