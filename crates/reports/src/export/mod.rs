//! A whole ledger as a file that other programs read.

mod journal;
mod json;
mod table;

use std::collections::BTreeSet;

use store::User;
use tokio::task::spawn_blocking;

use crate::{Reports, Result};
use ledger::{Catalog, Currency, Part, RateTable, Transaction};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Json,
    Journal,
}

impl std::str::FromStr for Format {
    type Err = ledger::Error;

    fn from_str(text: &str) -> ledger::Result<Self> {
        ledger::text::parse_choice("An export's format", text)
    }
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Json => "application/json",
            Self::Journal => "text/plain; charset=utf-8",
        }
    }
}

/// What every format is written from.
struct Books {
    catalog: Catalog,
    rates: RateTable,
    /// Oldest first.
    transactions: Vec<Transaction>,
}

impl Books {
    fn currencies(&self) -> BTreeSet<Currency> {
        let mut used = BTreeSet::from([self.catalog.home()]);
        used.extend(self.catalog.accounts.iter().map(|account| account.currency));
        used.extend(self.catalog.budgets.iter().map(|budget| budget.currency));
        used.extend(self.transactions.iter().map(|row| row.currency));
        used.extend(self.rates.rates().flat_map(|rate| [rate.base, rate.quote]));
        used
    }
}

impl Reports {
    /// The ledger at one revision.
    pub async fn export(&self, user: &User, format: Format) -> Result<Vec<u8>> {
        let mut reader = self.ledger.read(user.id).await?;
        let catalog = reader.catalog().await?;
        let rates = reader.all().await?;
        let mut transactions: Vec<Transaction> = reader.all().await?;
        let records = match format {
            Format::Json => json::Records::load(&mut reader).await?,
            _ => json::Records::default(),
        };
        drop(reader);
        let today = user.today(self.ledger.store().clock());
        let write = move || {
            transactions.sort_by_key(|row| row.date);
            let books = Books {
                catalog,
                rates: RateTable::new(rates),
                transactions,
            };
            match format {
                Format::Csv => table::write(&books),
                Format::Json => json::write(&books, &records),
                Format::Journal => journal::write(&books, today).into_bytes(),
            }
        };
        Ok(spawn_blocking(write).await?)
    }
}

/// A transaction that is not split is its own one part, with no note of its own.
fn parts_of(row: &Transaction) -> Vec<Part> {
    let Transaction {
        id,
        flow,
        kind,
        category_id,
        ..
    } = *row;
    match row.parts.is_empty() {
        true => vec![Part {
            id,
            flow,
            kind,
            category_id,
            note: String::new(),
        }],
        false => row.parts.clone(),
    }
}
