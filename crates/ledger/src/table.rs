//! Reading and writing rows of any kind in the store.

use std::fmt::Debug;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use jiff::civil::Date;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row as _};
use store::{Cell, UserId};

use crate::{ChangeSet, Currency, Edit, Part, RateValue, Result};

const IDS_PER_STATEMENT: usize = 2000;

/// One kind of ledger row.
pub trait Row: Clone + Debug + PartialEq + Send + Sync + 'static {
    const TABLE: &'static str;
    const COLUMNS: &'static [&'static str];
    /// What users call one and several of these.
    const NOUNS: (&'static str, &'static str);

    fn id(&self) -> i64;
    /// The user's id, then one cell for each column.
    fn cells(&self, user: UserId) -> Vec<Cell<'_>>;
    fn read(row: &AnyRow) -> sqlx::Result<Self>;
    fn edits(changes: &ChangeSet) -> &Vec<Edit<Self>>;
    fn edits_mut(changes: &mut ChangeSet) -> &mut Vec<Edit<Self>>;
}

/// Declares a struct whose fields are a table's columns. [`ChangeSet`] has a field of the table's name.
macro_rules! row {
    ($(#[$doc:meta])* $name:ident in $table:ident, $nouns:expr, {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            pub id: i64,
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::Row for $name {
            const TABLE: &'static str = stringify!($table);
            const COLUMNS: &'static [&'static str] = &["id", $(stringify!($field)),*];
            const NOUNS: (&'static str, &'static str) = $nouns;

            fn id(&self) -> i64 {
                self.id
            }

            fn cells(&self, user: store::UserId) -> Vec<store::Cell<'_>> {
                vec![user.0.into(), self.id.into(), $($crate::table::Column::cell(&self.$field)),*]
            }

            fn read(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                let mut index = 0;
                Ok(Self {
                    id: $crate::table::Column::read(row, index)?,
                    $($field: { index += 1; $crate::table::Column::read(row, index)? },)*
                })
            }

            fn edits(changes: &$crate::ChangeSet) -> &Vec<$crate::Edit<Self>> {
                &changes.$table
            }

            fn edits_mut(changes: &mut $crate::ChangeSet) -> &mut Vec<$crate::Edit<Self>> {
                &mut changes.$table
            }
        }
    };
}
pub(crate) use row;

/// Declares an enum that is stored, shown and parsed as one of these words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $what:literal, { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|one| one.as_str().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| {
                    $crate::error::invalid!("{} is one of: {}.", $what, [$($word),*].join(", "))
                })
            }
        }

        impl $crate::table::Column for $name {
            fn cell(&self) -> store::Cell<'_> {
                self.as_str().into()
            }

            fn read(row: &sqlx::any::AnyRow, index: usize) -> sqlx::Result<Self> {
                $crate::table::parsed(row, index)
            }
        }
    };
}
pub(crate) use words;

/// A type that one column holds.
pub(crate) trait Column: Sized {
    fn cell(&self) -> Cell<'_>;
    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self>;
}

macro_rules! columns {
    ($($type:ty: |$value:ident| $cell:expr, $read:expr;)*) => {$(
        impl Column for $type {
            fn cell(&self) -> Cell<'_> {
                let $value = self;
                $cell.into()
            }

            fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
                $read(row, index)
            }
        }
    )*};
}

columns! {
    i64: |value| *value, AnyRow::try_get;
    Option<i64>: |value| *value, AnyRow::try_get;
    String: |value| value.as_str(), AnyRow::try_get;
    Option<String>: |value| value.as_deref(), AnyRow::try_get;
    bool: |value| i64::from(*value), |row, index| i64::read(row, index).map(|flag| flag != 0);
    Currency: |value| value.code(), parsed;
    Date: |value| value.to_string(), parsed;
    RateValue: |value| value.to_string(), parsed;
}

impl Column for Vec<Part> {
    fn cell(&self) -> Cell<'_> {
        let json = || {
            serde_json::to_string(self)
                .expect("parts are plain data")
                .into()
        };
        Cell::Text((!self.is_empty()).then(json))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let json: Option<&str> = row.try_get(index)?;
        json.map_or(Ok(Vec::new()), serde_json::from_str)
            .map_err(|e| sqlx::Error::Decode(e.into()))
    }
}

impl Column for Vec<i64> {
    fn cell(&self) -> Cell<'_> {
        Cell::Bytes(Some(self.iter().flat_map(|id| id.to_le_bytes()).collect()))
    }

    fn read(row: &AnyRow, index: usize) -> sqlx::Result<Self> {
        let bytes: &[u8] = row.try_get(index)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i64::from_le_bytes)
            .collect())
    }
}

pub(crate) fn parsed<T>(row: &AnyRow, index: usize) -> sqlx::Result<T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    row.try_get::<&str, _>(index)?
        .parse()
        .map_err(|e| sqlx::Error::Decode(Box::new(e)))
}

/// `condition` is spliced into the SQL, so it must hold no user's text.
pub(crate) async fn select<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    condition: &str,
) -> Result<Vec<R>> {
    stream(connection, user, condition).try_collect().await
}

/// [`select`], one row at a time.
pub(crate) fn stream<'a, R: Row>(
    connection: &'a mut AnyConnection,
    user: UserId,
    condition: &str,
) -> BoxStream<'a, Result<R>> {
    let (columns, table) = (R::COLUMNS.join(", "), R::TABLE);
    let sql =
        format!("SELECT {columns} FROM {table} WHERE user_id = $1 AND ({condition}) ORDER BY id");
    let query = sqlx::query(AssertSqlSafe(sql))
        .persistent(condition == EVERY_ROW)
        .bind(user.0);
    query
        .fetch(connection)
        .map(|row| Ok(R::read(&row?)?))
        .boxed()
}

pub(crate) const EVERY_ROW: &str = "1 = 1";

pub(crate) async fn all<R: Row>(connection: &mut AnyConnection, user: UserId) -> Result<Vec<R>> {
    select(connection, user, EVERY_ROW).await
}

pub(crate) async fn by_ids<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    ids: &[i64],
) -> Result<Vec<R>> {
    let mut rows = Vec::new();
    for chunk in ids.chunks(IDS_PER_STATEMENT) {
        rows.extend(select(connection, user, &is_among(chunk)).await?);
    }
    Ok(rows)
}

pub(crate) async fn delete<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    ids: &[i64],
) -> Result<()> {
    for chunk in ids.chunks(IDS_PER_STATEMENT) {
        let sql = format!(
            "DELETE FROM {} WHERE user_id = $1 AND {}",
            R::TABLE,
            is_among(chunk)
        );
        sqlx::query(AssertSqlSafe(sql))
            .persistent(false)
            .bind(user.0)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

pub(crate) async fn insert<R: Row>(
    connection: &mut AnyConnection,
    user: UserId,
    rows: &[&R],
) -> sqlx::Result<()> {
    let columns = [&["user_id"], R::COLUMNS].concat();
    store::insert_rows(connection, R::TABLE, &columns, cells_of(rows, user)).await
}

/// Apart from `insert`, whose future would otherwise not be known to be `Send`.
fn cells_of<'a, R: Row>(
    rows: &'a [&'a R],
    user: UserId,
) -> Box<dyn Iterator<Item = Vec<Cell<'a>>> + Send + 'a> {
    Box::new(rows.iter().map(move |row| row.cells(user)))
}

pub(crate) fn id_list(ids: &[i64]) -> String {
    ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
}

/// The range adds nothing, but without it PostgreSQL may read all the user's rows for each chunk
/// while its statistics are older than a large import.
fn is_among(ids: &[i64]) -> String {
    let (least, most) = (
        ids.iter().min().unwrap_or(&0),
        ids.iter().max().unwrap_or(&0),
    );
    format!("id IN ({}) AND id BETWEEN {least} AND {most}", id_list(ids))
}
