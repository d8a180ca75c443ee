//! Cuts a sheet into sections at its headers.

use std::collections::HashMap;
use std::ops::Range;

use super::grid::{Grid, Record};
use super::header::names_date_and_money;
use crate::currency::Currency;
use crate::text::{fold, tidy};
use crate::words::HEADERS;

/// A header has a row with values within this many rows.
const ROWS_TO_VALUES: usize = 6;
/// A header of unknown words is at most this far above the first transaction.
const ROWS_TO_UNKNOWN_HEADER: usize = 3;
const MAX_TITLES: usize = 60;
/// Enough for the transactions to outnumber any titles that hold a date and a number.
const ROWS_TO_FIND_TRANSACTIONS: usize = 4 * MAX_TITLES;

/// A header and the rows under it, up to the next header.
pub struct Section<'a> {
    pub grid: &'a Grid,
    /// Empty when the rows have no header.
    pub names: Vec<String>,
    pub header: Range<usize>,
    pub body: Range<usize>,
    /// It is the first of its sheet.
    pub is_first: bool,
}

impl<'a> Section<'a> {
    /// The same for headers that differ only in letter case and spacing.
    pub fn key(&self) -> String {
        let names: Vec<String> = self.names.iter().map(|name| fold(name)).collect();
        names.join("|").trim_end_matches('|').to_owned()
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        self.grid.records_in(self.body.clone())
    }

    /// The rows above the header that belong to no earlier section's transactions, nearest first.
    pub fn titles(&self) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let is_first = self.is_first;
        self.grid
            .records_in(0..self.header.start)
            .rev()
            .take(MAX_TITLES)
            .take_while(move |record| is_first || !record.has_date_and_number())
    }
}

pub fn sections(grid: &Grid) -> Vec<Section<'_>> {
    let search = HeaderSearch {
        grid,
        is_words: grid.records().map(Record::is_words).collect(),
    };
    let mut headers = search.known_headers();
    if headers.is_empty() {
        headers.extend(search.unknown_header());
    }

    let mut sections: Vec<Section<'_>> = Vec::new();
    for HeaderRows { rows, names } in headers {
        if let Some(above) = sections.last_mut() {
            above.body.end = rows.start;
        }
        sections.push(Section {
            grid,
            names,
            body: rows.end..grid.len(),
            header: rows,
            is_first: sections.is_empty(),
        });
    }
    sections
}

/// A header on no rows, one or two.
struct HeaderRows {
    rows: Range<usize>,
    names: Vec<String>,
}

impl HeaderRows {
    /// Each column's name is its cells in these rows, joined.
    fn new(grid: &Grid, rows: Range<usize>) -> Self {
        let records = grid.records_in(rows.clone());
        let width = records.clone().map(Record::len).max().unwrap_or(0);
        let name = |column| {
            let cells: Vec<&str> = records.clone().map(|record| record.cell(column)).collect();
            tidy(&cells.join(" "))
        };
        let names = (0..width).map(name).collect();
        Self { rows, names }
    }
}

struct HeaderSearch<'a> {
    grid: &'a Grid,
    /// For each row, whether it has no date and no number.
    is_words: Vec<bool>,
}

impl HeaderSearch<'_> {
    /// The headers that name a date and an amount.
    fn known_headers(&self) -> Vec<HeaderRows> {
        let mut headers = Vec::new();
        let mut row = 0;
        while row < self.grid.len() {
            if let Some(header) = self.known_header_at(row) {
                row = header.rows.end;
                headers.push(header);
            } else {
                row += 1;
            }
        }
        headers
    }

    fn known_header_at(&self, row: usize) -> Option<HeaderRows> {
        if !self.may_start_header(row) {
            return None;
        }
        if self.is_second_line(row + 1)
            && let Some(header) = self.known(row..row + 2)
        {
            return Some(header);
        }
        self.known(row..row + 1)
    }

    fn may_start_header(&self, row: usize) -> bool {
        if !self.is_words[row] {
            return false;
        }
        let mut nearby = self.is_words[row..].iter().take(ROWS_TO_VALUES);
        let values_follow = nearby.any(|&is_words| !is_words);
        let is_near_end = row + ROWS_TO_VALUES >= self.grid.len();
        (values_follow || is_near_end) && self.grid.record(row).filled().count() > 1
    }

    /// Whether a row adds to the names above it, and is no header by itself.
    fn is_second_line(&self, row: usize) -> bool {
        let adds_meaning =
            |cell| !HEADERS.sense(cell).is_empty() || Currency::mentioned(cell).is_some();
        self.is_words.get(row) == Some(&true)
            && self.grid.record(row).cells().skip(1).any(adds_meaning)
            && self.known(row..row + 1).is_none()
    }

    fn known(&self, rows: Range<usize>) -> Option<HeaderRows> {
        let header = HeaderRows::new(self.grid, rows);
        names_date_and_money(&header.names).then_some(header)
    }

    /// A wide row of words just above the first transaction, or else a header on no rows.
    fn unknown_header(&self) -> Option<HeaderRows> {
        let first = self.first_transaction()?;
        let width = |row| self.grid.record(row).filled().count();
        let is_header = |&row: &usize| self.is_words[row] && width(row) * 2 > width(first).max(2);
        let nearby = first.saturating_sub(ROWS_TO_UNKNOWN_HEADER)..first;
        let rows = match nearby.rev().find(is_header) {
            Some(row) => row..row + 1,
            None => first..first,
        };
        Some(HeaderRows::new(self.grid, rows))
    }

    /// The first row that has its date in the column where most rows have theirs.
    fn first_transaction(&self) -> Option<usize> {
        let mut rows_by_date_column: HashMap<usize, Vec<usize>> = HashMap::new();
        let with_values = (0..self.grid.len()).filter(|&row| !self.is_words[row]);
        for row in with_values.take(ROWS_TO_FIND_TRANSACTIONS) {
            if let Some(column) = self.grid.record(row).date_beside_number() {
                rows_by_date_column.entry(column).or_default().push(row);
            }
        }
        // On a tie the rows that start later win, because titles come first.
        rows_by_date_column
            .into_values()
            .max_by_key(|rows| (rows.len(), rows[0]))
            .map(|rows| rows[0])
    }
}
