use super::Params;
use super::row::{Cells, Row};
use super::value::{Cell, Param};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, OpenFlags, config::DbConfig, vtab::array};
use std::{path::Path, rc::Rc};
use synapse_core::{Error, Result};

/// `synchronous = FULL` syncs each commit. `secure_delete` overwrites the text of a deleted message.
const SETUP: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                     PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864";
const CACHED_STATEMENTS: usize = 256;

pub(super) struct Sqlite(Connection);

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> rusqlite::Result<Connection> {
            let connection = Connection::open(path)?;
            connection.execute_batch(SETUP)?;
            // Or a statement that a partial index might serve is planned again for each new parameter.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
            connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
            array::load_module(&connection)?;
            Ok(connection)
        };
        open().map(Self).map_err(Error::storage)
    }

    pub fn open_to_read(path: &Path) -> Result<Self> {
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map(Self).map_err(Error::storage)
    }

    pub fn script(&self, sql: &str) -> Result<()> {
        self.0.execute_batch(sql).map_err(Error::storage)
    }

    pub fn each(&self, sql: &str, params: Params, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let mut statement = self.0.prepare_cached(sql).map_err(Error::storage)?;
        for (index, param) in (1_usize..).zip(params) {
            let bound = match param.param() {
                Param::Int(number) => statement.raw_bind_parameter(index, number),
                Param::Text(text) => statement.raw_bind_parameter(index, text.as_deref()),
                Param::Ints(list) => {
                    statement.raw_bind_parameter(index, Rc::new(Vec::from_iter(list.into_iter().map(Value::Integer))))
                }
            };
            bound.map_err(Error::storage)?;
        }
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(Error::storage)? {
            visit(Row::new(row))?;
        }
        Ok(())
    }

    pub fn last_id(&self) -> i64 {
        self.0.last_insert_rowid()
    }
}

impl Cells for rusqlite::Row<'_> {
    fn cell(&self, index: usize) -> Option<Cell<'_>> {
        match self.get_ref(index).ok()? {
            ValueRef::Null => Some(Cell::Null),
            ValueRef::Integer(number) => Some(Cell::Int(number)),
            other => other.as_str().ok().map(Cell::Text),
        }
    }
}
