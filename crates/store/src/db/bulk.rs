//! PostgreSQL takes one statement of many rows several times faster than many statements of one.

use super::value::Param;
use std::borrow::Cow;
use tokio_postgres::types::{ToSql, Type};

pub(super) type Typed = (Type, Box<dyn ToSql + Send + Sync>);

/// The rows of one plain `INSERT`, gathered column by column.
pub(super) struct Bulk {
    /// As it was written, for one row.
    pub sql: String,
    columns: Vec<Column>,
}

enum Column {
    Ints(Vec<Option<i64>>),
    Texts(Vec<Option<String>>),
}

/// `INSERT INTO table (…)`, the values, and `ON CONFLICT DO NOTHING` or nothing.
fn parts(sql: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = sql.split_once("VALUES (").filter(|(head, _)| head.starts_with("INSERT INTO "))?;
    let (values, tail) = rest.split_once(')').filter(|(values, _)| values.contains('?') && !values.contains('('))?;
    matches!(tail.trim(), "" | "ON CONFLICT DO NOTHING").then_some((head, values, tail))
}

pub(super) fn table_of(insert: &str) -> &str {
    insert.split_whitespace().nth(2).unwrap_or_default()
}

/// The same `INSERT` with one more parameter, for its `id`.
pub(super) fn with_id(sql: &str, parameters: usize) -> Option<String> {
    let (head, values, _) = parts(sql)?;
    Some(format!("{}VALUES (?{}, {values})", head.replacen('(', "(id, ", 1), parameters + 1))
}

impl Bulk {
    /// `None` unless the statement only adds a row, and so does not depend on what is in any table.
    pub fn of(sql: &str, row: &[Param]) -> Option<Self> {
        let column = |param: &Param| match param {
            Param::Int(_) => Some(Column::Ints(Vec::new())),
            Param::Text(_) => Some(Column::Texts(Vec::new())),
            Param::Ints(_) => None,
        };
        parts(sql).and_then(|_| Some(Self { sql: sql.into(), columns: row.iter().map(column).collect::<Option<_>>()? }))
    }

    pub fn add(&mut self, row: Vec<Param>) {
        for (column, param) in self.columns.iter_mut().zip(row) {
            match (column, param) {
                (Column::Ints(all), Param::Int(one)) => all.push(one),
                (Column::Texts(all), Param::Text(one)) => all.push(one.map(Cow::into_owned)),
                _ => unreachable!("a statement's parameters always have the same types"),
            }
        }
    }

    /// One statement for all the rows, and its parameters.
    pub fn statement(self) -> (String, Vec<Typed>) {
        let (head, values, tail) = parts(&self.sql).expect("it was checked at the start");
        let numbered = |sign: char| {
            (1..=self.columns.len()).map(|number| format!("{sign}{number}")).collect::<Vec<_>>().join(", ")
        };
        let sql = format!(
            "{head}SELECT {} FROM unnest({}) AS given({}){tail}",
            values.replace('?', "p"),
            numbered('?'),
            numbered('p')
        );
        let parameters = self.columns.into_iter().map(|column| match column {
            Column::Ints(all) => (Type::INT8_ARRAY, Box::new(all) as _),
            Column::Texts(all) => (Type::TEXT_ARRAY, Box::new(all) as _),
        });
        (sql, parameters.collect())
    }
}
