//! Tells a table's transactions from its other rows.

use std::collections::HashMap;

use super::grid::Record;
use super::layout::Layout;
use super::profile::{code_sense, is_nothing, is_null};
use super::sections::{Titles, is_pending_title};
use crate::currency::Currency;
use crate::date::{DateCell, Period, WrittenDate};
use crate::findings::Findings;
use crate::number::{MarkEvidence, Number};
use crate::text::quote;
use crate::words::*;
use crate::{Decimal, ReadError, Role};

/// A transaction, before the file's date order, decimal mark and signs are known.
pub struct Entry<'a> {
    pub record: Record<'a>,
    pub date: DateCell<'a>,
    /// The index of its section.
    pub section: usize,
    pub currency: Option<Currency>,
    /// What its direction cell means.
    pub code: Sense,
    /// Lines below it that only go on with its text.
    pub more: Vec<&'a str>,
}

pub struct Sorter<'a, 'l> {
    layout: &'l Layout<'l>,
    pub entries: Vec<Entry<'a>>,
    pub marks: MarkEvidence,
    /// Opening balances on rows of their own, with the index of the entry that follows each.
    pub openings: Vec<(usize, Number)>,
    /// The dates of balance rows, which also show the order of day and month.
    pub balance_dates: Vec<WrittenDate>,
    /// Rows with an amount but no date, each with the number of entries above it.
    undated: Vec<(usize, usize, Record<'a>)>,
    codes: HashMap<&'a str, Sense>,
    /// The sum of the amounts as written, by which to know a total.
    sum: Decimal,
    in_pending: bool,
    /// What the titles cover, for dates that have no year.
    period: Period,
    last_line: u32,
    /// The row above named totals, so a row of bare numbers gives their values.
    follows_labels: bool,
}

impl<'a, 'l> Sorter<'a, 'l> {
    pub fn new(layout: &'l Layout<'l>) -> Self {
        let (entries, marks, openings, undated, codes) = Default::default();
        Self {
            layout,
            entries,
            marks,
            openings,
            balance_dates: Vec::new(),
            undated,
            codes,
            sum: Decimal::ZERO,
            in_pending: false,
            period: Period::default(),
            last_line: 0,
            follows_labels: false,
        }
    }

    pub fn start_section(&mut self, titles: &Titles) {
        self.in_pending = titles.is_pending;
        if !titles.dates.is_empty() {
            self.period = Period::of(&titles.dates);
        }
    }

    fn code(&mut self, cell: &'a str) -> Sense {
        if cell.is_empty() {
            Sense::default()
        } else {
            *self.codes.entry(cell).or_insert_with(|| code_sense(cell))
        }
    }

    fn amounts(&self, record: Record<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        let cells = [Role::Amount, Role::MoneyOut, Role::MoneyIn]
            .map(|role| self.layout.cell(record, role));
        let is_pair = !self.layout.has(Role::Amount);
        cells
            .into_iter()
            .filter(move |cell| !(is_nothing(cell) || is_pair && is_null(cell)))
    }

    pub fn take(
        &mut self,
        record: Record<'a>,
        section: usize,
        findings: &mut Findings<'_>,
    ) -> Result<(), ReadError> {
        let (line, text) = (record.line, self.layout.cell(record, Role::Date));
        let written = WrittenDate::parse_expected(text)
            .or_else(|| WrittenDate::in_period(text, &self.period));
        let has_amount = self
            .amounts(record)
            .any(|cell| written.is_some() || Number::parse(cell).is_some())
            || written.is_some() && self.is_only_fee(record);
        let is_totals = std::mem::take(&mut self.follows_labels)
            && WrittenDate::parse(text).is_none()
            && record.filled().all(|cell| Number::parse(cell).is_some());
        let reason = if is_totals {
            Summary::REASON
        } else if let Some(summary) = self.summary(record, written.is_some()) {
            self.follows_labels = record.is_words() && record.filled().count() > 1;
            let stated = self
                .amounts(record)
                .chain([self.layout.cell(record, Role::Balance)])
                .find_map(Number::parse);
            self.openings.extend(
                stated
                    .filter(|_| summary == Summary::Opening)
                    .map(|number| (self.entries.len(), number)),
            );
            self.balance_dates.extend(written);
            Summary::REASON
        } else if !has_amount && written.is_some() {
            // A balance alone on the first row is the one brought forward, whatever it is called.
            let balance = Number::parse(self.layout.cell(record, Role::Balance))
                .filter(|_| self.entries.is_empty());
            self.openings.extend(balance.map(|number| (0, number)));
            if !self.layout.cell(record, Role::Payee).is_empty() {
                findings.warn(format!(
                    "Line {line} has a date but no amount, and was left out."
                ));
            }
            "no amount"
        } else if !has_amount {
            if self.continues_text(record) {
                return Ok(());
            }
            self.in_pending =
                is_pending_title(record) || self.in_pending && record.filled().count() > 1;
            "not a transaction"
        } else if let Some(reason) = self.unbooked(record, written.is_some()) {
            reason
        } else if let Some(written) =
            written.or_else(|| self.other_date(record).filter(|_| is_nothing(text)))
        {
            let entry = self.entry(
                record,
                section,
                DateCell {
                    line,
                    text,
                    written,
                },
                findings,
            )?;
            self.entries.push(entry);
            return Ok(());
        } else if is_nothing(text) {
            self.undated.push((self.entries.len(), section, record));
            return Ok(());
        } else if text.starts_with(char::is_numeric)
            && Number::parse(text).is_none_or(|number| !number.looks_like_money)
            || !self.layout.cell(record, Role::Payee).is_empty()
        {
            return Err(match WrittenDate::in_leap_year(text) {
                Some(_) => ReadError::NoYear {
                    line,
                    date: quote(text),
                },
                None => ReadError::at(line, format!("{} is not a date", quote(text))),
            });
        } else {
            "not a transaction"
        };
        findings.skip(line, reason);
        Ok(())
    }

    /// Beside money in and money out, a fee column can be the only one that a row fills.
    fn is_only_fee(&self, record: Record<'a>) -> bool {
        let fee = self
            .layout
            .fees()
            .and_then(|column| Number::parse(record.cell(column.at)));
        self.layout.has(Role::MoneyOut) && fee.is_some_and(|fee| !fee.ungrouped().is_zero())
    }

    fn summary(&self, record: Record<'a>, is_dated: bool) -> Option<Summary> {
        if !is_dated {
            return record
                .filled()
                .filter(|cell| cell.contains(char::is_alphabetic))
                .take(2)
                .find_map(Summary::of);
        }
        let label = self
            .layout
            .cells(record, Role::Payee)
            .chain(self.layout.cells(record, Role::Note))
            .next();
        let mut words = record
            .filled()
            .filter(|cell| cell.starts_with(char::is_alphabetic));
        label
            .map_or_else(|| words.find_map(Summary::of), Summary::of)
            .filter(|&summary| {
                let sizes = || {
                    self.amounts(record)
                        .filter_map(Number::parse)
                        .map(|number| number.ungrouped().abs())
                };
                let is_sum = self.entries.len() > 1 && sizes().any(|size| size == self.sum.abs());
                summary != Summary::Doubtful
                    || is_sum
                    || sizes().filter(|size| size.is_positive()).count() > 1
            })
    }

    /// Joins a line that holds only text to the transaction just above it.
    fn continues_text(&mut self, record: Record<'a>) -> bool {
        let texts = || {
            self.layout
                .cells(record, Role::Payee)
                .chain(self.layout.cells(record, Role::Note))
        };
        let follows = record.line == self.last_line + 1
            && texts().count() == record.filled().count()
            && record.cell(0).is_empty();
        let Some(entry) = self.entries.last_mut().filter(|_| follows) else {
            return false;
        };
        entry.more.extend(texts());
        self.last_line = record.line;
        true
    }

    fn other_date(&self, record: Record<'a>) -> Option<WrittenDate> {
        let mut columns = self
            .layout
            .profiles
            .iter()
            .filter(|column| column.is_dates() && !column.sense.any(DUE));
        columns.find_map(|column| WrittenDate::parse(record.cell(column.at)))
    }

    /// Why a row is not booked, if it is not.
    fn unbooked(&mut self, record: Record<'a>, is_dated: bool) -> Option<&'static str> {
        let layout = self.layout;
        let (status, date) = (
            self.code(layout.cell(record, Role::Status)),
            layout.cell(record, Role::Date),
        );
        let direction = self.code(layout.cell(record, Role::Direction));
        let payee = layout.cell(record, Role::Payee);
        let says_pending = payee.get(..8).is_some_and(|start| {
            ["pending:", "pending "]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(start))
        });
        let is_flagged = layout.profile(Role::Status).is_some_and(|column| {
            column.sense.any(PENDING) && self.code(record.cell(column.at)).any(YES)
        });
        let awaits_date = !is_dated
            && !status.any(BOOKED)
            && (self.code(date).any(PENDING)
                || is_nothing(date)
                    && self.other_date(record).is_some()
                    && layout
                        .profile(Role::Date)
                        .is_some_and(|column| column.sense.any(POSTED)));
        if status.any(FAILED) {
            Some("declined or cancelled")
        } else if self.in_pending
            || status.any(PENDING)
            || direction == PENDING
            || says_pending
            || is_flagged
            || awaits_date
        {
            Some("pending")
        } else {
            direction
                .any(NEITHER)
                .then_some("marked as neither money in nor money out")
        }
    }

    fn entry(
        &mut self,
        record: Record<'a>,
        section: usize,
        date: DateCell<'a>,
        findings: &mut Findings<'_>,
    ) -> Result<Entry<'a>, ReadError> {
        findings.count_row()?;
        let named = self.layout.cell(record, Role::Currency);
        let mut currency = Currency::named(named).or(self.layout.column_currency(record));
        if currency.is_none() && !is_nothing(named) && !Currency::is_shared_sign(named) {
            return Err(ReadError::at(
                record.line,
                format!("{} is not a known currency", quote(named)),
            ));
        }
        for cell in self.amounts(record) {
            let number = Number::required(cell, record.line)?;
            self.marks.see(&number, record.line);
            self.sum = self.sum + number.ungrouped();
            currency = currency.or(number.currency);
        }
        if let Some(balance) = Number::parse(self.layout.cell(record, Role::Balance)) {
            self.marks.see(&balance, record.line);
            currency = currency.or(balance.currency);
        }
        self.last_line = record.line;
        let code = self.code(self.layout.cell(record, Role::Direction));
        Ok(Entry {
            record,
            date,
            section,
            currency,
            code,
            more: Vec::new(),
        })
    }

    /// Some files write each date once, on the day's first row. Elsewhere a missing date is a fault.
    pub fn place_undated(&mut self, findings: &mut Findings<'_>) -> Result<(), ReadError> {
        let undated = std::mem::take(&mut self.undated);
        let has_text = |record: Record<'a>| {
            self.layout
                .cells(record, Role::Payee)
                .chain(self.layout.cells(record, Role::Note))
                .next()
                .is_some()
        };
        let count = self.entries.len();
        let once_a_day = self
            .entries
            .windows(2)
            .all(|pair| pair[0].date.written != pair[1].date.written);
        let in_middle = undated
            .iter()
            .any(|&(above, _, record)| (1..count).contains(&above) && has_text(record));
        let mut carried = Vec::new();
        for run in undated.chunk_by(|a, b| a.0 == b.0) {
            let above = self.entries[..run[0].0]
                .last()
                .map(|entry| (entry.record, entry.date));
            let size = |record| {
                self.amounts(record)
                    .filter_map(Number::parse)
                    .map(|n| n.ungrouped().abs())
                    .sum::<Decimal>()
            };
            let is_breakdown = run.len() > 1
                && above.is_some_and(|(parent, _)| {
                    size(parent) == run.iter().map(|row| size(row.2)).sum()
                });
            for &(_, section, record) in run {
                match above.filter(|_| in_middle && has_text(record)) {
                    _ if is_breakdown => findings.skip(record.line, "part of the row above"),
                    Some((_, date)) if once_a_day => carried.push((
                        section,
                        record,
                        DateCell {
                            line: record.line,
                            ..date
                        },
                    )),
                    Some(_) => {
                        return Err(ReadError::at(
                            record.line,
                            "the row has an amount but no date".to_owned(),
                        ));
                    }
                    None => {
                        if has_text(record) {
                            findings.warn(format!(
                                "Line {} has an amount but no date, and was left out.",
                                record.line
                            ));
                        }
                        findings.skip(record.line, "no date");
                    }
                }
            }
        }
        if let Some((.., date)) = carried.first() {
            findings.warn(format!(
                "Rows with no date, such as line {}, were given the date above them.",
                date.line
            ));
            for (section, record, date) in carried {
                let entry = self.entry(record, section, date, findings)?;
                self.entries.push(entry);
            }
            self.entries
                .sort_by_key(|entry| (entry.section, entry.record.line));
        }
        Ok(())
    }
}
