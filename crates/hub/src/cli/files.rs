//! Small files of this user's, which may be missing. Errors name the path.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Replaces the file in one step, with one that only its owner can read.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let folder = path.parent().context("it is not a file's path")?;
        fs::create_dir_all(folder)?;
        let mut private = tempfile::NamedTempFile::new_in(folder)?;
        private.write_all(text.as_bytes())?;
        anyhow::Ok(private.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Opens the file, which is made if need be, so that it can be locked.
pub fn lockable(path: &Path) -> Result<File> {
    let open = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::options().create(true).truncate(false).write(true).open(path)
    };
    open().with_context(|| format!("cannot write {}", path.display()))
}

pub fn delete(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot delete {}", path.display())),
    }
}
