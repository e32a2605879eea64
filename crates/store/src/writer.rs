//! The one thread that writes. Whatever is queued when it is free goes into one transaction, and shares one sync.

use crate::tx::{Batch, Effect, Snapshots};
use crate::{Access, Db, Location, chat};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{sync::mpsc, thread};
use synapse_core::{Code, Error, Result, Timestamp};

const BATCH_JOBS: usize = 1024;

trait Job: Send {
    fn run(&mut self, batch: &mut Batch) -> Result<()>;
    fn finish(self: Box<Self>, outcome: Result<()>);
}

struct Queued<T, Work, Then> {
    work: Work,
    then: Then,
    value: Option<T>,
}

impl<T: Send, Work: FnMut(&mut Batch) -> Result<T> + Send, Then: FnOnce(Result<T>) + Send> Job
    for Queued<T, Work, Then>
{
    fn run(&mut self, batch: &mut Batch) -> Result<()> {
        self.value = Some((self.work)(batch)?);
        Ok(())
    }

    fn finish(self: Box<Self>, outcome: Result<()>) {
        let Self { then, value, .. } = *self;
        then(outcome.and_then(|()| value.ok_or_else(|| Error::bug("a job finished without running"))));
    }
}

pub(crate) struct Writer(mpsc::Sender<Box<dyn Job>>);

impl Writer {
    pub fn start(db: Db, location: Location, access: Access) -> anyhow::Result<Self> {
        let (queue, queued) = mpsc::channel();
        let clock = chat::messages::last_time(&db)?;
        let mut committer = Committer { db, location, access, clock, snapshots: Snapshots::default() };
        thread::Builder::new().name("writer".into()).spawn(move || {
            while let Ok(first) = queued.recv() {
                committer.commit([first].into_iter().chain(queued.try_iter()).take(BATCH_JOBS).collect());
            }
        })?;
        Ok(Self(queue))
    }

    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Batch) -> Result<T> + Send + 'static,
        then: impl FnOnce(Result<T>) + Send + 'static,
    ) {
        if let Err(mpsc::SendError(job)) = self.0.send(Box::new(Queued { work, then, value: None })) {
            job.finish(Err(Error::bug("the writer has stopped")));
        }
    }
}

/// The writer's connection. On PostgreSQL it also holds the lock that keeps a second hub out.
pub(crate) fn connect(location: &Location, access: Access) -> Result<Db> {
    let db = Db::open(location)?;
    if let (Location::Postgres(_), Access::Serve) = (location, access) {
        // The server takes a moment to notice that a hub which was killed has gone.
        let lock = "SET lock_timeout = '2s'; SELECT pg_advisory_lock(8876); RESET lock_timeout";
        db.script(lock).map_err(|_| Error::storage("another hub is already using this database"))?;
    }
    Ok(db)
}

struct Committer {
    db: Db,
    location: Location,
    access: Access,
    /// Never goes back, so that the order of ids is also an order in time.
    clock: Timestamp,
    snapshots: Snapshots,
}

impl Committer {
    fn commit(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        match self.attempt(&mut jobs) {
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
    fn attempt(&mut self, jobs: &mut [Box<dyn Job>]) -> Result<Vec<Result<Vec<Effect>>>> {
        if self.db.is_lost() {
            self.db = connect(&self.location, self.access)?;
        }
        self.clock = self.clock.max(Timestamp::now());
        let mut batch = Batch::new(&self.db, self.clock, &mut self.snapshots);
        let outcomes = self.db.transaction(|| {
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
            batch.finish()?;
            Ok(outcomes)
        });
        outcomes.inspect_err(|_| self.snapshots.clear())
    }
}

/// One job's bug must not end all writing.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::bug("a job on the writer's thread panicked"))
}
