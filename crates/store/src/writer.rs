//! The one thread that writes. Whatever is queued when it is free goes into one transaction, and shares one sync.

use crate::batch::{Batch, Memory};
use crate::tx::Effect;
use crate::{Access, Db, Location, chat};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};
use synapse_core::{Code, Error, Result, WorkspaceId};

const BATCH_JOBS: usize = 1024;

trait Job: Send {
    fn workspace(&self) -> Option<WorkspaceId>;
    fn run(&mut self, batch: &mut Batch) -> Result<()>;
    fn finish(self: Box<Self>, outcome: Result<()>);
}

struct Queued<T, Work, Then> {
    workspace: Option<WorkspaceId>,
    work: Work,
    then: Then,
    value: Option<T>,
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
}

impl Writer {
    pub fn start(db: Db, location: Location, access: Access) -> anyhow::Result<Self> {
        let (queue, queued) = mpsc::channel();
        let memory = Memory { clock: chat::messages::last_time(&db)?, ..Memory::default() };
        let mut committer = Committer { db, location, access, memory };
        let totals = Arc::new(Mutex::new(WriterTotals::default()));
        let writer = Self { queue, totals: totals.clone() };
        thread::Builder::new().name("writer".into()).spawn(move || {
            while let Ok(first) = queued.recv() {
                let jobs: Vec<_> = [first].into_iter().chain(queued.try_iter()).take(BATCH_JOBS).collect();
                let (count, started) = (jobs.len() as u64, Instant::now());
                committer.commit_all(jobs);
                let mut totals = totals.lock();
                totals.jobs += count;
                totals.batches += 1;
                totals.busy += started.elapsed();
            }
        })?;
        Ok(writer)
    }

    pub fn submit<T: Send + 'static>(
        &self,
        workspace: Option<WorkspaceId>,
        work: impl FnMut(&mut Batch) -> Result<T> + Send + 'static,
        then: impl FnOnce(Result<T>) + Send + 'static,
    ) {
        if let Err(mpsc::SendError(job)) = self.queue.send(Box::new(Queued { workspace, work, then, value: None })) {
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

struct Committer {
    db: Db,
    location: Location,
    access: Access,
    memory: Memory,
}

impl Committer {
    /// Nodes that locked several workspaces at once could deadlock, so in a cluster each gets a batch of its own.
    fn commit_all(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        while self.access == Access::Share
            && let Some(first) = jobs.iter().find_map(|job| job.workspace())
        {
            let together = jobs.extract_if(.., |job| job.workspace() == Some(first)).collect();
            self.commit(together);
        }
        if !jobs.is_empty() {
            self.commit(jobs);
        }
    }

    fn commit(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        let (was_connected, mut is_in_doubt) = (!self.db.is_lost(), false);
        let mut attempted = self.attempt(&mut jobs, &mut is_in_doubt);
        // A connection that the server has ended is found out only by using it.
        if attempted.is_err() && was_connected && self.db.is_lost() && !is_in_doubt {
            attempted = self.attempt(&mut jobs, &mut is_in_doubt);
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
            Err(_) => jobs.into_iter().for_each(|job| self.commit(vec![job])),
        }
    }

    /// A job that is refused before it writes fails alone. Any other failure rolls the batch back.
    ///
    /// `is_in_doubt` is set once the commit may have been sent.
    fn attempt(&mut self, jobs: &mut [Box<dyn Job>], is_in_doubt: &mut bool) -> Result<Vec<Result<Vec<Effect>>>> {
        if self.db.is_lost() {
            self.db = connect(&self.location, self.access)?;
        }
        let mut batch = Batch::new(&self.db, &mut self.memory);
        let committed = self.db.transaction(|| {
            if self.access == Access::Share && jobs[0].workspace().is_none() {
                self.db.run("SELECT pg_advisory_xact_lock(8878)", &[])?;
            }
            let mut outcomes = Vec::with_capacity(jobs.len());
            for job in jobs {
                let changes = batch.changes();
                match (guarded(|| job.run(&mut batch)).flatten(), batch.take_effects()) {
                    (Err(error), _) if error.code == Code::Unavailable || batch.changes() != changes => {
                        return Err(error);
                    }
                    (outcome, effects) => outcomes.push(outcome.map(|()| effects)),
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
