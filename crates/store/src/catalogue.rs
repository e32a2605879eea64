//! The tables, as the database itself lists them. What is built on this covers a new table with no more work.

use crate::Db;
use crate::db::{Cell, FromRow, Row};
use synapse_core::{Error, Result};

pub(crate) struct Table {
    pub name: String,
    pub fields: Vec<Field>,
}

pub(crate) struct Field {
    pub name: String,
    /// Otherwise it is text.
    pub is_number: bool,
}

impl FromRow for Field {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { name: row.take()?, is_number: row.take()? })
    }
}

/// In the order of their making, so each comes after those that it refers to.
pub(crate) fn names(db: &Db) -> Result<Vec<String>> {
    let sql = db.dialect(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid",
        "SELECT relname::text FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
         WHERE relkind = 'r' AND nspname = current_schema() ORDER BY c.oid",
    );
    db.all(sql, &[])
}

impl Table {
    /// All but the record of migrations.
    pub fn all(db: &Db) -> Result<Vec<Self>> {
        let fields = db.dialect(
            "SELECT name, type <> 'TEXT' FROM pragma_table_info(?1)",
            "SELECT attname::text, (atttypid <> 'text'::regtype)::int::bigint
             FROM pg_attribute WHERE attrelid = to_regclass(?1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
        );
        let names = names(db)?.into_iter().filter(|name| name != "migrations");
        names.map(|name| Ok(Self { fields: db.all(fields, &[&name])?, name })).collect()
    }

    pub fn count(&self, db: &Db) -> Result<u64> {
        db.one(&format!("SELECT COUNT(*) FROM {}", self.name), &[])
    }

    /// Visits every row, holding one at a time.
    pub fn scan(&self, db: &Db, mut visit: impl FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        db.scan(&format!("SELECT {} FROM {}", self.field_list(), self.name), &mut |row| match row.cells() {
            cells if cells.len() == self.fields.len() => visit(&cells),
            _ => Err(Error::bug(format_args!("{} holds a value that is neither text nor a whole number", self.name))),
        })
    }

    /// Stores the rows that `fill` hands over.
    pub fn load(&self, db: &Db, fill: impl FnOnce(&mut dyn FnMut(&[Cell]) -> Result<()>) -> Result<()>) -> Result<()> {
        let are_numbers: Vec<bool> = self.fields.iter().map(|field| field.is_number).collect();
        db.load(&format!("{} ({})", self.name, self.field_list()), &are_numbers, fill)
    }

    /// The highest id that it has given out, even if that row is gone. 0 if there is none.
    pub fn last_id(&self, db: &Db) -> Result<i64> {
        let sql = db.dialect(
            "SELECT seq FROM sqlite_sequence WHERE name = ?1",
            "SELECT pg_sequence_last_value(pg_get_serial_sequence(?1, attname::text)::regclass)
             FROM pg_attribute WHERE attrelid = to_regclass(?1) AND attidentity <> ''",
        );
        Ok(db.maybe::<Option<i64>>(sql, &[&self.name])?.flatten().unwrap_or(0))
    }

    pub fn continue_ids_after(&self, db: &Db, last: i64) -> Result<()> {
        let steps: &[&str] = db.dialect(
            &[
                "DELETE FROM sqlite_sequence WHERE name = ?1 AND seq <= ?2",
                "INSERT INTO sqlite_sequence VALUES (?1, ?2)",
            ],
            &["SELECT setval(pg_get_serial_sequence(?1, 'id'), ?2)"],
        );
        steps.iter().try_for_each(|sql| db.run(sql, &[&self.name, &last]))
    }

    fn field_list(&self) -> String {
        // SQLite would take a quoted name that it does not know for a string.
        self.fields.iter().map(|field| &*field.name).collect::<Vec<_>>().join(", ")
    }
}
