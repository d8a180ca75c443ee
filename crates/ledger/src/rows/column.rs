//! How the types of rows' fields are stored in columns.

use std::str::FromStr;

use jiff::civil::Date;
use sqlx::Row as _;
use sqlx::any::AnyRow;
use store::Cell;

use crate::ids::Id;
use crate::money::{Currency, RateValue};

/// A type that one column holds.
pub(super) trait Column: Sized {
    fn cell(&self) -> Cell<'_>;
    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self>;
}

/// Reads a row's columns from left to right.
pub(super) struct Columns<'a> {
    row: &'a AnyRow,
    next: usize,
}

impl<'a> Columns<'a> {
    pub fn of(row: &'a AnyRow) -> Self {
        Self { row, next: 0 }
    }

    pub fn read_next<T: Column>(&mut self) -> sqlx::Result<T> {
        let value = T::read(self.row, self.next);
        self.next += 1;
        value
    }
}

/// For a value that is stored as its text.
pub(super) fn parsed<T>(row: &AnyRow, index: usize) -> sqlx::Result<T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    let text: &str = row.try_get(index)?;
    text.parse().map_err(sqlx::Error::decode)
}

impl<I: Id> Column for I {
    fn cell(&self) -> Cell<'_> {
        Cell::Integer(Some((*self).into()))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        i64::read(row, index).map(I::from)
    }
}

impl<I: Id> Column for Option<I> {
    fn cell(&self) -> Cell<'_> {
        Cell::Integer(self.map(I::into))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        Ok(Option::<i64>::read(row, index)?.map(I::from))
    }
}

impl Column for i64 {
    fn cell(&self) -> Cell<'_> {
        Cell::Integer(Some(*self))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        row.try_get(index)
    }
}

impl Column for Option<i64> {
    fn cell(&self) -> Cell<'_> {
        Cell::Integer(*self)
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        row.try_get(index)
    }
}

impl Column for bool {
    fn cell(&self) -> Cell<'_> {
        i64::from(*self).into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        Ok(i64::read(row, index)? != 0)
    }
}

impl Column for String {
    fn cell(&self) -> Cell<'_> {
        self.as_str().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        row.try_get(index)
    }
}

impl Column for Option<String> {
    fn cell(&self) -> Cell<'_> {
        self.as_deref().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        row.try_get(index)
    }
}

impl Column for Currency {
    fn cell(&self) -> Cell<'_> {
        self.code().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

impl Column for Date {
    fn cell(&self) -> Cell<'_> {
        self.to_string().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

impl Column for Option<Date> {
    fn cell(&self) -> Cell<'_> {
        self.as_ref().map_or(None::<&str>.into(), Column::cell)
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let text: Option<&str> = row.try_get(index)?;
        text.map(|_| parsed(row, index)).transpose()
    }
}

impl Column for RateValue {
    fn cell(&self) -> Cell<'_> {
        self.to_string().into()
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        parsed(row, index)
    }
}

/// Eight bytes each, little-endian.
impl Column for Vec<i64> {
    fn cell(&self) -> Cell<'_> {
        Cell::Bytes(Some(
            self.iter()
                .flat_map(|number| number.to_le_bytes())
                .collect(),
        ))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let bytes: &[u8] = row.try_get(index)?;
        let (numbers, _) = bytes.as_chunks();
        Ok(numbers.iter().copied().map(i64::from_le_bytes).collect())
    }
}
