//! What a CSV file and a journal are written from.

use std::collections::BTreeSet;

use jiff::civil::Date;
use ledger::{
    Account, BalanceHistory, Catalog, Currency, Money, Part, Rate, RateTable, Transaction,
};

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
            .filter(|row| row.account_id == account.id)
        {
            // Part by part, so that it rounds as the query tables do.
            for part in parts_of(row) {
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

    pub fn currencies(&self) -> BTreeSet<Currency> {
        let mut used = BTreeSet::from([self.catalog.home()]);
        used.extend(self.catalog.accounts.iter().map(|account| account.currency));
        used.extend(self.catalog.budgets.iter().map(|budget| budget.currency));
        used.extend(self.transactions.iter().map(|row| row.currency));
        used.extend(self.rates.rates().flat_map(|rate| [rate.base, rate.quote]));
        used
    }
}

/// A transaction that is not split is its own one part, with no note of its own.
pub(super) fn parts_of(row: &Transaction) -> Vec<Part> {
    if row.is_split() {
        return row.parts.clone();
    }
    vec![Part {
        id: row.id,
        flow: row.flow,
        kind: row.kind,
        category_id: row.category_id,
        note: String::new(),
    }]
}
