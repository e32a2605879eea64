//! Backup, restore and the move to PostgreSQL: one copy, between different places.
//!
//! A backup is a data folder, with a SQLite database and the files, whatever the hub itself stores in.

use super::objects::Carrier;
use crate::Config;
use anyhow::{Context, ensure};
use object_store::ObjectStore;
use std::{fs, path::Path, sync::Arc};
use synapse_core::chat::File;
use synapse_store::transfer::{Original, Stage};
use synapse_store::{Location, folder};
use tokio::{runtime::Handle, task::spawn_blocking};
use url::Url;

/// What a copy holds.
#[derive(Debug)]
pub struct Copied {
    pub rows: u64,
    pub files: usize,
    /// Files that the original has a record of, but not the bytes.
    pub lost: Vec<File>,
}

/// Is told how much of a stage is done, and of how much.
pub trait Watcher: Fn(Stage, u64, u64) + Send + Sync + 'static {}

impl<F: Fn(Stage, u64, u64) + Send + Sync + 'static> Watcher for F {}

impl Config {
    /// Copies one moment of a hub, which may be serving, into a new or empty folder.
    pub async fn back_up(&self, to: &Path, watcher: impl Watcher) -> anyhow::Result<Copied> {
        let is_empty = fs::read_dir(to).map_or(true, |mut entries| entries.next().is_none());
        ensure!(is_empty, "{} is not empty; name a new folder for each backup", to.display());
        let (original, backup) = (self.original(Original::open).await?, Self::of_folder(to));
        let _lock = folder::claim(to)?;
        copy(original, self.open_objects().await?, backup.location(), Some(backup.open_objects().await?), watcher).await
    }

    /// Fills this hub's database, which must be empty, and its file store.
    pub async fn restore(&self, from: &Path, watcher: impl Watcher) -> anyhow::Result<Copied> {
        let backup = Self::of_folder(from);
        let original = backup.original(Original::open).await.context("cannot read the backup")?;
        let _lock = folder::claim(&self.data)?;
        folder::drop_orphaned_index(&self.data)?;
        copy(original, backup.open_objects().await?, self.location(), Some(self.open_objects().await?), watcher).await
    }

    /// Copies a hub that is stopped into an empty PostgreSQL database. Without `files_url`, the files stay put.
    pub async fn migrate(&self, to: &str, files_url: Option<Url>, watcher: impl Watcher) -> anyhow::Result<Copied> {
        let is_postgres = Url::parse(to).is_ok_and(|url| matches!(url.scheme(), "postgres" | "postgresql"));
        ensure!(is_postgres, "the target must be like postgres://user:password@host/database");
        self.location().expect_to_exist()?;
        let _lock = folder::claim(&self.data).context("the hub must be stopped while it is moved")?;
        let original = self.original(Original::open_alone).await?;
        let new_objects = match files_url {
            Some(_) => Some(Self { files_url, ..Self::default() }.open_objects().await?),
            None => None,
        };
        copy(original, self.open_objects().await?, Location::Postgres(to.into()), new_objects, watcher).await
    }

    fn of_folder(folder: &Path) -> Self {
        Self { data: folder.into(), ..Self::default() }
    }

    fn location(&self) -> Location {
        Location::of_hub(&self.data, self.database_url.as_deref())
    }

    async fn original(&self, open: fn(&Location) -> anyhow::Result<Original>) -> anyhow::Result<Original> {
        let location = self.location();
        spawn_blocking(move || open(&location)).await?
    }
}

async fn copy(
    original: Original,
    objects: Arc<dyn ObjectStore>,
    target: Location,
    new_objects: Option<Arc<dyn ObjectStore>>,
    watcher: impl Watcher,
) -> anyhow::Result<Copied> {
    let (runtime, carrier) = (Handle::current(), Carrier { from: objects, to: new_objects });
    let copying = spawn_blocking(move || {
        let mut files = 0;
        let (rows, lost) = original.copy_to(&target, &watcher, |all| {
            let missing = runtime.block_on(carrier.carry_all(&all, &watcher))?;
            files = all.len() - missing.len();
            Ok(missing)
        })?;
        Ok(Copied { rows, files, lost })
    });
    copying.await?
}
