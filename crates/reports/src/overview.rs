//! What a ledger holds, for someone about to write a query.

use jiff::civil::Date;
use ledger::{Account, Category, Currency, Tags};
use rusqlite::Connection;
use store::User;

use crate::error::Result;
use crate::members::row_members;
use crate::reports::Reports;
use crate::snapshot::Snapshot;
use crate::source::parsed_at;
use crate::tags::tags_in_use;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overview {
    pub home: Currency,
    pub accounts: Vec<Account>,
    pub categories: Vec<Category>,
    /// The names that rows have as their member.
    pub members: Vec<String>,
    pub tags: Tags,
    /// The first and last days that have a transaction.
    pub dates: Option<(Date, Date)>,
    pub transaction_count: usize,
    /// Currencies of rows that have no rate.
    pub unconverted: Vec<Currency>,
}

impl Reports {
    pub async fn overview(&self, user: &User) -> Result<Overview> {
        self.snapshot(user).await?.run(Snapshot::overview).await?
    }
}

impl Snapshot {
    pub fn overview(&self) -> Result<Overview> {
        let transaction_count = self.transaction_count();
        self.read(|source| {
            let dates = if transaction_count == 0 {
                None
            } else {
                Some(first_and_last_days(source.connection)?)
            };
            Ok(Overview {
                home: source.catalog.home(),
                accounts: source.catalog.accounts.clone(),
                categories: source.catalog.categories.clone(),
                members: row_members(source)?,
                tags: tags_in_use(source)?,
                dates,
                transaction_count,
                unconverted: unconverted_currencies(source.connection)?,
            })
        })
    }
}

fn first_and_last_days(connection: &Connection) -> rusqlite::Result<(Date, Date)> {
    let sql = "SELECT (SELECT min(date) FROM entries), (SELECT max(date) FROM entries)";
    connection.query_row(sql, [], |row| Ok((parsed_at(row, 0)?, parsed_at(row, 1)?)))
}

fn unconverted_currencies(connection: &Connection) -> rusqlite::Result<Vec<Currency>> {
    let sql = "SELECT DISTINCT original_currency FROM entries WHERE amount IS NULL";
    let mut statement = connection.prepare(sql)?;
    statement.query_map([], |row| parsed_at(row, 0))?.collect()
}
