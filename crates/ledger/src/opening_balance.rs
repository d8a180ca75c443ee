//! Keeping an account's opening balance right as statements come and go, in any order.
//!
//! Of the statements that give a balance, the earliest is the anchor: the opening balance is
//! whatever makes the account agree with it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::ids::AccountId;
use crate::money::Currency;
use crate::rows::{Account, Day, ImportedLine, ImportedPart, Transaction};

/// An account's net flow, in its own currency, on each day that has any rows.
#[derive(Clone)]
pub struct DailyFlows {
    account: AccountId,
    currency: Currency,
    by_day: BTreeMap<Day, i64>,
}

impl DailyFlows {
    pub(crate) fn new(account: &Account, by_day: BTreeMap<Day, i64>) -> Self {
        Self {
            account: account.id,
            currency: account.currency,
            by_day,
        }
    }

    /// Follows one row's change. Rows of other accounts make no difference.
    pub fn follow(&mut self, before: Option<&Transaction>, after: Option<&Transaction>) {
        if let Some(row) = before {
            self.add(row, -row.flow);
        }
        if let Some(row) = after {
            self.add(row, row.flow);
        }
    }

    fn add(&mut self, row: &Transaction, flow: i64) {
        if row.account_id == self.account && row.currency == self.currency {
            *self
                .by_day
                .entry(ImportedLine::day_of(row.date))
                .or_default() += flow;
        }
    }

    pub fn first_day(&self) -> Option<Day> {
        self.by_day.keys().next().copied()
    }

    /// The sum of all days before this one.
    pub fn before(&self, day: Day) -> i64 {
        self.by_day.range(..day).map(|(_, flow)| flow).sum()
    }

    /// The sum of this day and all after it.
    pub fn since(&self, day: Day) -> i64 {
        self.by_day.range(day..).map(|(_, flow)| flow).sum()
    }

    /// The opening balance that the account's statements imply, if any gives a balance.
    pub fn implied_opening<'a>(
        &self,
        statements: impl Iterator<Item = &'a ImportedPart>,
    ) -> Option<i64> {
        let anchor = statements.filter_map(Anchor::of).min()?;
        Some(anchor.balance - self.before(anchor.first_day))
    }
}

/// Where a statement starts. The earliest is the least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Anchor {
    first_day: Day,
    /// A download that starts in the middle of a day has fewer of its rows.
    rows_on_first_day: Reverse<usize>,
    balance: i64,
}

impl Anchor {
    fn of(statement: &ImportedPart) -> Option<Self> {
        let balance = statement.opening?;
        let first_day = *statement.days()?.start();
        let rows = statement
            .lines
            .iter()
            .filter(|line| line.day == first_day)
            .count();
        Some(Self {
            first_day,
            rows_on_first_day: Reverse(rows),
            balance,
        })
    }
}
