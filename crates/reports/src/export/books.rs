//! What a CSV file and a journal are written from.

use std::collections::BTreeSet;

use jiff::civil::Date;
use ledger::{
    Account, AccountKind, BalanceHistory, Catalog, Currency, Money, Rate, RateTable, Transaction,
};

use crate::investing::{Effect, InvestmentRow};

pub(super) struct Books {
    pub catalog: Catalog,
    pub rates: RateTable,
    /// Oldest first.
    pub transactions: Vec<Transaction>,
}

impl Books {
    pub fn new(catalog: Catalog, rates: Vec<Rate>, mut transactions: Vec<Transaction>) -> Self {
        transactions.sort_by_key(|row| row.date);
        Self {
            catalog,
            rates: RateTable::new(rates),
            transactions,
        }
    }

    pub fn history(&self, account: &Account) -> BalanceHistory {
        let mut sum = 0_i64;
        let mut running: Vec<(Date, i64)> = Vec::new();
        for row in self
            .transactions
            .iter()
            .filter(|row| row.account_id == account.id && self.effect(row) != Effect::Trade)
        {
            // Part by part, so that it rounds as the query tables do.
            for part in row.entries() {
                let flow = Money::new(part.flow, row.currency);
                let booked = self.rates.convert(flow, account.currency, row.date);
                sum = sum.saturating_add(booked.map_or(0, |money| money.minor));
            }
            running.push((row.date, sum));
        }
        BalanceHistory::of(account, &self.catalog, |date| {
            let count = running.partition_point(|(day, _)| *day <= date);
            running[..count].last().map_or(0, |(_, sum)| *sum)
        })
    }

    pub fn effect(&self, row: &Transaction) -> Effect {
        match self.catalog.account(row.account_id).map(|it| it.kind) {
            Some(AccountKind::Investment) => InvestmentRow::from(row).effect(),
            _ => Effect::Moved,
        }
    }

    pub fn currencies(&self) -> BTreeSet<Currency> {
        let mut used = BTreeSet::from([self.catalog.home()]);
        used.extend(self.catalog.accounts.iter().map(|account| account.currency));
        used.extend(self.catalog.budgets.iter().map(|budget| budget.currency));
        used.extend(self.catalog.recurring_items.iter().map(|it| it.currency));
        used.extend(self.transactions.iter().map(|row| row.currency));
        used.extend(self.rates.rates().flat_map(|rate| [rate.base, rate.quote]));
        used
    }
}
