//! Spending and income by category, for any period.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::civil::Date;
use ledger::{CategoryId, Currency, Money, Period, TransactionType};

use super::tally::{self, Tally};
use super::total::Total;
use crate::source::{Source, category_at, minor_at, parsed_at, text_at};

/// Reads one covering index in its own order.
const CONVERTED: &str = "SELECT category, date, total(amount_minor) FROM entries \
    INDEXED BY by_category WHERE type = ? GROUP BY category, date ORDER BY category, date";
const UNCONVERTED: &str = "SELECT category_id, date, original_flow_minor, original_currency \
    FROM entries INDEXED BY unconverted WHERE amount IS NULL AND type = ? ORDER BY date";

pub(crate) struct Totals {
    pub spending: ByCategory,
    pub income: ByCategory,
}

pub(crate) struct ByCategory {
    home: Currency,
    tallies: BTreeMap<Option<CategoryId>, Tally>,
}

impl Source<'_> {
    pub(crate) fn totals(&self) -> rusqlite::Result<Arc<Totals>> {
        self.memoized(|| {
            Ok(Totals {
                spending: ByCategory::read(self, TransactionType::Expense)?,
                income: ByCategory::read(self, TransactionType::Income)?,
            })
        })
    }
}

impl ByCategory {
    fn read(source: &Source, kind: TransactionType) -> rusqlite::Result<Self> {
        let mut totals = Self {
            home: source.catalog.home(),
            tallies: BTreeMap::new(),
        };
        totals.add_converted(source, kind)?;
        totals.add_unconverted(source, kind)?;
        Ok(totals)
    }

    fn add_converted(&mut self, source: &Source, kind: TransactionType) -> rusqlite::Result<()> {
        let ids_by_name: HashMap<&str, CategoryId> = source
            .catalog
            .categories
            .iter()
            .map(|category| (category.name.as_str(), category.id))
            .collect();
        let mut statement = source.connection.prepare(CONVERTED)?;
        let mut rows = statement.query([kind.as_str()])?;
        while let Some(row) = rows.next()? {
            let name = text_at(row, 0)?;
            let date = parsed_at(row, 1)?;
            let amount = Money::new(minor_at(row, 2)?, self.home);
            let category_id = ids_by_name.get(name).copied();
            self.tallies
                .entry(category_id)
                .or_default()
                .push(date, amount);
        }
        Ok(())
    }

    fn add_unconverted(&mut self, source: &Source, kind: TransactionType) -> rusqlite::Result<()> {
        let mut statement = source.connection.prepare(UNCONVERTED)?;
        let mut rows = statement.query([kind.as_str()])?;
        while let Some(row) = rows.next()? {
            let category_id = category_at(row, 0)?;
            let date = parsed_at(row, 1)?;
            let amount = Money::new(minor_at(row, 2)? * kind.sign(), parsed_at(row, 3)?);
            self.tallies
                .entry(category_id)
                .or_default()
                .push(date, amount);
        }
        Ok(())
    }

    pub fn categories(&self) -> impl Iterator<Item = Option<CategoryId>> {
        self.tallies.keys().copied()
    }

    pub fn of(&self, category: Option<CategoryId>, period: Period) -> Total {
        match self.tallies.get(&category) {
            Some(tally) => tally.within(period, self.home),
            None => Total::zero(self.home),
        }
    }

    pub fn of_each(&self, categories: &[Option<CategoryId>], period: Period) -> Total {
        let each = categories.iter().map(|category| self.of(*category, period));
        Total::sum(self.home, each)
    }

    pub fn all(&self, period: Period) -> Total {
        let each = self.categories().map(|category| self.of(category, period));
        Total::sum(self.home, each)
    }

    pub fn busy_days(&self, category: Option<CategoryId>, period: Period) -> usize {
        self.tallies
            .get(&category)
            .map_or(0, |tally| tally.busy_days(period))
    }

    /// The first day with something, and the last up to `today`.
    pub fn extent(&self, today: Date) -> Option<Period> {
        tally::extent(self.tallies.values(), today)
    }
}
