//! What a CSV file and a journal are written from.

use std::collections::BTreeSet;

use ledger::{Catalog, Currency, Part, Rate, RateTable, Transaction};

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
