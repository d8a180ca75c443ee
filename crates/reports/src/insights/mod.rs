//! What is worked out from a ledger: budgets, recurring payments, a forecast, findings and reports.
//!
//! The methods that this adds to [`Snapshot`](crate::Snapshot) block, as its `query` does. The
//! same values fill the query tables, so pages and chat agree.

mod balances;
mod budgets;
mod charges;
mod findings;
mod forecast;
mod recurring;
mod report;
pub(crate) mod tables;
mod total;
mod totals;

use std::cell::RefCell;
use std::sync::Arc;

use jiff::civil::Date;

pub use budgets::{BudgetLine, BudgetMonth, History, Pace, Unbudgeted};
pub use findings::{Finding, FindingKind};
pub use forecast::{EVERYDAY_DAYS, FORECAST_DAYS, Forecast};
pub use ledger::{Month, Period};
pub use recurring::{Bill, Cadence, Recurring, Series};
pub use report::{CashFlow, Compared, MonthReport};
pub use total::Total;

/// What takes a pass over the transactions, kept until they or the accounts change.
#[derive(Default)]
pub(crate) struct Kept {
    totals: Memo<totals::Totals>,
    balances: Memo<balances::Balances>,
    series: Memo<Vec<Series>>,
    double_charges: Memo<Vec<Finding>>,
}

/// A value, and the day for which it was worked out.
struct Memo<T>(RefCell<Option<(Date, Arc<T>)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Memo<T> {
    fn get(
        &self,
        today: Date,
        work_out: impl FnOnce() -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Arc<T>> {
        if let Some((_, value)) = self.0.borrow().as_ref().filter(|(day, _)| *day == today) {
            return Ok(value.clone());
        }
        let value = Arc::new(work_out()?);
        self.0.replace(Some((today, value.clone())));
        Ok(value)
    }
}
