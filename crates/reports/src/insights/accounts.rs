//! Each account's balance, what it is made of, and whether it is proven.

use ledger::text::fold;
use ledger::{Account, AccountId, BalanceStep, KnownBalance, Money, Month, Period};

use super::balances::Balances;
use super::total::Total;
use crate::source::Source;

/// At the end of a month.
#[derive(Clone, Debug)]
pub struct NetWorth {
    /// The sum of the accounts' `at_home`.
    pub total: Total,
    /// In order of their names.
    pub accounts: Vec<AccountStanding>,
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
}

impl AccountStanding {
    /// Whether there are balances of two days, and the transactions lead from each to the next.
    pub fn reconciles(&self) -> bool {
        let has_two_days = self.known.windows(2).any(|two| two[0].date != two[1].date);
        has_two_days && self.gaps.is_empty() && !self.account.kind.has_market_value()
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
            .collect();
        accounts.sort_by_cached_key(|standing| fold(&standing.account.name));
        Ok(NetWorth {
            total: self.net_worth(&balances, month),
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
            dated.push((step.days.to, BalanceLine::Step(*step)));
        }
        dated.sort_by_key(|(date, _)| *date);
        Ok(Some(BalanceBreakdown {
            standing: self.standing(&balances, account, month),
            opening: history.opening,
            lines: dated.into_iter().map(|(_, line)| line).collect(),
        }))
    }

    fn standing(&self, balances: &Balances, account: &Account, month: Month) -> AccountStanding {
        let balance = balances.on(account, self.closing_day(month));
        let rate_day = month.last().min(self.today);
        let mut known: Vec<_> = self.catalog.balances_of(account.id).cloned().collect();
        known.sort_by_key(|balance| std::cmp::Reverse(balance.date));
        AccountStanding {
            account: account.clone(),
            at_home: balance.converted(self.catalog.home(), self.rates, rate_day),
            balance,
            is_known: self.is_balance_known(account),
            known,
            gaps: balances.gaps(account).to_vec(),
            covered: self.coverage.periods(account.id),
        }
    }
}
