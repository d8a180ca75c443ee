//! Queries run in a private SQLite copy of one user's ledger, never in the store.

mod cache;
mod copy;
mod dialect;
mod functions;
mod hints;
pub mod listing;
mod query;
mod search;
pub(crate) mod tables;
mod tokens;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::civil::Date;
use store::User;
use tokio::sync::Semaphore;

pub(crate) use cache::{MEMORY_BUDGET, Sandboxes};
pub use hints::{NearMatch, Overview};
pub use query::{MAX_QUERY_TIME, Query, QueryError, QueryResult, check_query};
pub use tables::{TableInfo, query_tables};

use crate::{Reports, Result};
use copy::LedgerCopy;
use ledger::{Catalog, RateTable, Revision};
use tables::Source;

/// One user's copy, at one revision for as long as it is shared.
struct Sandbox {
    revision: Revision,
    catalog: Catalog,
    rates: RateTable,
    copy: Mutex<LedgerCopy>,
    /// Queries wait here, so that one user's queue holds no threads.
    turn: Arc<Semaphore>,
}

/// A user's ledger at one revision. Cheap to clone. Drop it soon: while it lives, the next
/// change costs a rebuild instead of a patch.
#[derive(Clone)]
pub struct Snapshot {
    sandbox: Arc<Sandbox>,
    today: Date,
    cancelled: Arc<AtomicBool>,
}

impl Reports {
    pub async fn snapshot(&self, user: &User) -> Result<Snapshot> {
        let sandbox = self.sandboxes.current(&self.ledger, user.id).await?;
        Ok(Snapshot {
            sandbox,
            today: user.today(self.ledger.store().clock()),
            cancelled: Arc::default(),
        })
    }

    /// Runs off the async threads, and stops if its future is dropped. A query that is refused
    /// or fails gives [`Error::Query`](crate::Error::Query).
    pub async fn query(&self, user: &User, query: Query) -> Result<QueryResult> {
        self.snapshot(user)
            .await?
            .run(move |snapshot| snapshot.query(&query))
            .await?
    }

    pub async fn overview(&self, user: &User) -> Result<Overview> {
        self.snapshot(user).await?.run(Snapshot::overview).await?
    }

    /// Real names that are close to the string literals in `sql`.
    pub async fn near_matches(&self, user: &User, sql: &str) -> Result<Vec<NearMatch>> {
        let sql = sql.to_owned();
        self.snapshot(user)
            .await?
            .run(move |snapshot| snapshot.near_matches(&sql))
            .await?
    }
}

impl Snapshot {
    pub fn revision(&self) -> Revision {
        self.sandbox.revision
    }

    pub fn catalog(&self) -> &Catalog {
        &self.sandbox.catalog
    }

    pub fn rates(&self) -> &RateTable {
        &self.sandbox.rates
    }

    pub fn today(&self) -> Date {
        self.today
    }

    /// The same ledger, with tables that depend on the date computed as of `today`.
    pub fn as_of(self, today: Date) -> Self {
        Self { today, ..self }
    }

    /// Runs `work` where it may block. Dropping the future stops its queries.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        struct CancelOnDrop(Arc<AtomicBool>);
        impl Drop for CancelOnDrop {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        let turn = self.sandbox.turn.clone().acquire_owned().await;
        let cancel = CancelOnDrop(Arc::default());
        let snapshot = Self {
            cancelled: cancel.0.clone(),
            ..self.clone()
        };
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&snapshot)
        });
        Ok(task.await?)
    }

    /// Blocks: call it inside [`run`](Self::run) or on a thread of your own.
    pub fn query(&self, query: &Query) -> Result<QueryResult> {
        query::run(self, query)
    }

    /// Reads the stored tables directly, with none of a query's guards. Blocks.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Source) -> rusqlite::Result<T>) -> Result<T> {
        Ok(work(&self.source(&self.copy()))?)
    }

    fn source<'a>(&'a self, copy: &'a LedgerCopy) -> Source<'a> {
        let (catalog, rates, today) = (self.catalog(), self.rates(), self.today);
        Source {
            connection: &copy.connection,
            kept: &copy.kept,
            catalog,
            rates,
            today,
        }
    }

    fn copy(&self) -> MutexGuard<'_, LedgerCopy> {
        lock(&self.sandbox.copy)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
