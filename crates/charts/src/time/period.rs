//! A day, week, month, quarter or year, read from a label.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::{Date, ISOWeekDate, Weekday};

/// Day zero. A Monday, so that weekly ticks fall on Mondays.
const EPOCH: Date = Date::constant(2001, 1, 1);
/// Four-digit numbers outside this range are more likely codes than years.
const YEARS: RangeInclusive<i16> = 1900..=2200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Debug, Clone, Copy)]
pub struct Period {
    pub unit: Unit,
    pub year: i64,
    /// The period's number within its year, as written.
    pub number: i64,
    /// Days since [`EPOCH`] for days, weeks since it for weeks, and otherwise months since year 0.
    pub position: i64,
}

impl Period {
    /// Reads `2026`, `2026-Q1`, `2026-W05`, `2026-02` or `2026-02-01`.
    pub fn parse(label: &str) -> Option<Period> {
        let label = label.to_ascii_uppercase();
        let (year, rest) = label.split_at_checked(4)?;
        let year = year.parse().ok().filter(|year| YEARS.contains(year))?;
        if rest.is_empty() {
            return Some(Period::in_months(Unit::Year, year, 0, 0));
        }
        let rest = rest.strip_prefix(['-', ' ', '/'])?;
        if let Some(quarter) = rest.strip_prefix('Q') {
            let quarter = number_in(quarter, 1..=4)?;
            Some(Period::in_months(
                Unit::Quarter,
                year,
                quarter,
                (quarter - 1) * 3,
            ))
        } else if let Some(week) = rest.strip_prefix('W') {
            Period::week(year, number_in(week, 0..=53)?)
        } else if let Some(month) = number_in(rest, 1..=12) {
            Some(Period::month(year, month))
        } else {
            let date: Date = label.replace('/', "-").parse().ok()?;
            Some(Period {
                unit: Unit::Day,
                year: year.into(),
                number: date.day_of_year().into(),
                position: day_of(date),
            })
        }
    }

    pub fn month(year: i16, month: i64) -> Period {
        Period::in_months(Unit::Month, year, month, month - 1)
    }

    fn in_months(unit: Unit, year: i16, number: i64, months_into_year: i64) -> Period {
        let year = i64::from(year);
        Period {
            unit,
            year,
            number,
            position: year * 12 + months_into_year,
        }
    }

    fn week(year: i16, week: i64) -> Option<Period> {
        let first_week = ISOWeekDate::new(year, 1, Weekday::Monday).ok()?;
        Some(Period {
            unit: Unit::Week,
            year: year.into(),
            number: week,
            position: day_of(first_week.date()) / 7 + week - 1,
        })
    }

    /// Orders periods of one unit.
    pub fn sort_key(&self) -> (i64, i64) {
        (self.year, self.number)
    }
}

fn number_in(digits: &str, range: RangeInclusive<i64>) -> Option<i64> {
    digits.parse().ok().filter(|number| range.contains(number))
}

pub fn day_of(date: Date) -> i64 {
    date.duration_since(EPOCH).as_hours() / 24
}

pub fn date_of(day: i64) -> Date {
    EPOCH.saturating_add(day.days())
}

pub fn month_of(date: Date) -> i64 {
    i64::from(date.year()) * 12 + i64::from(date.month()) - 1
}

/// The first day of a month that is counted as [`month_of`] counts it.
pub fn start_of_month(month: i64) -> Option<Date> {
    Date::new((month / 12) as i16, (month % 12) as i8 + 1, 1).ok()
}
