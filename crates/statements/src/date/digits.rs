//! The numbers in a date, and the days that they can stand for.

use jiff::civil::Date;

use super::written::WrittenDate;

/// Two-digit years from here on are in the 1900s.
const CENTURY_PIVOT: u32 = 70;
/// Thailand's years are this far ahead.
const BUDDHIST_ERA: u32 = 543;
/// Taiwan's years are this far behind.
const MINGUO_ERA: u32 = 1911;

/// A run of digits: a day, a month or a year.
#[derive(Clone, Copy)]
pub struct Digits {
    pub value: u32,
    pub length: usize,
}

impl Digits {
    pub fn of(text: &str) -> Self {
        Self {
            value: text.parse().unwrap_or(u32::MAX),
            length: text.len(),
        }
    }

    pub fn as_year(self) -> Option<u32> {
        match (self.length, self.value) {
            (2, year @ 0..CENTURY_PIVOT) => Some(2000 + year),
            // Old programs wrote the years since 1900, so 099 and then 100.
            (2, year @ 0..100) | (3, year @ 70..200) => Some(1900 + year),
            (4, year @ 1900..2200) => Some(year),
            (4, year @ 2500..2700) => Some(year - BUDDHIST_ERA),
            _ => None,
        }
    }
}

/// The year that some digits stand for, such as 2026 for "26".
pub fn full_year(digits: &str) -> Option<u32> {
    Digits::of(digits).as_year()
}

pub fn calendar_day(year: u32, month: u32, day: u32) -> Option<Date> {
    let year = year.try_into().ok()?;
    let month = month.try_into().ok()?;
    let day = day.try_into().ok()?;
    Date::new(year, month, day).ok()
}

/// What three numbers mean in each order.
pub fn readings([first, second, third]: [Digits; 3], is_dotted: bool) -> Option<WrittenDate> {
    if first.length == 4 {
        return day_in(first.as_year(), second, third).map(WrittenDate::certain);
    }
    let is_taiwanese_year = first.length == 3 && (100..150).contains(&first.value);
    if is_taiwanese_year {
        return day_in(Some(first.value + MINGUO_ERA), second, third).map(WrittenDate::certain);
    }
    let written = WrittenDate {
        day_first: day_in(third.as_year(), second, first),
        month_first: day_in(third.as_year(), first, second),
        year_first: day_in(first.as_year(), second, third),
        is_dotted,
    };
    written.if_readable()
}

fn day_in(year: Option<u32>, month: Digits, day: Digits) -> Option<Date> {
    if month.length > 2 || day.length > 2 {
        return None;
    }
    calendar_day(year?, month.value, day.value)
}
