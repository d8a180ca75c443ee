//! Gives the rows' dates their year and their order, from the other dates on the statement.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;

use super::entries::{Entry, Standing};
use super::line::Line;
use crate::date::{DateCell, WrittenDate, dates_in_title};
use crate::{DateOrder, ReadError};

const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
/// How long before its first row, and after its last, a statement's own dates may be.
const DAYS_BEFORE: i32 = 45;
const DAYS_AFTER: i32 = 100;
/// With no longer gap between its rows, a statement is of a whole year.
const LONG_GAP_DAYS: i16 = 62;
/// How long after its last row a statement may close.
const MAX_DAYS_TO_CLOSE: i32 = 31;
const DAYS_IN_LEAP_YEAR: i16 = 366;

pub struct Dates<'a> {
    pub cells: Vec<DateCell<'a>>,
    /// The dates outside the rows, such as those of the period.
    pub stated: Vec<WrittenDate>,
}

impl<'a> Dates<'a> {
    /// `other_lines` are those that are not transactions.
    pub fn of<'l>(
        rows: &[&'a Entry],
        other_lines: impl Iterator<Item = &'l Line>,
    ) -> Result<Self, ReadError> {
        let mut stated = Vec::new();
        for line in other_lines {
            let dates = line.items.iter().filter_map(|item| item.date());
            let full: Vec<WrittenDate> = dates
                .filter(|date| date.has_year)
                .map(|date| date.written)
                .collect();
            stated.extend(if full.is_empty() {
                dates_in_title(&line.text())
            } else {
                full
            });
        }
        let printed: Vec<_> = rows.iter().filter_map(|row| row.date.date()).collect();
        let (full, yearless): (Vec<_>, Vec<_>) =
            printed.iter().copied().partition(|date| date.has_year);
        let references: Vec<WrittenDate> = stated
            .iter()
            .copied()
            .chain(full.iter().map(|date| date.written))
            .collect();

        let [day_first, month_first, _] = ORDERS.map(|order| {
            let days: Vec<Date> = yearless
                .iter()
                .map(|date| date.written.read(order))
                .collect::<Option<_>>()?;
            let references: Vec<Date> = references
                .iter()
                .filter_map(|date| date.read(order))
                .collect();
            first_day(&days, &references)
        });
        let mut cells: Vec<DateCell<'a>> = Vec::new();
        for (row, date) in rows.iter().zip(printed) {
            let mut written = date.written;
            if !date.has_year {
                written.day_first = next_occurrence(written.day_first, day_first);
                written.month_first = next_occurrence(written.month_first, month_first);
                written.year_first = None;
            }
            if row.standing == Standing::Charge && !cells.is_empty() {
                [written.day_first, written.month_first, written.year_first] =
                    ORDERS.map(|order| closing_day(&cells, &stated, order));
            }
            let written = written
                .if_readable()
                .ok_or_else(|| ReadError::NoYearInPdf {
                    page: row.page,
                    date: row.date.text.clone(),
                })?;
            cells.push(DateCell {
                line: row.line,
                text: &row.date.text,
                written,
            });
        }
        Ok(Self { cells, stated })
    }

    /// The only order that puts the rows near the statement's other dates.
    pub fn proven_order(&self) -> Option<DateOrder> {
        let is_within = |&order: &DateOrder| self.is_within_stated(order);
        let mut orders = ORDERS.into_iter().filter(is_within);
        orders.next().filter(|_| orders.next().is_none())
    }

    /// Whether every row is in or just before the time that the statement's other dates span.
    fn is_within_stated(&self, order: DateOrder) -> bool {
        let stated: Option<Vec<Date>> = self.stated.iter().map(|date| date.read(order)).collect();
        let Some(period) = stated.and_then(|days| span(&days, DAYS_BEFORE, 0)) else {
            return false;
        };
        self.cells.iter().all(|cell| {
            cell.written
                .read(order)
                .is_some_and(|day| period.contains(&day))
        })
    }
}

/// The day of interest that is listed with no date: the first stated one from the last row on.
fn closing_day(rows: &[DateCell<'_>], stated: &[WrittenDate], order: DateOrder) -> Option<Date> {
    let last_row = rows
        .iter()
        .filter_map(|row| row.written.read(order))
        .max()?;
    let soon_after = last_row..=last_row.saturating_add(MAX_DAYS_TO_CLOSE.days());
    let days = stated.iter().filter_map(|date| date.read(order));
    let closing = days.filter(|day| soon_after.contains(day)).min();
    Some(closing.unwrap_or(last_row))
}

fn span(days: &[Date], days_before: i32, days_after: i32) -> Option<RangeInclusive<Date>> {
    let first = days.iter().min()?.saturating_sub(days_before.days());
    Some(first..=days.iter().max()?.saturating_add(days_after.days()))
}

/// The earliest of some days that have no year, in the year that puts most `references` near them.
fn first_day(days: &[Date], references: &[Date]) -> Option<Date> {
    let earliest = earliest_in_cycle(days)?;
    let mut years: Vec<i16> = references
        .iter()
        .flat_map(|day| [day.year() - 1, day.year(), day.year() + 1])
        .collect();
    years.sort_unstable();
    years.dedup();

    let with_support = |year: i16| {
        let first = earliest.with().year(year).build().ok()?;
        let dated: Vec<Date> = days
            .iter()
            .map(|&day| next_occurrence(Some(day), Some(first)))
            .collect::<Option<_>>()?;
        let near = span(&dated, DAYS_BEFORE, DAYS_AFTER)?;
        let support = references.iter().filter(|day| near.contains(day)).count();
        (support > 0).then_some((support, first))
    };
    years
        .into_iter()
        .filter_map(with_support)
        .max()
        .map(|(_, first)| first)
}

/// The day after the longest gap, so that December comes before January.
fn earliest_in_cycle(days: &[Date]) -> Option<Date> {
    let mut sorted = days.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let previous = sorted.iter().cycle().skip(sorted.len().checked_sub(1)?);
    let gaps = sorted.iter().zip(previous).map(|(day, previous)| {
        let gap = (day.day_of_year() - previous.day_of_year() - 1).rem_euclid(DAYS_IN_LEAP_YEAR);
        (gap, *day)
    });
    let (longest_gap, after_gap) = gaps.max()?;
    if longest_gap > LONG_GAP_DAYS {
        return Some(after_gap);
    }
    let falls = days.windows(2).filter(|pair| pair[0] > pair[1]).count();
    let rises = days.windows(2).filter(|pair| pair[0] < pair[1]).count();
    if falls > rises {
        days.last().copied()
    } else {
        days.first().copied()
    }
}

/// That day and month, on or after `first`.
fn next_occurrence(day: Option<Date>, first: Option<Date>) -> Option<Date> {
    let (day, first) = (day?, first?);
    let is_next_year = (day.month(), day.day()) < (first.month(), first.day());
    day.with()
        .year(first.year() + i16::from(is_next_year))
        .build()
        .ok()
}
