//! One user's ledger at one revision, and what can be read from it.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use ledger::{AccountId, BudgetTarget, Catalog, Month, Period, RateTable};
use store::UserId;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::coverage::{Coverage, Gap};
use crate::error::Result;
use crate::insights::{
    BalanceBreakdown, BudgetMonth, Finding, Forecast, History, MonthReport, NetWorth, Recurring,
    Series, Unfiled,
};
use crate::period_report::{PeriodReport, ReportRequest};
use crate::query::{Query, QueryResult};
use crate::questions::WaitForQuestions;
use crate::sandbox::{Caller, Sandbox};
use crate::source::Source;
use crate::user_queue::UserQueue;

/// With each query's own limit, this bounds the memory of all of them.
static AT_ONCE: Semaphore = Semaphore::const_new(6);
const BETWEEN_DEADLINE_CHECKS: Duration = Duration::from_millis(100);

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
    caller: Arc<Caller>,
    find_questions: Arc<WaitForQuestions>,
}

struct CancelOnDrop(Arc<Caller>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.leave();
    }
}

impl Snapshot {
    pub(crate) fn new(
        sandbox: Arc<Sandbox>,
        today: Date,
        user: UserId,
        queue: UserQueue,
        find_questions: Arc<WaitForQuestions>,
    ) -> Self {
        Self {
            sandbox,
            today,
            user,
            queue,
            find_questions,
            caller: Arc::default(),
        }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.sandbox.catalog
    }

    pub fn rates(&self) -> &RateTable {
        &self.sandbox.rates
    }

    pub fn coverage(&self) -> &Coverage {
        &self.sandbox.coverage
    }

    /// Where a missing statement may leave the totals of `period` short.
    pub fn gaps(&self, period: Period) -> Vec<Gap> {
        self.coverage().gaps(self.catalog(), period, self.today)
    }

    pub fn today(&self) -> Date {
        self.today
    }

    /// Runs `work` where it may block, after the user's earlier work. Dropping the future stops its queries.
    ///
    /// It does not wait for work whose query is past its time. That work keeps its turn and its
    /// permit until it ends, so it cannot pile up.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.queue.turn(self.user).await;
        let permit = AT_ONCE.acquire().await.expect("it is never closed");
        let snapshot = Self {
            caller: Arc::default(),
            ..self.clone()
        };
        let caller = snapshot.caller.clone();
        let _cancel = CancelOnDrop(caller.clone());
        let mut task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let _permit = permit;
            work(&snapshot)
        });
        loop {
            if let Ok(finished) = timeout(BETWEEN_DEADLINE_CHECKS, &mut task).await {
                return Ok(finished?);
            }
            if let Some(error) = caller.overdue() {
                return Err(error.into());
            }
        }
    }

    pub fn query(&self, query: &Query) -> Result<QueryResult> {
        self.sandbox
            .query(query, self.today, &self.caller, &*self.find_questions)
    }

    pub fn budget_month(&self, month: Month) -> Result<BudgetMonth> {
        self.read(|source| source.budget_month(month))
    }

    /// The whole months before `month`.
    pub fn spending_history(&self, target: &BudgetTarget, month: Month) -> Result<History> {
        self.read(|source| {
            let spending = &source.totals()?.spending;
            Ok(source.history(spending, &source.categories_of(target), month))
        })
    }

    /// The payees that have rows with no category, largest first, from the one at index `skip`.
    pub fn unfiled(&self, skip: usize, limit: usize) -> Result<Unfiled> {
        self.read(|source| source.unfiled(skip, limit))
    }

    pub fn month_report(&self, month: Month) -> Result<MonthReport> {
        self.read(|source| source.month_report(month))
    }

    pub fn period_report(&self, request: &ReportRequest) -> Result<PeriodReport> {
        self.read(|source| source.period_report(request))
    }

    /// At the end of `month`.
    pub fn accounts(&self, month: Month) -> Result<NetWorth> {
        self.read(|source| source.accounts(month))
    }

    /// At the end of `month`. `None` if there is no such account.
    pub fn balance_breakdown(
        &self,
        id: AccountId,
        month: Month,
    ) -> Result<Option<BalanceBreakdown>> {
        self.read(|source| source.balance_breakdown(id, month))
    }

    /// With the bills of the next `days` days.
    pub fn recurring(&self, days: i64) -> Result<Recurring> {
        self.read(|source| source.recurring(days))
    }

    /// The recurring item that has, or has had, this [key](Series::key).
    pub fn series(&self, key: i64) -> Result<Option<Series>> {
        let all = self.read(|source| source.series())?;
        Ok(all.iter().find(|series| series.answers_to(key)).cloned())
    }

    /// One for each open account that has a transaction or a recurring item.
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
