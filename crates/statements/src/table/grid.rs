//! The cells of a sheet, stored compactly.

use std::ops::Range;

use crate::date::WrittenDate;
use crate::number::Number;
use crate::text::is_blank;
use crate::{MAX_BYTES, MAX_ROWS, ReadError};

/// Cells further right are not read.
pub const MAX_COLUMNS: usize = 256;
/// Each transaction may take a second line, and the file has titles too.
const MAX_LINES: usize = 2 * MAX_ROWS + 1000;

/// Rows of trimmed cells. Empty rows are left out.
pub struct Grid {
    pub name: String,
    text: String,
    /// Where each cell starts in `text`, and where the last one ends.
    edges: Vec<u32>,
    /// Each row's line, and the index of the edge that ends it.
    rows: Vec<(u32, u32)>,
}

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

    fn row_start(&self, row: usize) -> usize {
        row.checked_sub(1)
            .map_or(0, |above| self.rows[above].1 as usize)
    }

    /// The number of cells in the unfinished row.
    pub fn width(&self) -> usize {
        self.edges.len() - 1 - self.row_start(self.rows.len())
    }

    pub fn push(&mut self, cell: &str) {
        if self.width() < MAX_COLUMNS {
            // Apostrophes stop a spreadsheet from taking text for a number.
            let cell = cell.trim_matches(is_blank);
            self.text.push_str(
                cell.strip_prefix('\'')
                    .map_or(cell, |text| text.strip_suffix('\'').unwrap_or(text).trim()),
            );
            self.edges.push(self.text.len() as u32);
        }
    }

    pub fn pad_to(&mut self, width: usize) {
        (self.width()..width.min(MAX_COLUMNS)).for_each(|_| self.push(""));
    }

    pub fn end_row(&mut self, line: u32) -> Result<(), ReadError> {
        let start = self.row_start(self.rows.len());
        if self.edges[start] as usize == self.text.len() {
            self.edges.truncate(start + 1);
        } else {
            self.rows.push((line, self.edges.len() as u32 - 1));
        }
        match (self.rows.len() > MAX_LINES, self.size() > 3 * MAX_BYTES) {
            (true, _) => Err(ReadError::TooManyRows),
            (_, true) => Err(ReadError::TooLarge),
            _ => Ok(()),
        }
    }

    /// Roughly the bytes held.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(&self.edges[..])
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn record(&self, row: usize) -> Record<'_> {
        let (line, end) = self.rows[row];
        Record {
            line,
            text: &self.text,
            edges: &self.edges[self.row_start(row)..=end as usize],
        }
    }

    pub fn records(
        &self,
        rows: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone {
        rows.map(|row| self.record(row))
    }
}

impl<'a> Record<'a> {
    pub fn len(self) -> usize {
        self.edges.len() - 1
    }

    /// Empty past the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        self.edges.get(column + 1).map_or("", |&end| {
            &self.text[self.edges[column] as usize..end as usize]
        })
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> impl Iterator<Item = &'a str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The column of the date, if the row has a date and a number, as a transaction does.
    pub fn date_beside_number(self) -> Option<usize> {
        let date = self
            .cells()
            .position(|cell| WrittenDate::parse(cell).is_some())?;
        self.cells()
            .enumerate()
            .any(|(column, cell)| column != date && Number::parse(cell).is_some())
            .then_some(date)
    }

    /// Whether the row has no date and no number, as a header has not.
    pub fn is_words(self) -> bool {
        !self.cells().any(is_value)
    }
}

pub fn is_value(cell: &str) -> bool {
    WrittenDate::parse(cell).is_some() || Number::parse(cell).is_some()
}
