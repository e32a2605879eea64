use crate::batch::Batch;
use crate::cluster::{Follower, Pulse};
use crate::readers::Readers;
use crate::search::Index;
use crate::writer::{self, Writer, WriterTotals};
use crate::{Db, Location, Tx, folder, migrations, unhurried};
use anyhow::Context;
use std::{fs::File, path::Path, sync::Arc};
use synapse_core::{Error, Result, Timestamp, WorkspaceId};
use tokio::sync::{Mutex, oneshot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    /// For the hub: creates and upgrades the data, and keeps a second hub out.
    Serve,
    /// For one node of several, on PostgreSQL.
    Share,
    /// For an operator's command, which may run beside the hub.
    Administer,
}

pub struct Store {
    writer: Writer,
    readers: Readers,
    location: Location,
    index: Arc<Mutex<Index>>,
    _folder_lock: Option<File>,
}

impl Store {
    /// Opens the PostgreSQL database at `database_url`, or else the SQLite one in `folder`. It blocks.
    pub fn open(folder: &Path, database_url: Option<&str>, access: Access) -> anyhow::Result<Self> {
        let location = Location::of_hub(folder, database_url);
        let folder_lock = (access != Access::Administer).then(|| folder::claim(folder)).transpose()?;
        if access == Access::Administer {
            location.expect_to_exist().context("name the hub's folder with --data")?;
        }
        let db = writer::connect(&location, access).context("cannot open the database")?;
        match access {
            Access::Serve | Access::Share => migrations::apply(&db)?,
            Access::Administer => migrations::expect_current(&db)?,
        }
        Ok(Self {
            writer: Writer::start(db, location.clone(), access)?,
            index: Arc::new(Mutex::new(Index::new(location.clone(), location.of_its_index()))),
            readers: Readers::new(location.clone()),
            location,
            _folder_lock: folder_lock,
        })
    }

    /// Runs `work` on one unchanging state, which holds every write that was acknowledged before.
    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&Db) -> Result<T> + Send + 'static) -> Result<T> {
        self.readers.read(work).await
    }

    /// Like [`read`](Self::read), with the search index brought up to date first.
    pub async fn search<T: Send + 'static>(
        &self,
        workspace: WorkspaceId,
        work: impl FnOnce(&Db, &crate::search::Terms) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut index = self.index.clone().lock_owned().await;
        unhurried(move || index.search(workspace, work)).await?
    }

    /// Indexes what is new, ahead of any search.
    pub async fn keep_index_up(&self) -> Result<()> {
        let mut index = self.index.clone().lock_owned().await;
        unhurried(move || index.keep_up()).await?
    }

    /// Queues a change to a workspace. `then` runs on the writer's thread once it is on disk or has failed.
    ///
    /// Changes take effect in the order queued. `work` is run again if another job spoils its batch, so whatever
    /// it does outside the database belongs in [`Tx::on_commit`].
    pub fn submit<T: Send + 'static>(
        &self,
        workspace: WorkspaceId,
        mut work: impl FnMut(&mut Tx) -> Result<T> + Send + 'static,
        then: impl FnOnce(Result<T>) + Send + 'static,
    ) {
        self.writer.submit(Some(workspace), move |batch| work(&mut batch.enter(workspace)?), then);
    }

    /// Like [`submit`](Self::submit), for a caller that waits. It is queued at once, even if never awaited.
    pub fn write<T: Send + 'static, W: FnMut(&mut Tx) -> Result<T> + Send + 'static>(
        &self,
        workspace: WorkspaceId,
        mut work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W> {
        self.on_writer(Some(workspace), move |batch| work(&mut batch.enter(workspace)?))
    }

    /// Like [`write`](Self::write), for what belongs to no one workspace.
    pub fn write_hub<T: Send + 'static, W: FnMut(&Db, Timestamp) -> Result<T> + Send + 'static>(
        &self,
        mut work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W> {
        self.on_writer(None, move |batch| work(batch.db, batch.memory.clock))
    }

    /// From now on, jobs leave signals for other nodes, and `follower` gets theirs.
    pub fn join_cluster(&self, follower: Arc<dyn Follower>) -> impl Future<Output = Result<()>> + use<> {
        self.on_writer(None, move |batch| {
            batch.memory.follower = Some(follower.clone());
            Ok(())
        })
    }

    /// Returns once this node has applied all that the others had committed in the workspace.
    pub fn follow(&self, workspace: WorkspaceId) -> impl Future<Output = Result<()>> + use<> {
        self.on_writer(Some(workspace), move |batch| batch.follow(workspace))
    }

    /// For a node that the others have given up: it starts afresh in each workspace.
    pub fn forget_followed(&self) -> impl Future<Output = Result<()>> + use<> {
        self.on_writer(None, |batch| {
            batch.memory.followed.clear();
            Ok(())
        })
    }

    /// `catch_up` runs once a commit whose answer was lost can be read, and before any later one is made.
    pub fn after_doubt(&self, catch_up: impl Fn() + Send + Sync + 'static) {
        _ = self.writer.doubt.on_settled.set(Box::new(catch_up));
    }

    /// Sees to it that a doubt does not wait for the next write.
    pub async fn settle_doubt(&self) -> Result<()> {
        if self.writer.doubt.is_open() { self.write_hub(|_, _| Ok(())).await } else { Ok(()) }
    }

    pub fn writer_totals(&self) -> WriterTotals {
        *self.writer.totals.lock()
    }

    pub fn pulse(&self) -> Pulse {
        Pulse::new(self.location.clone())
    }

    fn on_writer<T: Send + 'static, W: FnMut(&mut Batch) -> Result<T> + Send + 'static>(
        &self,
        workspace: Option<WorkspaceId>,
        work: W,
    ) -> impl Future<Output = Result<T>> + use<T, W> {
        let (done, outcome) = oneshot::channel();
        self.writer.submit(workspace, work, |result| _ = done.send(result));
        async { outcome.await.map_err(Error::bug)? }
    }
}
