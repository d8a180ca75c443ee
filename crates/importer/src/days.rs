//! Dates as numbers of days, which is how an import's record holds them.

use jiff::civil::Date;
use ledger::{Day, ImportedLine, Period};

pub(crate) fn day_of(date: Date) -> Day {
    ImportedLine::day_of(date)
}

pub(crate) fn date_of(day: Day) -> Date {
    ImportedLine::date_of(day)
}

/// Both ends are included.
#[derive(Clone, Copy, Default)]
pub(crate) struct DaySpan {
    pub first: Day,
    pub last: Day,
}

impl DaySpan {
    /// From the earliest of the days to the latest. With none, it is day zero.
    pub fn of(days: impl Iterator<Item = Day> + Clone) -> Self {
        Self {
            first: days.clone().min().unwrap_or_default(),
            last: days.max().unwrap_or_default(),
        }
    }

    pub fn contains(self, day: Day) -> bool {
        self.first <= day && day <= self.last
    }

    /// With `days` more at each end.
    pub fn widened(self, days: Day) -> Self {
        Self {
            first: self.first - days,
            last: self.last + days,
        }
    }

    pub fn period(self) -> Period {
        Period {
            from: date_of(self.first),
            to: date_of(self.last),
        }
    }
}
