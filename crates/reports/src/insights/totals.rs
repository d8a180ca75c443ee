//! Spending and income by category, for any period.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::civil::Date;

use super::total::Tally;
use super::{Period, Total};
use crate::sandbox::tables::{Source, parsed};
use ledger::{Currency, Money, TransactionType};

/// Reads one covering index in its own order.
const CONVERTED: &str = "SELECT category, date, total(amount_minor) FROM entries \
    INDEXED BY by_category WHERE type = ? GROUP BY category, date ORDER BY category, date";
const UNCONVERTED: &str = "SELECT category_id, date, original_flow_minor, original_currency \
    FROM entries INDEXED BY unconverted WHERE amount IS NULL AND type = ? ORDER BY date";

pub(super) struct Totals {
    pub spending: ByCategory,
    pub income: ByCategory,
}

pub(super) struct ByCategory {
    home: Currency,
    /// By category id, which is 0 for none.
    tallies: BTreeMap<i64, Tally>,
}

impl Source<'_> {
    pub(super) fn totals(&self) -> rusqlite::Result<Arc<Totals>> {
        self.kept.totals.get(self.today, || {
            Ok(Totals {
                spending: ByCategory::read(self, TransactionType::Expense)?,
                income: ByCategory::read(self, TransactionType::Income)?,
            })
        })
    }
}

impl ByCategory {
    fn read(source: &Source, kind: TransactionType) -> rusqlite::Result<Self> {
        let home = source.catalog.home();
        let ids: HashMap<&str, i64> = source
            .catalog
            .categories
            .iter()
            .map(|it| (it.name.as_str(), it.id.0))
            .collect();
        let mut tallies = BTreeMap::<i64, Tally>::new();
        let mut statement = source.connection.prepare(CONVERTED)?;
        let mut rows = statement.query([kind.as_str()])?;
        while let Some(row) = rows.next()? {
            let id = ids.get(row.get_ref(0)?.as_str()?).copied().unwrap_or(0);
            let amount = Money::new(row.get::<_, f64>(2)? as i64, home);
            tallies.entry(id).or_default().push(parsed(row, 1)?, amount);
        }
        let mut statement = source.connection.prepare(UNCONVERTED)?;
        let mut rows = statement.query([kind.as_str()])?;
        while let Some(row) = rows.next()? {
            let amount = Money::new(row.get::<_, f64>(2)? as i64 * kind.sign(), parsed(row, 3)?);
            tallies
                .entry(row.get(0)?)
                .or_default()
                .push(parsed(row, 1)?, amount);
        }
        Ok(Self { home, tallies })
    }

    pub fn categories(&self) -> impl Iterator<Item = i64> {
        self.tallies.keys().copied()
    }

    pub fn of(&self, category: i64, period: Period) -> Total {
        let tally = self.tallies.get(&category);
        tally.map_or(Total::zero(self.home), |tally| {
            tally.within(period, self.home)
        })
    }

    pub fn all(&self, period: Period) -> Total {
        Total::sum(
            self.home,
            self.tallies
                .values()
                .map(|tally| tally.within(period, self.home)),
        )
    }

    pub fn busy_days(&self, category: i64, period: Period) -> usize {
        self.tallies
            .get(&category)
            .map_or(0, |tally| tally.busy_days(period))
    }

    /// The first day with something, and the last up to `today`.
    pub fn extent(&self, today: Date) -> Option<Period> {
        let from = self.tallies.values().filter_map(Tally::first_day).min()?;
        let to = self
            .tallies
            .values()
            .filter_map(|tally| tally.last_day_by(today))
            .max()?;
        Some(Period { from, to })
    }
}
