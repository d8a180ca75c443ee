//! The days on which the payments of a series are due.

use jiff::ToSpan;
use jiff::civil::Date;
use ledger::{add_days, days_between};

use super::cadence::Cadence;
use super::series::Payment;

const MONTHS_AHEAD: i32 = 12;
/// How many of the latest charges settle the day on which the next is due.
const ANCHOR_CHARGES: usize = 5;

/// The last day of the forecast.
pub(in crate::insights) fn last_day_ahead(today: Date) -> Date {
    today.saturating_add(MONTHS_AHEAD.months())
}

/// The days that `nth` gives from 0 on, up to the first beyond the forecast. `nth(0)` is about
/// `start`. Days from long before today are passed over.
pub(super) fn due_dates(
    cadence: Cadence,
    start: Date,
    today: Date,
    nth: impl Fn(i64) -> Date,
) -> Vec<Date> {
    let long_ago = today.saturating_sub(MONTHS_AHEAD.months());
    let first = (days_between(start, long_ago) as f64 / cadence.days()).max(0.0) as i64;
    let last_day = last_day_ahead(today);
    let mut dates = Vec::new();
    for date in (first..).map(nth) {
        dates.push(date);
        if date > last_day {
            break;
        }
    }
    dates
}

/// Where a series' past payments point.
pub(super) struct Anchors<'a> {
    cadence: Cadence,
    /// The charges since the price and the billing day last changed together. Never empty.
    charges: &'a [Payment],
}

impl<'a> Anchors<'a> {
    pub fn new(cadence: Cadence, charges: &'a [Payment]) -> Self {
        let is_switch = |[before, after]: &[Payment; 2]| {
            before.flow != after.flow && !cadence.are_in_step(before.date, after.date)
        };
        let switch = charges.array_windows().rposition(is_switch);
        Self {
            cadence,
            charges: &charges[switch.map_or(0, |before| before + 1)..],
        }
    }

    /// The median of where the latest charges point, so that one moved by a weekend moves nothing.
    pub fn date_after(&self, periods: i64) -> Date {
        let last = self.charges[self.charges.len() - 1].date;
        let anchors = self.charges.iter().rev().take(ANCHOR_CHARGES);
        let mut dates: Vec<Date> = anchors
            .filter_map(|anchor| {
                let behind = self.cadence.periods_between(anchor.date, last);
                self.cadence.after(anchor.date, behind + periods)
            })
            .collect();
        dates.sort_unstable();
        match dates.get(dates.len() / 2) {
            Some(median) => *median,
            None => add_days(last, (self.cadence.days() * periods as f64).round() as i64),
        }
    }
}
