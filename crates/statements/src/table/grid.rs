//! The cells of a sheet, stored compactly.

use std::ops::Range;

use crate::ReadError;
use crate::date::is_date;
use crate::limits::{MAX_BYTES, MAX_ROWS};
use crate::number::is_number;
use crate::text::is_blank;

/// Cells further right are not read.
pub const MAX_COLUMNS: usize = 256;
/// Each transaction may take a second line, and the file has titles too.
const MAX_LINES: usize = 2 * MAX_ROWS + 1000;
const MAX_GRID_BYTES: usize = 3 * MAX_BYTES;

/// Rows of trimmed cells. Empty rows are left out.
pub struct Grid {
    /// The sheet's name, or empty.
    pub name: String,
    /// Every cell, with nothing between them.
    text: String,
    /// Where each cell starts in `text`, and where the last one ends.
    edges: Vec<u32>,
    rows: Vec<RowEnd>,
}

#[derive(Clone, Copy)]
struct RowEnd {
    line: u32,
    /// An index into `edges`. The next row starts at the same edge.
    last_edge: u32,
}

/// One row of a grid.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub line: u32,
    text: &'a str,
    edges: &'a [u32],
}

impl Grid {
    pub fn new(name: String) -> Self {
        Self {
            name,
            text: String::new(),
            edges: vec![0],
            rows: Vec::new(),
        }
    }

    pub fn unnamed() -> Self {
        Self::new(String::new())
    }

    pub fn push_row(
        &mut self,
        line: u32,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), ReadError> {
        for cell in cells {
            self.push(cell.as_ref());
        }
        self.end_row(line)
    }

    /// Adds a cell to the open row.
    pub fn push(&mut self, cell: &str) {
        if self.open_row_width() < MAX_COLUMNS {
            let cell = without_apostrophes(cell.trim_matches(is_blank));
            self.text.push_str(cell);
            self.edges.push(self.text.len() as u32);
        }
    }

    /// Adds empty cells until the open row has `width`.
    pub fn pad_to(&mut self, width: usize) {
        while self.open_row_width() < width.min(MAX_COLUMNS) {
            self.push("");
        }
    }

    /// The number of cells that were pushed since the last row ended.
    pub fn open_row_width(&self) -> usize {
        self.edges.len() - 1 - self.first_edge(self.rows.len())
    }

    pub fn end_row(&mut self, line: u32) -> Result<(), ReadError> {
        let first_edge = self.first_edge(self.rows.len());
        let is_empty = self.edges[first_edge] as usize == self.text.len();
        if is_empty {
            self.edges.truncate(first_edge + 1);
        } else {
            let last_edge = self.edges.len() as u32 - 1;
            self.rows.push(RowEnd { line, last_edge });
        }

        if self.rows.len() > MAX_LINES {
            Err(ReadError::TooManyRows)
        } else if self.size() > MAX_GRID_BYTES {
            Err(ReadError::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Roughly the bytes held.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(&self.edges[..])
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn record(&self, row: usize) -> Record<'_> {
        let RowEnd { line, last_edge } = self.rows[row];
        Record {
            line,
            text: &self.text,
            edges: &self.edges[self.first_edge(row)..=last_edge as usize],
        }
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records_in(0..self.len())
    }

    pub fn records_in(
        &self,
        rows: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone {
        rows.map(|row| self.record(row))
    }

    fn first_edge(&self, row: usize) -> usize {
        match row {
            0 => 0,
            _ => self.rows[row - 1].last_edge as usize,
        }
    }
}

/// Apostrophes stop a spreadsheet from taking text for a number.
fn without_apostrophes(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(text) => text.strip_suffix('\'').unwrap_or(text).trim(),
        None => cell,
    }
}

impl<'a> Record<'a> {
    pub fn len(self) -> usize {
        self.edges.len() - 1
    }

    /// Empty past the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        match self.edges.get(column + 1) {
            Some(&end) => &self.text[self.edges[column] as usize..end as usize],
            None => "",
        }
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// The cells that are not empty.
    pub fn filled(self) -> impl Iterator<Item = &'a str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The column of the first date, if another column has a number.
    pub fn date_beside_number(self) -> Option<usize> {
        let date_column = self.cells().position(is_date)?;
        let has_number = self
            .cells()
            .enumerate()
            .any(|(column, cell)| column != date_column && is_number(cell));
        has_number.then_some(date_column)
    }

    /// Whether the row looks like a transaction.
    pub fn has_date_and_number(self) -> bool {
        self.date_beside_number().is_some()
    }

    /// Whether the row has no date and no number, like a header.
    pub fn is_words(self) -> bool {
        !self.cells().any(is_value)
    }
}

/// Whether a cell is a date or a number.
pub fn is_value(cell: &str) -> bool {
    is_date(cell) || is_number(cell)
}
