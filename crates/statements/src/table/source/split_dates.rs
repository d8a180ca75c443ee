//! Exports that give the year, the month and the day a column each.

use crate::ReadError;
use crate::date::is_date;
use crate::table::grid::{Grid, Record};
use crate::words::DATE_PARTS;
use crate::words::sense::{DAY, MONTH, YEAR};

const ROWS_TO_SEARCH: usize = 30;

/// Replaces the three columns with one. Other tables stay as they are.
pub fn join(grid: Grid) -> Result<Grid, ReadError> {
    let rows_with_next = grid.len().saturating_sub(1);
    let found = (0..rows_with_next.min(ROWS_TO_SEARCH)).find_map(|row| DateColumns::at(&grid, row));
    let Some(date) = found else {
        return Ok(grid);
    };
    let mut joined = Grid::new(grid.name.clone());
    for (row, record) in grid.records().enumerate() {
        let is_title = row < date.header_row;
        for (column, cell) in record.cells().enumerate() {
            if is_title || !date.columns().contains(&column) {
                joined.push(cell);
            } else if column == date.year && row == date.header_row {
                joined.push("Date");
            } else if column == date.year {
                joined.push(&date.text(record));
            }
        }
        joined.end_row(record.line)?;
    }
    Ok(joined)
}

struct DateColumns {
    header_row: usize,
    year: usize,
    month: usize,
    day: usize,
}

impl DateColumns {
    /// The columns that this row names, if the row below has its date there and nowhere else.
    fn at(grid: &Grid, header_row: usize) -> Option<Self> {
        let header = grid.record(header_row);
        // In "Booking day (year)" the last word names the part.
        let sense = |name: &str| DATE_PARTS.sense(name.rsplit(['(', '（']).next().unwrap_or(name));
        let column = |part| header.cells().position(|name| sense(name) == part);
        let date = Self {
            header_row,
            year: column(YEAR)?,
            month: column(MONTH)?,
            day: column(DAY)?,
        };
        let below = grid.record(header_row + 1);
        (!below.has_date_and_number() && is_date(&date.text(below))).then_some(date)
    }

    fn columns(&self) -> [usize; 3] {
        [self.year, self.month, self.day]
    }

    fn text(&self, record: Record<'_>) -> String {
        let parts = self.columns().map(|column| record.cell(column));
        parts.join("-").trim_matches('-').to_owned()
    }
}
