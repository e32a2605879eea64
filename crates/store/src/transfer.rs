//! Copies one hub's database into an empty one, of either kind. The copy is one transaction: whole, or not there.

use crate::catalogue::{self, Table};
use crate::chat::files;
use crate::cluster;
use crate::db::Cell;
use crate::{Access, Db, Location, migrations, writer};
use anyhow::{Context, ensure};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use synapse_core::{Error, FileId, Result, chat::File};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    CopyingRows,
    VerifyingRows,
    /// In bytes.
    Files,
}

/// Is told how much of a stage is done, and of how much.
pub type Progress<'a> = &'a (dyn Fn(Stage, u64, u64) + Sync);

/// The database that is copied. It is only read.
pub struct Original {
    db: Db,
    _exclusion: Option<Db>,
}

impl Original {
    /// A hub may be serving it. It blocks.
    pub fn open(location: &Location) -> anyhow::Result<Self> {
        location.expect_to_exist()?;
        let db = Db::open_to_read(location).context("cannot open the database")?;
        let is_a_hubs = catalogue::names(&db)?.iter().any(|table| table == "migrations");
        ensure!(is_a_hubs, "that database holds no hub's data; if it is a backup, it was never finished");
        Ok(Self { db, _exclusion: None })
    }

    /// Keeps hubs away from a PostgreSQL database. For SQLite, the lock on its folder does that.
    pub fn open_alone(location: &Location) -> anyhow::Result<Self> {
        let original = Self::open(location)?;
        let exclusion = writer::connect(location, Access::Serve).context("stop the hub first")?;
        Ok(Self { _exclusion: Some(exclusion), ..original })
    }

    /// Returns the number of rows. The copy has the original's schema version, which the next `serve` upgrades.
    ///
    /// `carry` sees to the files' objects before the copy is committed, and returns those that it did not find.
    /// The second result is those of them that were not just deleted meanwhile.
    pub fn copy_to(
        &self,
        target: &Location,
        progress: Progress,
        carry: impl FnOnce(Vec<(File, String)>) -> Result<Vec<File>>,
    ) -> anyhow::Result<(u64, Vec<File>)> {
        let copy = writer::connect(target, Access::Serve).context("cannot use the target database")?;
        ensure!(catalogue::names(&copy)?.is_empty(), "the target database is not empty; nothing was changed");
        // A write-ahead log would hold the whole copy a second time.
        copy.script(copy.dialect("PRAGMA journal_mode = DELETE; PRAGMA cache_size = -65536", ""))?;
        Ok(copy.transaction(|| {
            let written = self.db.snapshot(|| self.copy_rows(&copy, progress))?;
            let rows = verify(&copy, &written, progress)?;
            let mut lost = Vec::new();
            for file in carry(files::all(&copy)?)? {
                match files::find(&self.db, file.id)? {
                    Some(_) => lost.push(file),
                    None => forget_file(&copy, file.id)?,
                }
            }
            if let Location::Postgres(_) = target {
                cluster::forget_nodes(&copy)?;
                // Or its first queries would be planned for empty tables.
                copy.script("ANALYZE")?;
            }
            Ok((rows, lost))
        })?)
    }

    fn copy_rows(&self, copy: &Db, progress: Progress) -> Result<Vec<(Table, Fingerprint)>> {
        migrations::repeat(&self.db, copy)?;
        // The copy's own list has nothing that can be rebuilt, such as the search index.
        let tables = Table::all(copy)?;
        let total = tables.iter().map(|table| table.count(&self.db)).sum::<Result<u64>>()?;
        let (mut written, mut done) = (Vec::new(), 0);
        for table in tables {
            let mut print = Fingerprint { last_id: table.last_id(&self.db)?, ..Fingerprint::default() };
            table.load(copy, |store| {
                table.scan(&self.db, |row| {
                    print.add(row);
                    progress(Stage::CopyingRows, done + print.rows, total);
                    store(row)
                })
            })?;
            if print.last_id > 0 {
                table.continue_ids_after(copy, print.last_id)?;
            }
            done += print.rows;
            written.push((table, print));
        }
        Ok(written)
    }
}

/// Reads every row back.
fn verify(copy: &Db, written: &[(Table, Fingerprint)], progress: Progress) -> Result<u64> {
    let (total, mut done) = (written.iter().map(|(_, print)| print.rows).sum(), 0);
    for (table, expected) in written {
        let mut found = Fingerprint { last_id: table.last_id(copy)?, ..Fingerprint::default() };
        table.scan(copy, |row| {
            found.add(row);
            progress(Stage::VerifyingRows, done + found.rows, total);
            Ok(())
        })?;
        if found != *expected {
            return Err(Error::conflict(format!("the copy of the table {} differs from the original", table.name)));
        }
        done += found.rows;
    }
    Ok(total)
}

fn forget_file(copy: &Db, id: FileId) -> Result<()> {
    copy.run("DELETE FROM files WHERE id = ?1", &[&id])
}

/// Of a table, whatever the order of its rows.
#[derive(Default, PartialEq)]
struct Fingerprint {
    rows: u64,
    sum: u64,
    last_id: i64,
}

impl Fingerprint {
    fn add(&mut self, row: &[Cell]) {
        self.rows += 1;
        self.sum = self.sum.wrapping_add(BuildHasherDefault::<DefaultHasher>::new().hash_one(row));
    }
}
