//! One month against the month before, and the year that leads up to it.

use ledger::{Money, Month, Period};

use super::total::Total;
use super::totals::ByCategory;
use super::worth::trend_months;
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Compared {
    pub now: Total,
    pub before: Total,
}

impl Compared {
    /// `None` if the two differ in something that has no rate.
    pub fn difference(&self) -> Option<Money> {
        (self.now.clone() - &self.before).exact()
    }
}

#[derive(Clone, Debug)]
pub struct CashFlow {
    pub month: Month,
    pub income: Total,
    pub spending: Total,
}

impl CashFlow {
    pub fn net(&self) -> Total {
        self.income.clone() - &self.spending
    }
}

/// In the home currency.
#[derive(Clone, Debug)]
pub struct MonthReport {
    /// The days of the month before that it is compared with: while the month is running, only as
    /// many as have passed.
    pub before: Period,
    pub is_partial: bool,
    /// The ledger's first and latest transaction, if it has any up to today.
    pub extent: Option<Period>,
    pub spending: Compared,
    /// The running total for each day so far, and for each day of the month before.
    pub spending_by_day: [Vec<Money>; 2],
    /// The largest first.
    pub categories: Vec<(String, Compared)>,
    /// Up to twelve months, of which this is the last.
    pub cash_flow: Vec<CashFlow>,
}

impl Source<'_> {
    pub(crate) fn month_report(&self, month: Month) -> rusqlite::Result<MonthReport> {
        let totals = self.totals()?;
        let balances = self.balances()?;
        let spending = &totals.spending;
        let previous = month.plus(-1);
        let is_partial = self.is_running(month);
        let (days_so_far, before) = if is_partial {
            (self.today.day(), previous.first_days(self.today.day()))
        } else {
            (month.last().day(), previous.days())
        };

        let mut cash_flow = Vec::new();
        let first_month = balances.extent.map_or(month, |it| Month::of(it.from));
        for month in trend_months(first_month, month) {
            cash_flow.push(CashFlow {
                month,
                income: totals.income.all(month.days_until(self.today)),
                spending: spending.all(month.days_until(self.today)),
            });
        }
        Ok(MonthReport {
            before,
            is_partial,
            extent: balances.extent,
            spending: Compared {
                now: spending.all(month.days_until(self.today)),
                before: spending.all(before),
            },
            spending_by_day: [
                running_total(spending, month, days_so_far),
                running_total(spending, previous, previous.last().day()),
            ],
            categories: self.compare_categories(spending, month.days_until(self.today), before),
            cash_flow,
        })
    }

    fn compare_categories(
        &self,
        spending: &ByCategory,
        now: Period,
        before: Period,
    ) -> Vec<(String, Compared)> {
        let mut categories = Vec::new();
        for id in spending.categories() {
            let spent = Compared {
                now: spending.of(id, now),
                before: spending.of(id, before),
            };
            if !spent.now.is_zero() {
                categories.push((self.catalog.category_name(id).to_owned(), spent));
            }
        }
        categories.sort_by_key(|(_, spent)| -spent.now.money.minor);
        categories
    }
}

fn running_total(spending: &ByCategory, month: Month, days: i8) -> Vec<Money> {
    (1..=days)
        .map(|day| spending.all(month.first_days(day)).money)
        .collect()
}
