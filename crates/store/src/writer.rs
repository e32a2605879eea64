//! The one thread that writes. Whatever is queued when it is free goes into one transaction, and shares one sync.

use crate::batch::{Batch, Memory};
use crate::doubt::Doubt;
use crate::jobs::{Job, Queue, Queued};
use crate::tx::Effect;
use crate::{Access, Db, Location, chat};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};
use synapse_core::{Code, Error, Result, WorkspaceId};

/// Since the start.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriterTotals {
    pub jobs: u64,
    pub batches: u64,
    pub busy: Duration,
}

pub(crate) struct Writer {
    queue: mpsc::Sender<Box<dyn Job>>,
    pub totals: Arc<Mutex<WriterTotals>>,
    pub doubt: Arc<Doubt>,
}

impl Writer {
    pub fn start(db: Db, location: Location, access: Access) -> anyhow::Result<Self> {
        let (queue, queued) = mpsc::channel();
        let memory = Memory { clock: chat::messages::last_time(&db)?, ..Memory::default() };
        let totals = Arc::new(Mutex::new(WriterTotals::default()));
        let doubt = Arc::new(Doubt::default());
        let committer = Committer {
            db,
            location,
            access,
            memory,
            queue: Queue::new(queued),
            totals: totals.clone(),
            doubt: doubt.clone(),
        };
        thread::Builder::new().name("writer".into()).spawn(move || committer.run())?;
        Ok(Self { queue, totals, doubt })
    }

    pub fn submit<T: Send + 'static>(
        &self,
        workspace: Option<WorkspaceId>,
        work: impl FnMut(&mut Batch) -> Result<T> + Send + 'static,
        then: impl FnOnce(Result<T>) + Send + 'static,
    ) {
        if let Err(mpsc::SendError(job)) = self.queue.send(Box::new(Queued::new(workspace, work, then))) {
            job.finish(Err(Error::bug("the writer has stopped")));
        }
    }
}

/// The writer's connection. On PostgreSQL it also holds the lock that keeps out any hub that would not cooperate.
pub(crate) fn connect(location: &Location, access: Access) -> Result<Db> {
    let db = Db::open(location)?;
    let (lock, refusal) = match (location, access) {
        (Location::Sqlite(_), _) | (_, Access::Administer) => return Ok(db),
        (_, Access::Serve) => (
            "pg_advisory_lock",
            "another hub is already using this database; to run several, give each the same nats_url",
        ),
        (_, Access::Share) => (
            "pg_advisory_lock_shared",
            "a hub without nats_url is using this database, and would not hear of this one's messages",
        ),
    };
    // The server takes a moment to notice that a hub which was killed has gone.
    let locked = db.script(&format!("SET lock_timeout = '2s'; SELECT {lock}(8876); RESET lock_timeout"));
    locked.map_err(|error| if db.is_lost() { error } else { Error::storage(refusal) })?;
    if access == Access::Share {
        // A node that stalls while it holds a workspace must not stall the others.
        db.script("SET idle_in_transaction_session_timeout = '2500ms'; SET tcp_user_timeout = '5s'")?;
    }
    Ok(db)
}

/// What happens to jobs that are queued while a batch is under way.
#[derive(Clone, Copy, PartialEq)]
enum Latecomers {
    Join,
    Wait,
}

struct Committer {
    db: Db,
    location: Location,
    access: Access,
    memory: Memory,
    queue: Queue,
    totals: Arc<Mutex<WriterTotals>>,
    doubt: Arc<Doubt>,
}

impl Committer {
    fn run(mut self) {
        while let Some(jobs) = self.queue.next() {
            let started = Instant::now();
            self.commit_all(jobs);
            let mut totals = self.totals.lock();
            totals.jobs = self.queue.taken();
            totals.batches += 1;
            totals.busy += started.elapsed();
        }
    }

    /// Nodes that locked several workspaces at once could deadlock, so in a cluster each gets a batch of its own.
    fn commit_all(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        while self.access == Access::Share
            && let Some(first) = jobs.iter().find_map(|job| job.workspace())
        {
            let together = jobs.extract_if(.., |job| job.workspace() == Some(first)).collect();
            self.commit(together, Latecomers::Join);
        }
        if !jobs.is_empty() {
            self.commit(jobs, Latecomers::Join);
        }
    }

    fn commit(&mut self, mut jobs: Vec<Box<dyn Job>>, latecomers: Latecomers) {
        let (was_connected, mut is_in_doubt) = (!self.db.is_lost(), false);
        let mut attempted = self.attempt(&mut jobs, latecomers, &mut is_in_doubt);
        // A connection that the server has ended is found out only by using it.
        if attempted.is_err() && was_connected && self.db.is_lost() && !is_in_doubt {
            attempted = self.attempt(&mut jobs, latecomers, &mut is_in_doubt);
        }
        if attempted.is_err() && is_in_doubt && self.db.is_lost() {
            self.doubt.raise();
        }
        match attempted {
            Ok(outcomes) => {
                for (job, outcome) in jobs.into_iter().zip(outcomes) {
                    _ = guarded(|| job.finish(outcome.map(|effects| effects.into_iter().for_each(|effect| effect()))));
                }
            }
            // With the connection gone it is unknown whether the batch was committed, so it must not run again.
            Err(error) if jobs.len() == 1 || self.db.is_lost() => {
                jobs.into_iter().for_each(|job| _ = guarded(|| job.finish(Err(error.clone()))));
            }
            Err(_) => jobs.into_iter().for_each(|job| self.commit(vec![job], Latecomers::Wait)),
        }
    }

    /// A job that is refused before it writes fails alone. Any other failure rolls the batch back.
    ///
    /// `is_in_doubt` is set once the commit may have been sent.
    fn attempt(
        &mut self,
        jobs: &mut Vec<Box<dyn Job>>,
        latecomers: Latecomers,
        is_in_doubt: &mut bool,
    ) -> Result<Vec<Result<Vec<Effect>>>> {
        if self.db.is_lost() {
            self.db = connect(&self.location, self.access)?;
            _ = guarded(|| self.doubt.settle());
        }
        let (mut batch, is_alone) = (Batch::new(&self.db, &mut self.memory), self.access != Access::Share);
        let committed = self.db.transaction(|| {
            if !is_alone && jobs[0].workspace().is_none() {
                self.db.run("SELECT pg_advisory_xact_lock(8878)", &[])?;
            }
            let mut outcomes = Vec::with_capacity(jobs.len());

            while let Some(job) = jobs.get_mut(outcomes.len()) {
                let changes = batch.changes();
                match (guarded(|| job.run(&mut batch)).flatten(), batch.take_effects()) {
                    (Err(error), _) if error.code == Code::Unavailable || batch.changes() != changes => {
                        return Err(error);
                    }
                    (outcome, effects) => outcomes.push(outcome.map(|()| effects)),
                }
                // In a cluster, what a batch without the lock has read of the other nodes may be older than a latecomer.
                if outcomes.len() == jobs.len() && latecomers == Latecomers::Join && (is_alone || batch.holds_lock()) {
                    let workspace = jobs[0].workspace();
                    self.queue.top_up(jobs, |job| is_alone || job.workspace() == workspace);
                    batch.read_clock();
                }
            }
            let added = batch.finish()?;
            *is_in_doubt = true;
            Ok((outcomes, added))
        });
        let (outcomes, added) = committed.inspect_err(|_| self.memory.snapshots.clear())?;
        if let Some(((workspace, seq), follower)) = added.zip(self.memory.follower.as_ref()) {
            self.memory.followed.insert(workspace, seq);
            follower.added(workspace, seq);
        }
        Ok(outcomes)
    }
}

/// One job's bug must not end all writing.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::bug("a job on the writer's thread panicked"))
}
