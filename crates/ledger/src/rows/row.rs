//! What all kinds of row have in common.

use std::fmt::Debug;

use sqlx::any::AnyRow;
use store::Cell;

use crate::error::{Error, Result, RowKey};
use crate::ids::Id;

/// One kind of ledger row: what it is called, and what must hold of it.
pub trait Row: Stored {
    /// What users call one of these.
    const NOUN: &str;
    const PLURAL: &str;
    /// Whether it is one user's, and not the ledger's. Other members see neither it nor its changes.
    const IS_PERSONAL: bool = false;

    /// What must hold before it is stored.
    fn check(&self) -> Result<()>;

    /// No two rows of a ledger may share this.
    fn unique_key(&self) -> Option<String> {
        None
    }

    fn key(id: Self::Id) -> RowKey {
        RowKey {
            table: Self::TABLE,
            id: id.into(),
        }
    }

    fn not_found(id: Self::Id) -> Error {
        Error::NoSuchRow {
            noun: Self::NOUN,
            id: id.into(),
        }
    }

    /// The error for a change set that this row is in the way of.
    fn stale(id: Self::Id, what_happened: &str) -> Error {
        let article = if Self::NOUN.starts_with(['a', 'i']) {
            "an"
        } else {
            "a"
        };
        Error::Stale {
            reason: format!("{article} {} {what_happened}", Self::NOUN),
            row: Some(Self::key(id)),
        }
    }
}

/// How a row maps to its table. `row!` implements it.
pub trait Stored: Clone + Debug + PartialEq + Send + Sync + 'static {
    type Id: Id;
    const TABLE: &str;
    const COLUMNS: &[&str];

    fn id(&self) -> Self::Id;
    /// Appends one cell for each column.
    fn write<'a>(&'a self, cells: &mut Vec<Cell<'a>>);
    fn read(row: &AnyRow) -> sqlx::Result<Self>;
}

/// Declares a struct whose fields are the columns of a table, the first being its id.
macro_rules! row {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident in $table:ident {
            pub id: $id:ty,
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            pub id: $id,
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl super::row::Stored for $name {
            type Id = $id;
            const TABLE: &str = stringify!($table);
            const COLUMNS: &[&str] = &["id", $(stringify!($field)),*];

            fn id(&self) -> $id {
                self.id
            }

            fn write<'a>(&'a self, cells: &mut Vec<store::Cell<'a>>) {
                cells.push(super::column::Column::cell(&self.id));
                $(cells.push(super::column::Column::cell(&self.$field));)*
            }

            fn read(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                let mut columns = super::column::Columns::of(row);
                Ok(Self { id: columns.read_next()?, $($field: columns.read_next()?,)* })
            }
        }
    };
}
pub(super) use row;
