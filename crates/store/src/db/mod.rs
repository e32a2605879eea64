//! One connection to either database.
//!
//! SQL is written as SQLite reads it: parameters are `?1`, `?2`, …, and a list of ids is `IN rarray(?1)`.

mod bulk;
mod postgres;
mod row;
mod sqlite;
mod tls;
mod value;

pub(crate) use row::{FromRow, Row};
pub(crate) use value::{Bind, Cell, Json};

use std::{cell, path::PathBuf};
use synapse_core::{Error, Result};

/// Where a database is. Not `Debug`: a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

/// A blocking connection.
pub struct Db {
    arm: Arm,
    writes: cell::Cell<u64>,
    is_writing: cell::Cell<bool>,
}

enum Arm {
    Sqlite(sqlite::Sqlite),
    Postgres(Box<postgres::Postgres>),
}

type Params<'a> = &'a [&'a dyn Bind];

impl Db {
    pub(crate) fn open(location: &Location) -> Result<Self> {
        let arm = match location {
            Location::Sqlite(path) => Arm::Sqlite(sqlite::Sqlite::open(path)?),
            Location::Postgres(url) => Arm::Postgres(Box::new(postgres::Postgres::open(url)?)),
        };
        Ok(Self::on(arm))
    }

    fn on(arm: Arm) -> Self {
        Self { arm, writes: 0.into(), is_writing: false.into() }
    }

    /// Leaves a SQLite file as it is, so that it may be on a read-only disk.
    pub(crate) fn open_to_read(location: &Location) -> Result<Self> {
        match location {
            Location::Sqlite(path) => Ok(Self::on(Arm::Sqlite(sqlite::Sqlite::open_to_read(path)?))),
            Location::Postgres(_) => Self::open(location),
        }
    }

    /// The one of two spellings that this database reads.
    pub(crate) fn dialect<T>(&self, sqlite: T, postgres: T) -> T {
        match self.arm {
            Arm::Sqlite(_) => sqlite,
            Arm::Postgres(_) => postgres,
        }
    }

    /// Runs statements that take no parameters.
    pub(crate) fn script(&self, sql: &str) -> Result<()> {
        match &self.arm {
            Arm::Sqlite(sqlite) => sqlite.script(sql),
            Arm::Postgres(postgres) => postgres.script(sql),
        }
    }

    /// Runs a statement that returns nothing. PostgreSQL gets it together with the next that does, so its failure
    /// may show only then.
    pub(crate) fn run(&self, sql: &str, params: Params) -> Result<()> {
        self.note(sql);
        match &self.arm {
            Arm::Sqlite(sqlite) => sqlite.each(sql, params, &mut |_| Ok(())),
            Arm::Postgres(postgres) => postgres.defer(sql, params),
        }
    }

    /// Inserts one row, and returns its `id`.
    pub(crate) fn insert(&self, sql: &str, params: Params) -> Result<i64> {
        match &self.arm {
            // Much quicker than RETURNING, which fills a temporary table.
            Arm::Sqlite(sqlite) => self.run(sql, params).map(|()| sqlite.last_id()),
            Arm::Postgres(postgres) => match bulk::with_id(sql, params.len()).filter(|_| self.is_writing.get()) {
                Some(with_id) => {
                    let id = postgres.next_id(bulk::table_of(sql))?;
                    self.run(&with_id, &[params, &[&id]].concat()).map(|()| id)
                }
                None => self.one(&format!("{sql} RETURNING id"), params),
            },
        }
    }

    pub(crate) fn all<T: FromRow>(&self, sql: &str, params: Params) -> Result<Vec<T>> {
        self.note(sql);
        let mut found = Vec::new();
        let mut keep = |mut row: Row| T::from_row(&mut row).map(|item| found.push(item));
        match &self.arm {
            Arm::Sqlite(sqlite) => sqlite.each(sql, params, &mut keep)?,
            Arm::Postgres(postgres) => postgres.each(sql, params, &mut keep)?,
        }
        Ok(found)
    }

    /// For a result that may not fit in memory.
    pub(crate) fn scan(&self, sql: &str, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        match &self.arm {
            Arm::Sqlite(sqlite) => sqlite.each(sql, &[], visit),
            Arm::Postgres(postgres) => postgres.scan(sql, visit),
        }
    }

    /// Inserts all the rows that `fill` hands over. `into` is a table with its list of columns.
    pub(crate) fn load(
        &self,
        into: &str,
        are_numbers: &[bool],
        fill: impl FnOnce(&mut dyn FnMut(&[Cell]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        match &self.arm {
            Arm::Sqlite(_) => {
                let sql = format!("INSERT INTO {into} VALUES ({})", vec!["?"; are_numbers.len()].join(", "));
                fill(&mut |row| self.run(&sql, &row.iter().map(|cell| cell as &dyn Bind).collect::<Vec<_>>()))
            }
            Arm::Postgres(postgres) => postgres.load(into, are_numbers, fill),
        }
    }

    pub(crate) fn maybe<T: FromRow>(&self, sql: &str, params: Params) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.pop())
    }

    pub(crate) fn one<T: FromRow>(&self, sql: &str, params: Params) -> Result<T> {
        self.maybe(sql, params)?.ok_or_else(|| Error::bug(format_args!("no row from {sql}")))
    }

    /// Whether the statement returns any row.
    pub(crate) fn any(&self, sql: &str, params: Params) -> Result<bool> {
        Ok(self.maybe::<()>(sql, params)?.is_some())
    }

    /// Commits what `work` writes, or none of it.
    pub(crate) fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.is_writing.set(true);
        let outcome = self.between(self.dialect("BEGIN IMMEDIATE", "BEGIN"), work);
        self.is_writing.set(false);
        self.give_up_reserved_ids();
        outcome
    }

    /// The next id of each table will be above all that exist now.
    pub(crate) fn give_up_reserved_ids(&self) {
        if let Arm::Postgres(postgres) = &self.arm {
            postgres.give_up_reserved_ids();
        }
    }

    /// Lets `work` read one unchanging state.
    pub(crate) fn snapshot<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.between(self.dialect("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"), work)
    }

    fn between<T>(&self, begin: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run(begin, &[])?;
        let outcome = work().and_then(|value| self.any("COMMIT", &[]).map(|_| value));
        if outcome.is_err() {
            // It fails only if there is nothing left to roll back.
            _ = self.script("ROLLBACK");
        }
        outcome
    }

    /// Rises with each statement that may have changed something.
    pub(crate) fn writes(&self) -> u64 {
        self.writes.get()
    }

    fn note(&self, sql: &str) {
        self.writes.set(self.writes.get() + u64::from(!sql.starts_with("SELECT")));
    }

    /// Whether it must be opened again before it is of any use.
    pub(crate) fn is_lost(&self) -> bool {
        matches!(&self.arm, Arm::Postgres(postgres) if postgres.is_lost())
    }
}
