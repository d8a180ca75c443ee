//! Cutting a period into days, months or years.

use jiff::civil::Date;
use ledger::{Month, Period, add_days, days_between};

const MAX_DAYS: i64 = 31;
const MAX_MONTHS: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Day,
    Month,
    Year,
}

impl Step {
    /// The smallest that cuts `period` into few enough pieces to read.
    pub(super) fn suiting(period: Period) -> Self {
        let months = Month::of(period.from).through(Month::of(period.to));
        if days_between(period.from, period.to) < MAX_DAYS {
            Self::Day
        } else if months.count() <= MAX_MONTHS {
            Self::Month
        } else {
            Self::Year
        }
    }

    /// In order. The first and the last may be short.
    pub(super) fn cut(self, period: Period) -> Vec<Period> {
        let mut pieces = Vec::new();
        let mut from = period.from;
        while from <= period.to {
            let to = self.last_day(from).min(period.to);
            pieces.push(Period { from, to });
            from = add_days(to, 1);
        }
        pieces
    }

    /// `2026-03-31`, `2026-03` or `2026`, which a chart reads as a time.
    pub fn label(self, day: Date) -> String {
        match self {
            Self::Day => day.to_string(),
            Self::Month => Month::of(day).to_string(),
            Self::Year => day.year().to_string(),
        }
    }

    fn last_day(self, day: Date) -> Date {
        match self {
            Self::Day => day,
            Self::Month => day.last_of_month(),
            Self::Year => day.last_of_year(),
        }
    }
}
