//! Stretches of days, as people name them.

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use ledger::Period;

use super::cursor::Cursor;
use super::day::{MONTHS, take_day, take_year};

const UNITS: [(&str, Unit); 4] = [
    ("day|days", Unit::Day),
    ("week|weeks", Unit::Week),
    ("month|months", Unit::Month),
    ("year|years", Unit::Year),
];

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    fn times(self, count: u16) -> Option<Span> {
        let span = match self {
            Self::Day => Span::new().try_days(count),
            Self::Week => Span::new().try_weeks(count),
            Self::Month => Span::new().try_months(count),
            Self::Year => Span::new().try_years(count),
        };
        span.ok()
    }

    fn before(self, count: u16, day: Date) -> Option<Date> {
        day.checked_sub(self.times(count)?).ok()
    }

    /// The calendar week (from Monday), month or year that has this day in it.
    fn around(self, day: Date) -> Option<Period> {
        let from = match self {
            Self::Day => day,
            Self::Week => {
                let since_monday = day.weekday().to_monday_zero_offset();
                day.checked_sub(since_monday.days()).ok()?
            }
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        };
        let start_of_next = from.checked_add(self.times(1)?).ok()?;
        let to = start_of_next.yesterday().ok()?;
        Some(Period { from, to })
    }
}

#[derive(Clone, Copy)]
enum Which {
    This,
    Last,
}

const WHICH: [(&str, Which); 2] = [
    ("this|current|the current", Which::This),
    ("last|the previous|previous", Which::Last),
];

pub fn take_period(words: &mut Cursor, today: Date) -> Option<Period> {
    let until_today = |from| Period { from, to: today };
    words.attempt(|words| {
        if words.take("since") {
            let from = take_period(words, today)?.from;
            return (from <= today).then(|| until_today(from));
        }
        if words.take("year to date|ytd") {
            return Some(until_today(today.first_of_year()));
        }
        if let Some(day) = take_day(words, today) {
            return Unit::Day.around(day);
        }
        if let Some(from) = words.attempt(|words| start_of_rolling_period(words, today)) {
            return Some(until_today(from));
        }
        calendar_period(words, today)
    })
}

/// "The past month" and "last 3 months" end today. "Last month" does not.
fn start_of_rolling_period(words: &mut Cursor, today: Date) -> Option<Date> {
    let count = if words.take("the last|the past|past") {
        words.take_count().unwrap_or(1)
    } else if words.take("last") {
        words.take_count()?
    } else {
        return None;
    };
    let unit = words.choose(&UNITS)?;
    unit.before(count, today)?.tomorrow().ok()
}

/// "This week", "last May", "May 2025" or "2025".
fn calendar_period(words: &mut Cursor, today: Date) -> Option<Period> {
    let which = words.choose(&WHICH);
    if let Some(month) = words.choose(&MONTHS) {
        let this_year_if = |is_this_year: bool| {
            if is_this_year {
                today.year()
            } else {
                today.year() - 1
            }
        };
        let has_begun = month <= today.month();
        let has_ended = month < today.month();
        let year = match which {
            Some(Which::This) => today.year(),
            Some(Which::Last) => this_year_if(has_ended),
            None => take_year(words, today).unwrap_or(this_year_if(has_begun)),
        };
        return Unit::Month.around(Date::new(year, month, 1).ok()?);
    }
    let Some(which) = which else {
        let year = take_year(words, today)?;
        return Unit::Year.around(Date::new(year, 1, 1).ok()?);
    };
    let unit = words.choose(&UNITS)?;
    match which {
        Which::This => unit.around(today),
        Which::Last => unit.around(unit.before(1, today)?),
    }
}
