use super::value::{Cell, Column, Json};
use serde::de::DeserializeOwned;
use synapse_core::{Error, Result};

pub(super) trait Cells {
    fn cell(&self, index: usize) -> Option<Cell<'_>>;
}

/// One row of a result, whose columns are taken in order.
pub(crate) struct Row<'a> {
    cells: &'a dyn Cells,
    taken: usize,
}

impl<'a> Row<'a> {
    pub(super) fn new(cells: &'a dyn Cells) -> Self {
        Self { cells, taken: 0 }
    }

    pub fn take<T: Column>(&mut self) -> Result<T> {
        self.taken += 1;
        let value = self.cells.cell(self.taken - 1).and_then(T::read);
        value.ok_or_else(|| Error::bug(format_args!("column {} is no {}", self.taken, std::any::type_name::<T>())))
    }

    /// Up to the first that is of no type of ours.
    pub fn cells(&self) -> Vec<Cell<'a>> {
        (0..).map_while(|index| self.cells.cell(index)).collect()
    }

    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.take().map(|Json(value)| value)
    }
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: &mut Row) -> Result<Self>;
}

impl<T: Column> FromRow for T {
    fn from_row(row: &mut Row) -> Result<Self> {
        row.take()
    }
}

impl FromRow for () {
    fn from_row(_: &mut Row) -> Result<Self> {
        Ok(())
    }
}

macro_rules! tuples {
    ($(($($part:ident),+))+) => {$(
        impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn from_row(row: &mut Row) -> Result<Self> {
                Ok(($($part::from_row(row)?,)+))
            }
        }
    )+};
}

tuples! { (A, B) (A, B, C) (A, B, C, D) }
