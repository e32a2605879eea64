//! The data folder.

use crate::Location;
use anyhow::{Context, bail, ensure};
use std::fs::{self, File, TryLockError};
use std::path::Path;

const DATABASE: &str = "hub.db";
const INDEX: &str = "search.db";

impl Location {
    /// The PostgreSQL database at `database_url`, or else the SQLite one in `folder`.
    pub fn of_hub(folder: &Path, database_url: Option<&str>) -> Self {
        database_url.map_or_else(|| Self::Sqlite(folder.join(DATABASE)), |url| Self::Postgres(url.into()))
    }

    pub(crate) fn of_its_index(&self) -> Self {
        match self {
            Self::Sqlite(file) => Self::Sqlite(file.with_file_name(INDEX)),
            Self::Postgres(_) => self.clone(),
        }
    }

    /// Opening a SQLite database that is not there would make one.
    pub fn expect_to_exist(&self) -> anyhow::Result<()> {
        if let Self::Sqlite(file) = self {
            ensure!(file.exists(), "there is no hub's data in {}", file.parent().unwrap_or(file).display());
        }
        Ok(())
    }
}

/// Makes the folder, private to its user, and locks it for as long as the returned file is open.
pub fn claim(folder: &Path) -> anyhow::Result<File> {
    let prepare = || {
        fs::create_dir_all(folder)?;
        #[cfg(unix)]
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        File::create(folder.join("hub.lock"))
    };
    let lock = prepare().with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!("another hub is already using the data folder {}", folder.display()),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
    }
}

/// A search index whose database has been removed would pass for that of the next one.
pub fn drop_orphaned_index(folder: &Path) -> std::io::Result<()> {
    let parts = ["", "-wal", "-shm"].map(|ending| folder.join(format!("{INDEX}{ending}")));
    parts.iter().filter(|part| part.exists() && !folder.join(DATABASE).exists()).try_for_each(fs::remove_file)
}
