//! One user's ledger at one revision, and what can be read from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::civil::Date;
use ledger::{Catalog, CategoryId, Month, RateTable};
use store::UserId;
use tokio::sync::Semaphore;

use crate::error::Result;
use crate::insights::{BudgetMonth, Finding, Forecast, History, MonthReport, Recurring};
use crate::query::{Query, QueryResult};
use crate::sandbox::Sandbox;
use crate::source::Source;
use crate::user_queue::UserQueue;

/// So few users' queries run at once that together they leave SQLite memory for the store.
static AT_ONCE: Semaphore = Semaphore::const_new(6);

/// Cheap to clone. Drop it soon: while it lives, the next change costs a rebuild instead of a
/// patch.
///
/// The methods that return a `Result` block. Call them inside [`run`](Self::run), or on a thread
/// of your own.
#[derive(Clone)]
pub struct Snapshot {
    sandbox: Arc<Sandbox>,
    today: Date,
    user: UserId,
    queue: UserQueue,
    cancelled: Arc<AtomicBool>,
}

struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Snapshot {
    pub(crate) fn new(sandbox: Arc<Sandbox>, today: Date, user: UserId, queue: UserQueue) -> Self {
        Self {
            sandbox,
            today,
            user,
            queue,
            cancelled: Arc::default(),
        }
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

    /// Runs `work` where it may block, after the user's earlier work. Dropping the future stops its queries.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.queue.turn(self.user).await;
        let permit = AT_ONCE.acquire().await.expect("it is never closed");
        let snapshot = Self {
            cancelled: Arc::default(),
            ..self.clone()
        };
        let _cancel = CancelOnDrop(snapshot.cancelled.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let _permit = permit;
            work(&snapshot)
        });
        Ok(task.await?)
    }

    pub fn query(&self, query: &Query) -> Result<QueryResult> {
        self.sandbox.query(query, self.today, &self.cancelled)
    }

    pub fn budget_month(&self, month: Month) -> Result<BudgetMonth> {
        self.read(|source| source.budget_month(month))
    }

    /// The whole months before `month`.
    pub fn spending_history(&self, category_id: CategoryId, month: Month) -> Result<History> {
        self.read(|source| {
            let spending = &source.totals()?.spending;
            Ok(source.history(spending, Some(category_id), month))
        })
    }

    pub fn month_report(&self, month: Month) -> Result<MonthReport> {
        self.read(|source| source.month_report(month))
    }

    /// With the bills of the next `days` days.
    pub fn recurring(&self, days: i64) -> Result<Recurring> {
        self.read(|source| source.recurring(days))
    }

    /// One for each account that has a transaction.
    pub fn forecasts(&self) -> Result<Vec<Forecast>> {
        self.read(|source| source.forecasts())
    }

    /// The most pressing kind first, and the largest first within a kind.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        self.read(|source| source.findings())
    }

    pub(crate) fn transaction_count(&self) -> usize {
        self.sandbox.copy().transaction_count
    }

    /// Reads the stored tables directly, with none of a query's guards.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Source) -> rusqlite::Result<T>) -> Result<T> {
        let copy = self.sandbox.copy();
        Ok(work(&self.sandbox.source(&copy, self.today))?)
    }
}
