//! One month against the month before, and the year that leads up to it.

use super::balances::Balances;
use super::totals::ByCategory;
use super::{Month, Period, Total};
use crate::sandbox::tables::Source;
use crate::{Result, Snapshot};
use ledger::{Account, LAST_DATE, Money};

const TREND_MONTHS: i32 = 12;

#[derive(Clone, Debug)]
pub struct Compared {
    pub now: Total,
    pub before: Total,
}

impl Compared {
    /// Of what is converted.
    pub fn difference(&self) -> Money {
        (self.now.clone() - &self.before).money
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
    /// At the end of each of those months.
    pub net_worth: Vec<(Month, Total)>,
    /// At the end of this month, each in its own currency.
    pub balances: Vec<(Account, Total)>,
}

impl Snapshot {
    pub fn month_report(&self, month: Month) -> Result<MonthReport> {
        self.read(|source| source.month_report(month))
    }
}

impl Source<'_> {
    fn month_report(&self, month: Month) -> rusqlite::Result<MonthReport> {
        let (totals, balances) = (self.totals()?, self.balances()?);
        let (spending, previous) = (&totals.spending, month.plus(-1));
        let is_partial = month == Month::of(self.today) && self.today < month.last();
        let days_so_far = if is_partial {
            self.today.day()
        } else {
            month.last().day()
        };
        let before = if is_partial {
            previous.first_days(days_so_far)
        } else {
            previous.days()
        };

        let category = |id| {
            let (now, before) = (spending.of(id, month.days()), spending.of(id, before));
            (
                self.catalog.category_name(Some(id.into())).to_owned(),
                Compared { now, before },
            )
        };
        let mut categories: Vec<_> = spending.categories().map(category).collect();
        categories.retain(|(_, spent)| !spent.now.is_zero());
        categories.sort_by_key(|(_, spent)| -spent.now.money.minor);

        let first = balances
            .extent
            .map_or(month, |extent| Month::of(extent.from));
        let months = || {
            first
                .clamp(month.plus(1 - TREND_MONTHS), month)
                .through(month)
        };
        let cash_flow = |month: Month| CashFlow {
            month,
            income: totals.income.all(month.days()),
            spending: spending.all(month.days()),
        };
        let balance = |it: &Account| (it.clone(), self.closing_balance(&balances, it, month));
        Ok(MonthReport {
            before,
            is_partial,
            extent: balances.extent,
            spending: Compared {
                now: spending.all(month.days()),
                before: spending.all(before),
            },
            spending_by_day: [
                running(spending, month, days_so_far),
                running(spending, previous, previous.last().day()),
            ],
            categories,
            cash_flow: months().map(cash_flow).collect(),
            net_worth: months()
                .map(|month| (month, self.net_worth(&balances, month)))
                .collect(),
            balances: self.catalog.accounts.iter().map(balance).collect(),
        })
    }

    /// At the end of the month, by that day's rates.
    pub(super) fn net_worth(&self, balances: &Balances, month: Month) -> Total {
        let (home, day) = (self.catalog.home(), month.last().min(self.today));
        let worth = |it| {
            self.closing_balance(balances, it, month)
                .converted(home, self.rates, day)
        };
        Total::sum(home, self.catalog.accounts.iter().map(worth))
    }

    /// Like the `accounts` table, the present counts transactions that are dated ahead.
    fn closing_balance(&self, balances: &Balances, account: &Account, month: Month) -> Total {
        balances.on(
            account,
            if month < Month::of(self.today) {
                month.last()
            } else {
                LAST_DATE
            },
        )
    }
}

fn running(spending: &ByCategory, month: Month, days: i8) -> Vec<Money> {
    (1..=days)
        .map(|day| spending.all(month.first_days(day)).money)
        .collect()
}
