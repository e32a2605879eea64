//! Upgrades a filled database from every earlier schema version, and compares its rows.
//!
//! Tables and columns are read from the database itself, so a new migration is covered as soon as it is listed.

use super::{MIGRATIONS, apply, apply_these, expect_current};
use crate::catalogue::{Field, Table};
use crate::db::{Db, Location};
use crate::transfer::Original;
use anyhow::Result;

const ROWS: usize = 3;

impl Table {
    /// Ids agree across tables, and all other values differ. The last row is null wherever it may be.
    fn fill(&self, db: &Db) -> Result<()> {
        let optional = db.dialect(
            "SELECT name FROM pragma_table_info(?1) WHERE NOT \"notnull\" AND pk = 0",
            "SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass(?1) AND NOT attnotnull",
        );
        let optional: Vec<String> = db.all(optional, &[&self.name])?;
        for row in 1..=ROWS {
            let values = self.fields.iter().enumerate().map(|(at, Field { name, is_number })| match is_number {
                _ if optional.contains(name) && row == ROWS => "NULL".into(),
                true if name == "id" || name.ends_with("_id") => row.to_string(),
                true => ((1 << 40) + at * ROWS + row).to_string(),
                false => format!("'{{\"{name}\": \"é {row}\"}}'"),
            });
            db.script(&format!("INSERT INTO {} VALUES ({})", self.name, values.collect::<Vec<_>>().join(", ")))?;
        }
        Ok(())
    }

    fn rows(&self, db: &Db) -> Result<Vec<String>> {
        let cells = self.fields.iter().map(|Field { name, .. }| format!("COALESCE(CAST(\"{name}\" AS TEXT), 'null')"));
        let row = cells.collect::<Vec<_>>().join(" || ' | ' || ");
        Ok(db.all(&format!("SELECT {row} FROM {} ORDER BY 1", self.name), &[])?)
    }
}

/// It ends with its connection.
fn empty_database() -> Result<Db> {
    let Ok(server) = std::env::var("SYNAPSE_TEST_POSTGRES") else {
        return Ok(Db::open(&Location::Sqlite(":memory:".into()))?);
    };
    let db = Db::open(&Location::Postgres(server))?;
    db.script("SET search_path = pg_temp")?;
    Ok(db)
}

/// The tables of schema `version` whose rows `upgrade` has not kept.
fn damaged(version: usize, upgrade: impl Fn(&Db) -> Result<()>) -> Result<Vec<String>> {
    let db = empty_database()?;
    apply_these(&db, &MIGRATIONS[..version])?;
    let tables = Table::all(&db)?;
    tables.iter().try_for_each(|table| table.fill(&db))?;
    let before = tables.iter().map(|table| table.rows(&db)).collect::<Result<Vec<_>>>()?;
    upgrade(&db)?;
    let changed =
        tables.into_iter().zip(before).filter(|(table, before)| table.rows(&db).ok().as_ref() != Some(before));
    Ok(changed.map(|(table, _)| table.name).collect())
}

#[test]
fn an_upgrade_from_any_version_keeps_every_row() -> Result<()> {
    for version in 1..=MIGRATIONS.len() {
        let damaged = damaged(version, |db| apply(db).and_then(|()| expect_current(db)))?;
        assert!(damaged.is_empty(), "the upgrade from version {version} changed {damaged:?}");
    }
    Ok(())
}

#[test]
fn a_copy_of_any_version_has_every_row() -> Result<()> {
    for version in 1..=MIGRATIONS.len() {
        let folder = tempfile::tempdir()?;
        let [from, to] = ["original", "copy"].map(|name| Location::Sqlite(folder.path().join(name)));
        let original = Db::open(&from)?;
        apply_these(&original, &MIGRATIONS[..version])?;
        let tables = Table::all(&original)?;
        tables.iter().try_for_each(|table| table.fill(&original))?;
        Original::open(&from)?.copy_to(&to, &|_, _, _| {}, |_| Ok(Vec::new()))?;
        let copy = Db::open(&to)?;
        for table in tables {
            assert_eq!(table.rows(&copy)?, table.rows(&original)?, "{} of version {version}", table.name);
        }
        apply(&copy)?;
    }
    Ok(())
}

#[test]
fn the_guard_notices_a_changed_value_and_a_lost_column() -> Result<()> {
    let careless = "UPDATE instructions SET doc = 'routing' WHERE workspace_id = 2; ALTER TABLE hub DROP COLUMN hub_id";
    assert_eq!(damaged(1, |db| apply_these(db, &[MIGRATIONS[0], careless]))?, ["hub", "instructions"]);
    Ok(())
}

#[test]
fn every_migration_file_is_listed() -> Result<()> {
    assert_eq!(std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations"))?.count(), MIGRATIONS.len());
    Ok(())
}
