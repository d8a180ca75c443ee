//! A column of a query table: how it is stored, and what it measures.

use crate::unit::{Denomination, Unit};

pub(super) const HOME_MONEY: Unit = Unit::Money(Denomination::Home);
pub(super) const ACCOUNT_MONEY: Unit = Unit::Money(Denomination::Account);
pub(super) const ROW_MONEY: Unit = Unit::Money(Denomination::Row);

/// Names the currency whose rate a derived row lacks.
pub(super) const MISSING_CURRENCY: Column = Column::word("missing_currency");

pub struct Column {
    pub name: &'static str,
    /// Empty where the name says it all.
    pub meaning: &'static str,
    pub(crate) unit: Unit,
    storage: Storage,
}

#[derive(Clone, Copy)]
enum Storage {
    Key,
    Integer,
    Real,
    Text,
    Word,
    Name,
    Label,
    Converted { currency_column: &'static str },
    RateMissing { amounts: &'static str },
}

impl Column {
    const fn new(name: &'static str, storage: Storage, unit: Unit) -> Self {
        Self {
            name,
            meaning: "",
            unit,
            storage,
        }
    }

    pub(super) const fn id() -> Self {
        Self::new("id", Storage::Key, Unit::None)
    }

    /// An id or a flag.
    pub(super) const fn integer(name: &'static str) -> Self {
        Self::new(name, Storage::Integer, Unit::None)
    }

    pub(super) const fn count(name: &'static str) -> Self {
        Self::new(name, Storage::Integer, Unit::Count)
    }

    /// Also for minor units, so that dividing them never truncates.
    pub(super) const fn real(name: &'static str, unit: Unit) -> Self {
        Self::new(name, Storage::Real, unit)
    }

    pub(super) const fn text(name: &'static str) -> Self {
        Self::new(name, Storage::Text, Unit::None)
    }

    /// ASCII text that compares in any letter case.
    pub(super) const fn word(name: &'static str) -> Self {
        Self::new(name, Storage::Word, Unit::None)
    }

    /// The name of an account or a category.
    pub(super) const fn name(name: &'static str) -> Self {
        Self::new(name, Storage::Name, Unit::None)
    }

    /// Any text that compares in any letter case.
    pub(super) const fn label(name: &'static str) -> Self {
        Self::new(name, Storage::Label, Unit::None)
    }

    /// An amount that is NULL for want of a rate. A query that uses it then fails, and names the
    /// currency in [`MISSING_CURRENCY`].
    pub(super) const fn total(name: &'static str, unit: Unit) -> Self {
        let currency_column = MISSING_CURRENCY.name;
        Self::new(name, Storage::Converted { currency_column }, unit)
    }

    /// Like a [`total`](Self::total), in a table whose rows each have an `original_currency`.
    pub(super) const fn converted(name: &'static str, unit: Unit) -> Self {
        let currency_column = "original_currency";
        Self::new(name, Storage::Converted { currency_column }, unit)
    }

    /// Not stored: whether the SQL `amounts` is NULL.
    pub(super) const fn rate_missing(amounts: &'static str) -> Self {
        Self::new("rate_missing", Storage::RateMissing { amounts }, Unit::None)
    }

    pub(super) const fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub(super) fn is_stored(&self) -> bool {
        !matches!(self.storage, Storage::RateMissing { .. })
    }

    /// For `CREATE TABLE`. SQLite's own collation is faster, but is right only for ASCII.
    pub(super) fn declaration(&self, names_are_ascii: bool) -> String {
        let declared = match self.storage {
            Storage::Key => "INTEGER PRIMARY KEY",
            Storage::Integer | Storage::RateMissing { .. } => "INTEGER",
            Storage::Real | Storage::Converted { .. } => "REAL",
            Storage::Text => "TEXT",
            Storage::Word => "TEXT COLLATE NOCASE",
            Storage::Name if names_are_ascii => "TEXT COLLATE NOCASE",
            Storage::Name | Storage::Label => "TEXT COLLATE FOLDED",
        };
        format!("\"{}\" {declared}", self.name)
    }

    /// For `CREATE VIEW`.
    pub(super) fn selection(&self, may_lack_rates: bool) -> String {
        let name = self.name;
        match self.storage {
            // As a subquery, because SQLite tests conditions that hold one after all the others.
            Storage::Converted { currency_column } if may_lack_rates => format!(
                "CAST(coalesce({name}, (SELECT no_rate({currency_column}))) AS REAL) AS {name}"
            ),
            Storage::RateMissing { amounts } if may_lack_rates => {
                format!("CAST({amounts} IS NULL AS INTEGER) AS {name}")
            }
            Storage::RateMissing { .. } => format!("CAST(0 AS INTEGER) AS {name}"),
            _ => format!("\"{name}\""),
        }
    }
}
