//! Each account's balance, what it is made of, and whether it is proven.

use jiff::civil::Date;
use ledger::text::fold;
use ledger::{
    Account, AccountId, AccountKind, BalanceStep, KnownBalance, Money, Month, Period, StepKind,
    days_between,
};

use super::balances::Balances;
use super::loans::LoanPayments;
use super::total::Total;
use super::worth::MonthWorth;
use crate::source::Source;

/// Pensions and brokers report once a quarter, so an older value has missed a report.
const FRESH_DAYS: i64 = 100;

/// At the end of a month.
#[derive(Clone, Debug)]
pub struct NetWorth {
    /// Up to twelve months, of which this is the last.
    pub trend: Vec<MonthWorth>,
    /// In order of their names.
    pub accounts: Vec<AccountStanding>,
}

impl NetWorth {
    pub fn latest(&self) -> &MonthWorth {
        &self.trend[self.trend.len() - 1]
    }
}

#[derive(Clone, Debug)]
pub struct AccountStanding {
    pub account: Account,
    /// In the account's currency.
    pub balance: Total,
    pub at_home: Total,
    /// If not, `balance` is only the sum of its transactions.
    pub is_known: bool,
    /// Its dated balances, the latest first.
    pub known: Vec<KnownBalance>,
    pub gaps: Vec<BalanceStep>,
    /// The days that its statements cover, in order.
    pub covered: Vec<Period>,
    /// Closed by then, with nothing in it.
    pub is_closed: bool,
    /// An investment, an asset, or a loan that has no transactions: the user keeps it up to date.
    pub is_kept_by_hand: bool,
    /// Of such an account, if it had been given a balance by then.
    pub valued: Option<Valued>,
    pub loan: Option<LoanPayments>,
}

#[derive(Clone, Copy, Debug)]
pub struct Valued {
    pub on: Date,
    pub days_ago: i64,
}

impl Valued {
    pub fn is_stale(&self) -> bool {
        self.days_ago > FRESH_DAYS
    }
}

impl AccountStanding {
    /// An overdrawn account is a debt, and so is a card or a loan at zero.
    pub fn is_debt(&self) -> bool {
        match self.balance.money.minor {
            0 => self.account.kind.is_owed(),
            minor => minor < 0,
        }
    }

    /// Whether there are balances of two days, and the transactions lead from each to the next.
    pub fn reconciles(&self) -> bool {
        let has_two_days = self.known.windows(2).any(|two| two[0].date != two[1].date);
        has_two_days && self.gaps.is_empty() && !self.is_kept_by_hand
    }
}

/// Lines that add up to a balance.
#[derive(Clone, Debug)]
pub struct BalanceBreakdown {
    pub standing: AccountStanding,
    pub opening: Money,
    /// Oldest first.
    pub lines: Vec<BalanceLine>,
}

#[derive(Clone, Debug)]
pub enum BalanceLine {
    Transactions(Month, Total),
    Step(BalanceStep),
}

impl Source<'_> {
    pub(crate) fn accounts(&self, month: Month) -> rusqlite::Result<NetWorth> {
        let balances = self.balances()?;
        let all = self.catalog.accounts.iter();
        let mut accounts: Vec<_> = all
            .map(|account| self.standing(&balances, account, month))
            .collect::<rusqlite::Result<_>>()?;
        accounts.sort_by_cached_key(|standing| fold(&standing.account.name));
        Ok(NetWorth {
            trend: self.worth_trend(&balances, month),
            accounts,
        })
    }

    pub(crate) fn balance_breakdown(
        &self,
        id: AccountId,
        month: Month,
    ) -> rusqlite::Result<Option<BalanceBreakdown>> {
        let Some(account) = self.catalog.account(id) else {
            return Ok(None);
        };
        let balances = self.balances()?;
        let history = balances.history(account);
        let last_day = self.closing_day(month);
        let mut dated = Vec::new();
        for month in balances.months_with_rows(id, last_day) {
            let flow = balances.flow(account, month.days());
            dated.push((month.last(), BalanceLine::Transactions(month, flow)));
        }
        for step in history.steps.iter().filter(|step| step.days.to <= last_day) {
            // A closing follows the transactions of its month.
            let date = match step.kind {
                StepKind::Closing => Month::of(step.days.to).last(),
                _ => step.days.to,
            };
            dated.push((date, BalanceLine::Step(*step)));
        }
        dated.sort_by_key(|(date, _)| *date);
        Ok(Some(BalanceBreakdown {
            standing: self.standing(&balances, account, month)?,
            opening: history.opening,
            lines: dated.into_iter().map(|(_, line)| line).collect(),
        }))
    }

    fn standing(
        &self,
        balances: &Balances,
        account: &Account,
        month: Month,
    ) -> rusqlite::Result<AccountStanding> {
        let last_day = self.closing_day(month);
        let balance = balances.on(account, last_day);
        let mut known: Vec<_> = self.catalog.balances_of(account.id).cloned().collect();
        known.sort_by_key(|balance| std::cmp::Reverse(balance.date));
        let valued = self.last_known_by(account, last_day).map(|on| Valued {
            on,
            days_ago: days_between(on, self.rate_day(month)),
        });
        let is_closed = account.closed_on.is_some_and(|day| day <= last_day) && balance.is_zero();
        let has_market_value = account.kind.has_market_value();
        let is_bare_loan =
            account.kind == AccountKind::Loan && balances.known(account.id).is_none();
        let is_kept_by_hand = has_market_value || is_bare_loan;
        let is_known = if has_market_value {
            valued.is_some() || account.opening_balance != 0
        } else {
            self.is_balance_known(account)
        };
        Ok(AccountStanding {
            account: account.clone(),
            at_home: self.worth_of(balances, account, month),
            balance,
            is_known: is_known || is_closed,
            known,
            gaps: balances.gaps(account),
            covered: self.coverage.periods(account.id, self.catalog),
            is_closed,
            is_kept_by_hand,
            valued: valued.filter(|_| is_kept_by_hand),
            loan: self.loan_payments(balances, account, last_day)?,
        })
    }
}
