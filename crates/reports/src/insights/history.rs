//! What a category usually costs.

use ledger::{CategoryId, Money, Month, add_days};

use super::total::Total;
use super::totals::ByCategory;
use crate::source::Source;

/// How many whole months make a typical one.
const HISTORY_MONTHS: i32 = 6;
/// A ledger that starts or ends this close to the edge of a month covers that month.
const EDGE_DAYS: i64 = 6;

/// A category's or a group's spending in recent whole months.
#[derive(Clone, Debug)]
pub struct History {
    /// The earliest first.
    pub months: Vec<(Month, Total)>,
    /// The median month.
    pub typical: Total,
    pub highest: Total,
}

impl History {
    /// The typical month, rounded up to two digits. None for a category that is usually unused,
    /// or that lacks a rate.
    pub fn suggested(&self) -> Option<Money> {
        let typical = self.typical.exact().filter(|typical| typical.minor > 0)?;
        let second_digit = 10_i64.pow(typical.minor.ilog10().saturating_sub(1));
        let step = second_digit.max(typical.currency.scale());
        let steps = (typical.minor - 1) / step + 1;
        Some(Money::new(steps.saturating_mul(step), typical.currency))
    }
}

impl Source<'_> {
    pub(crate) fn history(
        &self,
        spending: &ByCategory,
        categories: &[Option<CategoryId>],
        before: Month,
    ) -> History {
        let months: Vec<(Month, Total)> = self
            .whole_months(spending, before)
            .into_iter()
            .map(|month| (month, spending.of_each(categories, month.days())))
            .collect();
        let amounts: Vec<Total> = months.iter().map(|(_, spent)| spent.clone()).collect();
        let highest = amounts
            .iter()
            .max_by_key(|spent| spent.money.minor)
            .cloned();
        History {
            months,
            typical: self.median(amounts),
            highest: highest.unwrap_or(Total::zero(self.catalog.home())),
        }
    }

    /// The latest months before `before` that have ended and that the ledger covers.
    pub(crate) fn whole_months(&self, spending: &ByCategory, before: Month) -> Vec<Month> {
        let Some(extent) = spending.extent(self.today) else {
            return Vec::new();
        };
        let first_covered = Month::of(add_days(extent.from, -EDGE_DAYS - 1)).plus(1);
        let after_covered = Month::of(add_days(extent.to, EDGE_DAYS + 1));
        let end = after_covered.min(Month::of(self.today)).min(before);
        let first = first_covered.max(end.plus(-HISTORY_MONTHS));
        first.through(end.plus(-1)).collect()
    }

    /// What lacks a rate could change the order, so its average stays beside the result.
    pub(super) fn median(&self, mut totals: Vec<Total>) -> Total {
        let home = self.catalog.home();
        let count = totals.len();
        if count == 0 {
            return Total::zero(home);
        }
        totals.sort_by_key(|total| total.money.minor);
        let lower = totals[(count - 1) / 2].money.minor;
        let upper = totals[count / 2].money.minor;
        let average = Total::sum(home, totals).times(1.0 / count as f64);
        Total {
            money: Money::new(lower.midpoint(upper), home),
            unconverted: average.unconverted,
        }
    }
}
