//! Whether a file's rows show that it is of the same account as an earlier import.

use std::collections::{BTreeSet, HashSet};

use ledger::{Currency, Day, ImportedLine, ImportedPart, NEAR_DAYS};
use statements::AccountStatement;

use crate::convert::currency_of;
use crate::days::{DaySpan, day_of};

/// An earlier import needs this many rows on the file's days to rule its account out.
const ROWS_TO_RULE_OUT: usize = 3;

pub(super) enum Overlap {
    /// The file repeats the earlier rows of its days.
    SameRows,
    /// It has half of them or more, which may be chance.
    SomeRows,
    /// The file lacks them.
    OtherRows,
    TooLittleToTell,
}

/// A file's amounts and days.
pub(super) struct Payments {
    flows_and_days: BTreeSet<(i64, Day)>,
    days: DaySpan,
}

impl Payments {
    pub fn of(part: &AccountStatement) -> Self {
        let exponent = currency_of(part).map_or(0, Currency::exponent);
        let flows_and_days: BTreeSet<_> = part
            .rows
            .iter()
            .filter_map(|row| Some((row.amount.to_minor(exponent)?, day_of(row.date))))
            .collect();
        Self {
            days: DaySpan::of(flows_and_days.iter().map(|&(_, day)| day)),
            flows_and_days,
        }
    }

    pub fn overlap_with(&self, earlier: &ImportedPart) -> Overlap {
        let mut expected = 0;
        let mut repeated = 0;
        let mut repeated_amounts = HashSet::new();
        for line in &earlier.lines {
            if self.days.contains(line.day) {
                expected += 1;
                if self.has_one_like(line) {
                    repeated += 1;
                    repeated_amounts.insert(line.flow);
                }
            }
        }
        // Two accounts can both pay one amount, such as a fare, every day.
        let has_several_amounts = repeated_amounts.len() > 1;
        let repeats_three_quarters = repeated * 4 >= expected * 3;
        let repeats_half = repeated > 0 && repeated * 2 >= expected;
        let repeats_under_a_quarter = repeated * 4 < expected;
        if has_several_amounts && repeats_three_quarters {
            Overlap::SameRows
        } else if repeats_half {
            Overlap::SomeRows
        } else if expected >= ROWS_TO_RULE_OUT && repeats_under_a_quarter {
            Overlap::OtherRows
        } else {
            Overlap::TooLittleToTell
        }
    }

    fn has_one_like(&self, line: &ImportedLine) -> bool {
        let earliest = (line.flow, line.day - NEAR_DAYS);
        let latest = (line.flow, line.day + NEAR_DAYS);
        let mut near = self.flows_and_days.range(earliest..=latest);
        near.next().is_some()
    }
}
