//! Months and stretches of days.

use std::fmt;
use std::str::FromStr;

use jiff::ToSpan;
use jiff::civil::{Date, date};

use crate::error::{Error, Result};
use crate::invalid;
use crate::text::clip;

/// The first and last days that a row may have.
pub const FIRST_DATE: Date = date(1900, 1, 1);
pub const LAST_DATE: Date = date(2199, 12, 31);

/// A calendar month. Reads and displays as `2026-03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Month(Date);

impl Month {
    pub fn of(date: Date) -> Self {
        Self(date.first_of_month())
    }

    pub fn first(self) -> Date {
        self.0
    }

    pub fn last(self) -> Date {
        self.0.last_of_month()
    }

    pub fn plus(self, months: i32) -> Self {
        Self(self.0.saturating_add(months.months()))
    }

    /// This month and each after it, up to and including `last`.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        (0..)
            .map(move |months| self.plus(months))
            .take_while(move |month| *month <= last)
    }

    pub fn days(self) -> Period {
        Period {
            from: self.first(),
            to: self.last(),
        }
    }

    /// Its days up to and including `last`. For a later month, a period with no days.
    pub fn days_until(self, last: Date) -> Period {
        self.days().up_to(last)
    }

    /// Its first `count` days, or all of them if it is shorter.
    pub fn first_days(self, count: i8) -> Period {
        Period {
            from: self.0,
            to: add_days(self.0, i64::from(count) - 1).min(self.last()),
        }
    }

    /// `March 2026`.
    pub fn name(self) -> String {
        self.0.strftime("%B %Y").to_string()
    }
}

impl FromStr for Month {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let date = format!("{text}-01")
            .parse()
            .or_else(|_| text.parse::<Date>())
            .ok();
        date.filter(|date| (FIRST_DATE..=LAST_DATE).contains(date))
            .map(Self::of)
            .ok_or_else(|| {
                invalid!(
                    "{:?} is not a month. Write it like 2026-03.",
                    clip(text, 40)
                )
            })
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04}-{:02}", self.0.year(), self.0.month())
    }
}

/// Both days are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn until(to: Date) -> Self {
        Self {
            from: FIRST_DATE,
            to,
        }
    }

    /// Without its days after `last`.
    pub fn up_to(self, last: Date) -> Self {
        Self {
            to: self.to.min(last),
            ..self
        }
    }

    pub fn is_whole_months(self) -> bool {
        self.from == self.from.first_of_month() && self.to == self.to.last_of_month()
    }

    pub fn contains(self, date: Date) -> bool {
        (self.from..=self.to).contains(&date)
    }
}

pub fn add_days(date: Date, days: i64) -> Date {
    date.saturating_add(jiff::SignedDuration::from_hours(24 * days))
}

pub fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}

pub(crate) fn check_date(date: Date) -> Result<()> {
    if !(FIRST_DATE..=LAST_DATE).contains(&date) {
        return Err(invalid!(
            "{date} is not between {FIRST_DATE} and {LAST_DATE}. Check the year."
        ));
    }
    Ok(())
}
