//! Net worth at the end of a month, and why it differs from the month before.

use jiff::civil::Date;
use ledger::{Account, LAST_DATE, Month, Period, StepKind};

use super::balances::Balances;
use super::total::Total;
use crate::source::Source;

const TREND_MONTHS: i32 = 12;

/// In the home currency, at the rates of the month's last day.
#[derive(Clone, Debug)]
pub struct MonthWorth {
    pub month: Month,
    /// The balances above zero.
    pub assets: Total,
    /// Those below zero, as a positive amount.
    pub debts: Total,
    pub change: WorthChange,
}

/// The three add up to the change in net worth.
#[derive(Clone, Debug)]
pub struct WorthChange {
    /// What transactions brought in, less what they took out.
    pub saved: Total,
    /// New values, investments' returns, and exchange rates.
    pub value: Total,
    /// First values, gaps, and what closed accounts had left.
    pub other: Total,
}

impl MonthWorth {
    pub fn total(&self) -> Total {
        self.assets.clone() - &self.debts
    }
}

impl WorthChange {
    /// None for no months.
    pub fn over(months: &[MonthWorth]) -> Option<Self> {
        let changes = months.iter().map(|month| month.change.clone());
        changes.reduce(|sum, next| Self {
            saved: sum.saved + &next.saved,
            value: sum.value + &next.value,
            other: sum.other + &next.other,
        })
    }

    pub fn total(&self) -> Total {
        self.saved.clone() + &self.value + &self.other
    }
}

impl Source<'_> {
    pub(crate) fn net_worth(&self, balances: &Balances, month: Month) -> MonthWorth {
        let home = self.catalog.home();
        let at_home = |total: Total| total.converted(home, self.rates, self.rate_day(month));
        let days = Period {
            from: month.first(),
            to: self.closing_day(month),
        };
        let zero = || Total::zero(home);
        let mut assets = zero();
        let mut debts = zero();
        let mut before = zero();
        let mut saved = zero();
        let mut other = zero();
        for account in &self.catalog.accounts {
            let worth = self.worth_of(balances, account, month);
            if balances.on(account, days.to).money.minor < 0 {
                debts = debts - &worth;
            } else {
                assets = assets + &worth;
            }
            before = before + &self.worth_of(balances, account, month.plus(-1));
            saved =
                saved + &at_home(balances.flow(account, days) - &balances.returns(account, days));
            for step in &balances.history(account).steps {
                if days.contains(step.days.to) && step.kind != StepKind::ChangeInValue {
                    other = other + &at_home(step.amount.into());
                }
            }
        }
        let value = assets.clone() - &debts - &before - &saved - &other;
        MonthWorth {
            month,
            assets,
            debts,
            change: WorthChange {
                saved,
                value,
                other,
            },
        }
    }

    /// The year up to `last`, less any months before the ledger starts.
    pub(super) fn worth_trend(&self, balances: &Balances, last: Month) -> Vec<MonthWorth> {
        let months = trend_months(self.first_month(balances), last);
        months
            .map(|month| self.net_worth(balances, month))
            .collect()
    }

    /// That of the first transaction or typed balance. A house has values and no transactions.
    pub(crate) fn first_month(&self, balances: &Balances) -> Month {
        let stands_alone = |account: &Account| {
            account.kind.has_market_value() || balances.known(account.id).is_none()
        };
        let typed = self.catalog.balances.iter().filter(|balance| {
            balance.is_typed()
                && self
                    .catalog
                    .account(balance.account_id)
                    .is_some_and(stands_alone)
        });
        let first_row = balances.extent.map_or(self.today, |extent| extent.from);
        Month::of(typed.fold(first_row, |first, balance| first.min(balance.date)))
    }

    /// Its balance at the end of the month, in the home currency.
    pub(super) fn worth_of(&self, balances: &Balances, account: &Account, month: Month) -> Total {
        let balance = balances.on(account, self.closing_day(month));
        balance.converted(self.catalog.home(), self.rates, self.rate_day(month))
    }

    /// Like the `accounts` table, the present counts transactions that are dated ahead.
    pub(super) fn closing_day(&self, month: Month) -> Date {
        let is_past = month < Month::of(self.today);
        if is_past { month.last() } else { LAST_DATE }
    }

    pub(super) fn rate_day(&self, month: Month) -> Date {
        month.last().min(self.today)
    }
}

/// The year up to `last`, less any months before `first`.
pub(super) fn trend_months(first: Month, last: Month) -> impl Iterator<Item = Month> {
    first.clamp(last.plus(1 - TREND_MONTHS), last).through(last)
}
