//! Money, accounts, transactions, change sets, undo and the query sandbox.
//!
//! To write, open a [`Draft`], [`finish`](Draft::finish) it into a [`ChangeSet`], show it with
//! [`Ledger::describe`] and [`apply`] it. To read, run a [`Query`] or take a [`Snapshot`].

mod activity;
mod apply;
mod catalog;
mod change;
mod describe;
mod draft;
mod error;
pub mod export;
mod facts;
pub mod import;
pub mod insights;
mod locale;
mod money;
mod rates;
mod reuse;
mod rows;
mod sandbox;
pub mod spreadsheet;
mod table;
pub mod text;
mod undo;

use std::sync::Arc;

use store::{Migration, Store, UserId};

pub use activity::Activity;
pub use apply::{Applied, Door, Revision, apply, start_new_epoch};
pub use catalog::{Catalog, UNCATEGORIZED};
pub use change::{ChangeSet, Edit};
pub use describe::{Count, Description, Table, Total};
pub use draft::{
    AccountEdit, BudgetEdit, DEFAULT_ACCOUNT, Draft, NewPart, NewTransaction, TransactionEdit,
};
pub use error::{Error, Result};
pub use locale::{Locale, MoneyStyle};
pub use money::{Currency, MAX_MINOR, Money};
pub use rates::{RateTable, RateValue};
pub use rows::*;
pub use sandbox::listing;
pub use sandbox::{
    MAX_QUERY_TIME, NearMatch, Overview, Query, QueryError, QueryResult, Snapshot, TableInfo,
    check_query, query_tables,
};
pub use table::Row;

pub const MIGRATIONS: &[Migration] = &[Migration::sql(
    3,
    include_str!("../migrations/0003_ledger.sql"),
)];

/// Every user's ledger in one store. Clones share their query sandboxes.
#[derive(Clone)]
pub struct Ledger {
    store: Store,
    sandboxes: Arc<sandbox::Sandboxes>,
}

impl Ledger {
    pub fn new(store: Store) -> Self {
        Self::with_memory_budget(store, sandbox::MEMORY_BUDGET)
    }

    /// `bytes` bounds the sandboxes of all users together; the latest used always stays.
    pub fn with_memory_budget(store: Store, bytes: usize) -> Self {
        Self {
            store,
            sandboxes: Arc::new(sandbox::Sandboxes::new(bytes)),
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// All of a user's rows of one kind, in id order.
    pub async fn all<R: Row>(&self, user: UserId) -> Result<Vec<R>> {
        table::all(&mut *self.store.reader().acquire().await?, user).await
    }

    /// Those of the rows that exist.
    pub async fn by_ids<R: Row>(&self, user: UserId, ids: &[i64]) -> Result<Vec<R>> {
        table::by_ids(&mut *self.store.reader().acquire().await?, user, ids).await
    }

    /// The transactions from one day to another, both included, in id order.
    pub async fn transactions_between(
        &self,
        user: UserId,
        first: jiff::civil::Date,
        last: jiff::civil::Date,
    ) -> Result<Vec<Transaction>> {
        let condition = format!("date BETWEEN '{first}' AND '{last}'");
        table::select(&mut *self.store.reader().acquire().await?, user, &condition).await
    }

    pub async fn catalog(&self, user: UserId) -> Result<Catalog> {
        Catalog::load(&mut *self.store.snapshot().await?, user).await
    }
}
