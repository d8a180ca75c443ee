//! Days and spans of days, as people name them.

use std::fmt;

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::words::Cursor;

const MONTHS: [(&str, i8); 12] = [
    ("january|jan", 1),
    ("february|feb", 2),
    ("march|mar", 3),
    ("april|apr", 4),
    ("may", 5),
    ("june|jun", 6),
    ("july|jul", 7),
    ("august|aug", 8),
    ("september|sep|sept", 9),
    ("october|oct", 10),
    ("november|nov", 11),
    ("december|dec", 12),
];
const WEEKDAYS: [(&str, i8); 7] = [
    ("monday", 0),
    ("tuesday", 1),
    ("wednesday", 2),
    ("thursday", 3),
    ("friday", 4),
    ("saturday", 5),
    ("sunday", 6),
];
const UNITS: [(&str, Unit); 4] = [
    ("day|days", Unit::Day),
    ("week|weeks|week's", Unit::Week),
    ("month|months|month's", Unit::Month),
    ("year|years|year's", Unit::Year),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    fn times(self, count: u16) -> Option<Span> {
        let span = Span::new();
        match self {
            Self::Day => span.try_days(count),
            Self::Week => span.try_weeks(count),
            Self::Month => span.try_months(count),
            Self::Year => span.try_years(count),
        }
        .ok()
    }

    /// The calendar week (from Monday), month or year that has this day in it.
    fn around(self, day: Date) -> Option<Period> {
        let first = match self {
            Self::Day => day,
            Self::Week => day
                .checked_sub(day.weekday().to_monday_zero_offset().days())
                .ok()?,
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        };
        Some(Period {
            first,
            last: first.checked_add(self.times(1)?).ok()?.yesterday().ok()?,
        })
    }
}

/// Both days are included.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub first: Date,
    pub last: Date,
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [first, last] = [self.first, self.last].map(|day| day.strftime("%-d %b %Y"));
        if self.first == self.last {
            write!(f, "on {first}")
        } else {
            write!(f, "from {first} to {last}")
        }
    }
}

pub(super) fn period(words: &mut Cursor, today: Date) -> Option<Period> {
    let until_today = |first| Period { first, last: today };
    words.attempt(|words| {
        if words.take("since") {
            return Some(until_today(period(words, today)?.first)).filter(|p| p.first <= today);
        }
        if words.take("year to date|ytd") {
            return Some(until_today(today.first_of_year()));
        }
        if let Some(day) = day(words, today) {
            return Unit::Day.around(day);
        }
        let rolling = words.attempt(|words| {
            let is_rolling = words.take("the last|the past|past");
            (is_rolling || words.take("last")).then_some(())?;
            let count = words.count().or(is_rolling.then_some(1))?;
            today
                .checked_sub(words.choose(&UNITS)?.times(count)?)
                .ok()?
                .tomorrow()
                .ok()
        });
        if let Some(first) = rolling {
            return Some(until_today(first));
        }
        let back = words.choose(&[("this|the current", 0), ("last|the previous|previous", 1)]);
        if let Some(month) = words.choose(&MONTHS) {
            // The latest that has begun; "last May" is the latest that has ended.
            let year = match back {
                Some(0) => today.year(),
                Some(_) => today.year() - i16::from(month >= today.month()),
                None => {
                    year(words, today).unwrap_or(today.year() - i16::from(month > today.month()))
                }
            };
            return Unit::Month.around(Date::new(year, month, 1).ok()?);
        }
        match back {
            Some(back) => {
                let unit = words.choose(&UNITS)?;
                unit.around(today.checked_sub(unit.times(back)?).ok()?)
            }
            None => Unit::Year.around(Date::new(year(words, today)?, 1, 1).ok()?),
        }
    })
}

/// "3/4" is not read: it is a different day in different places.
pub(super) fn day(words: &mut Cursor, today: Date) -> Option<Date> {
    let ago = |days: i64| today.checked_sub(days.days()).ok();
    let named = [
        ("today|today's|this morning|tonight", 0),
        ("yesterday|yesterday's|last night", 1),
    ];
    let by_weekday = |words: &mut Cursor| {
        let is_last = words.take("last");
        let days =
            (today.weekday().to_monday_zero_offset() - words.choose(&WEEKDAYS)?).rem_euclid(7);
        ago(if days == 0 && is_last { 7 } else { days.into() })
    };
    let by_count = |words: &mut Cursor| {
        let days = words.count()?;
        words.take("days ago|day ago").then(|| ago(days.into()))?
    };
    let by_month = |words: &mut Cursor| {
        let (month, day) = match words.choose(&MONTHS) {
            Some(month) => (month, ordinal(words)?),
            None => ordinal(words).and_then(|day| Some((words.choose(&MONTHS)?, day)))?,
        };
        let is_ahead = (month, day) > (today.month(), today.day());
        let year = year(words, today).unwrap_or(today.year() - i16::from(is_ahead));
        Date::new(year, month, day).ok()
    };
    let iso = |words: &mut Cursor| {
        words
            .skip(1)
            .first()
            .filter(|w| w.key.len() == 10)?
            .key
            .parse()
            .ok()
    };
    (words.choose(&named).and_then(ago))
        .or_else(|| words.attempt(by_weekday))
        .or_else(|| words.attempt(by_count))
        .or_else(|| words.attempt(by_month))
        .or_else(|| words.attempt(iso))
}

fn ordinal(words: &mut Cursor) -> Option<i8> {
    let word = &words.skip(1).first()?.key;
    ["st", "nd", "rd", "th", ""]
        .iter()
        .find_map(|ending| word.strip_suffix(ending)?.parse().ok())
}

fn year(words: &mut Cursor, today: Date) -> Option<i16> {
    let relative = words.choose(&[("this year", today.year()), ("last year", today.year() - 1)]);
    relative.or_else(|| {
        words.attempt(|words| {
            words
                .count()
                .filter(|year| (1970..2100).contains(year))?
                .try_into()
                .ok()
        })
    })
}
