//! The period that a statement's titles name, which gives a year to dates that have none.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;

use super::digits::{calendar_day, full_year};
use super::parse::{parse, parse_without_year};
use super::written::WrittenDate;
use crate::DateOrder;
use crate::text::fold;
use crate::words::month;

/// How long before and after the dates in its titles a statement's rows may lie.
const DAYS_BEFORE: i32 = 100;
const DAYS_AFTER: i32 = 31;

/// From the first to the last of some dates, in each order that can read them all.
#[derive(Default)]
pub struct Period {
    day_first: Option<RangeInclusive<Date>>,
    month_first: Option<RangeInclusive<Date>>,
    year_first: Option<RangeInclusive<Date>>,
}

impl Period {
    pub fn of(dates: &[WrittenDate]) -> Self {
        let span = |order| {
            let days: Vec<Date> = dates
                .iter()
                .map(|date| date.read(order))
                .collect::<Option<_>>()?;
            Some(*days.iter().min()?..=*days.iter().max()?)
        };
        Self {
            day_first: span(DateOrder::Dmy),
            month_first: span(DateOrder::Mdy),
            year_first: span(DateOrder::Ymd),
        }
    }

    /// Reads a day and a month, in the one year that puts them in or near this period.
    pub fn parse_without_year(&self, text: &str) -> Option<WrittenDate> {
        let yearless = parse_without_year(text)?;
        let with_year = |day: Option<Date>, span: &Option<_>| in_or_near(day?, span.as_ref()?);
        let written = WrittenDate {
            day_first: with_year(yearless.day_first, &self.day_first),
            month_first: with_year(yearless.month_first, &self.month_first),
            year_first: with_year(yearless.year_first, &self.year_first),
            is_dotted: yearless.is_dotted,
        };
        written.if_readable()
    }
}

fn in_or_near(day: Date, span: &RangeInclusive<Date>) -> Option<Date> {
    only_occurrence(day, span).or_else(|| {
        let start = span.start().saturating_sub(DAYS_BEFORE.days());
        let end = span.end().saturating_add(DAYS_AFTER.days());
        only_occurrence(day, &(start..=end))
    })
}

/// That day and month within `span`, if they occur there just once.
fn only_occurrence(day: Date, span: &RangeInclusive<Date>) -> Option<Date> {
    let mut occurrences = (span.start().year()..=span.end().year())
        .filter_map(|year| day.with().year(year).build().ok())
        .filter(|day| span.contains(day));
    let first = occurrences.next()?;
    occurrences.next().is_none().then_some(first)
}

/// The dates in a title. A month with its year stands for its first and its 28th day.
pub fn dates_in_title(title: &str) -> Vec<WrittenDate> {
    let mut dates: Vec<WrittenDate> = title.split(' ').filter_map(parse).collect();
    let folded = fold(title);
    let words: Vec<&str> = folded.split(' ').collect();
    for (index, word) in words.iter().enumerate() {
        if word.len() == 4
            && let Some(year) = full_year(word)
            && let Some(month) = month_beside_year(&words[..index], &words[index + 1..])
        {
            let days = [1, 28]
                .into_iter()
                .filter_map(|day| calendar_day(year, month, day));
            dates.extend(days.map(WrittenDate::certain));
        }
    }
    dates
}

/// A month that is named in the two words before a year, or numbered after it as in 2026年2月.
fn month_beside_year(before: &[&str], after: &[&str]) -> Option<u32> {
    let last_two = &before[before.len().saturating_sub(2)..];
    let named = last_two.iter().find_map(|word| month(word));
    named.or_else(|| match after {
        ["年", number, ..] => number.parse().ok(),
        _ => None,
    })
}
