//! Dates with a month name, a weekday, an era or a leading time.

use super::digits::{Digits, calendar_day};
use super::numeric;
use super::written::WrittenDate;
use crate::text::{fold, is_blank, split_digits};
use crate::words::month;

/// Words that can stand in a date and add nothing to it.
const FILLERS: [&str; 18] = [
    "de", "del", "of", "st", "nd", "rd", "th", "er", "at", "um", "г", "r", "am", "pm", "utc",
    "gmt", "z", "uhr",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday \
    montag dienstag mittwoch donnerstag freitag samstag sonntag \
    lundi mardi mercredi jeudi vendredi samedi dimanche \
    lunes martes miercoles jueves viernes sabado domingo";
/// Japan's years are this far behind.
const REIWA_ERA: u32 = 2018;

pub fn parse(text: &str) -> Option<WrittenDate> {
    if let Some(with_western_year) = from_reiwa_era(text) {
        return numeric::separated(&with_western_year);
    }
    let is_several_cells = text.contains([';', '|', '\t']) || text.matches(',').count() > 2;
    if is_several_cells {
        return None;
    }
    let words: Vec<&str> = text
        .split(is_blank)
        .filter(|word| !is_time_or_offset(word))
        .collect();
    digits_after_weekday_or_time(text, &words).or_else(|| with_month_name(text, &words))
}

/// `R8.2.1` as `2026.2.1`.
fn from_reiwa_era(text: &str) -> Option<String> {
    let after_era = text
        .strip_prefix("令和")
        .or_else(|| text.strip_prefix('R'))?;
    let (year, rest) = split_digits(after_era);
    let year: u8 = year.parse().ok()?;
    Some(format!("{}{rest}", REIWA_ERA + u32::from(year)))
}

/// As are `09:30`, `+0100` and `-0500`.
fn is_time_or_offset(word: &str) -> bool {
    let is_western_offset = word.len() == 5 && word.starts_with("-0");
    word.contains(':') || word.starts_with('+') || is_western_offset
}

/// `words` are those of `text` without its time.
fn digits_after_weekday_or_time(text: &str, words: &[&str]) -> Option<WrittenDate> {
    match words {
        [digits] if digits.len() < text.len() => numeric::separated(digits),
        [weekday, digits] if is_weekday(&fold(weekday)) => numeric::separated(digits),
        _ => None,
    }
}

/// `words` are those of `text` without its time.
fn with_month_name(text: &str, words: &[&str]) -> Option<WrittenDate> {
    let has_time = text.contains(':');
    let mut numbers = Vec::new();
    let mut named_month = None;
    for word in fold(&words.join(" ")).split(' ') {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            numbers.push(Digits::of(word));
        } else if numbers.len() < 2
            && let Some(month) = month(word)
        {
            named_month = Some(month);
        } else {
            let may_be_zone = has_time && word.len() <= 4;
            let belongs_in_date = FILLERS.contains(&word) || may_be_zone || is_weekday(word);
            if !belongs_in_date {
                return None;
            }
        }
    }
    match numbers[..] {
        [year, day] if year.length == 4 => certain(year, named_month?, day),
        [day, year] => certain(year, named_month?, day),
        _ => None,
    }
}

fn certain(year: Digits, month: u32, day: Digits) -> Option<WrittenDate> {
    if day.length > 2 {
        return None;
    }
    calendar_day(year.as_year()?, month, day.value).map(WrittenDate::certain)
}

/// Whether a folded word is a weekday or the start of one.
fn is_weekday(word: &str) -> bool {
    word.len() >= 2 && WEEKDAYS.split(' ').any(|name| name.starts_with(word))
}
