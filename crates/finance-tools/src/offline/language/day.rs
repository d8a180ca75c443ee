//! Single days, as people name them.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::cursor::Cursor;

pub const MONTHS: [(&str, i8); 12] = [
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
const WEEKDAYS: [(&str, Weekday); 7] = [
    ("monday", Weekday::Monday),
    ("tuesday", Weekday::Tuesday),
    ("wednesday", Weekday::Wednesday),
    ("thursday", Weekday::Thursday),
    ("friday", Weekday::Friday),
    ("saturday", Weekday::Saturday),
    ("sunday", Weekday::Sunday),
];
const DAYS_AGO: [(&str, i64); 2] = [
    ("today|todays|this morning|tonight", 0),
    ("yesterday|yesterdays|last night", 1),
];
const YEARS: Range<i16> = 1970..2100;

/// "3/4" is not read: it is a different day in different places.
pub fn take_day(words: &mut Cursor, today: Date) -> Option<Date> {
    let days_ago = words
        .choose(&DAYS_AGO)
        .or_else(|| words.attempt(|words| days_since_weekday(words, today)))
        .or_else(|| words.attempt(counted_days_ago));
    if let Some(days) = days_ago {
        return today.checked_sub(days.days()).ok();
    }
    words
        .attempt(|words| day_of_month(words, today))
        .or_else(|| words.attempt(iso_date))
}

/// "2025", "this year" or "last year".
pub fn take_year(words: &mut Cursor, today: Date) -> Option<i16> {
    if words.take("this year") {
        return Some(today.year());
    }
    if words.take("last year") {
        return Some(today.year() - 1);
    }
    words.attempt(|words| {
        let year = i16::try_from(words.take_count()?).ok()?;
        YEARS.contains(&year).then_some(year)
    })
}

/// On a Friday, "Friday" is today and "last Friday" is a week ago.
fn days_since_weekday(words: &mut Cursor, today: Date) -> Option<i64> {
    let is_last = words.take("last");
    let weekday = words.choose(&WEEKDAYS)?;
    match today.weekday().since(weekday) {
        0 if is_last => Some(7),
        days => Some(days.into()),
    }
}

/// "3 days ago".
fn counted_days_ago(words: &mut Cursor) -> Option<i64> {
    let days = words.take_count()?;
    words.take("days ago|day ago").then_some(days.into())
}

/// "March 3" or "3rd March". With no year, the latest that has been.
fn day_of_month(words: &mut Cursor, today: Date) -> Option<Date> {
    let leading_month = words.choose(&MONTHS);
    let day = ordinal(words)?;
    let month = leading_month.or_else(|| words.choose(&MONTHS))?;
    let is_yet_to_come = (month, day) > (today.month(), today.day());
    let latest_year = if is_yet_to_come {
        today.year() - 1
    } else {
        today.year()
    };
    let year = take_year(words, today).unwrap_or(latest_year);
    Date::new(year, month, day).ok()
}

fn ordinal(words: &mut Cursor) -> Option<i8> {
    let word = &words.take_word()?.key;
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending));
    digits.unwrap_or(word).parse().ok()
}

fn iso_date(words: &mut Cursor) -> Option<Date> {
    let word = &words.take_word()?.key;
    // The parser would also take "20260303", which is more likely an amount.
    if word.len() != "YYYY-MM-DD".len() {
        return None;
    }
    word.parse().ok()
}
