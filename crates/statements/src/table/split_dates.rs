//! Exports that give the year, the month and the day a column each.

use super::grid::{Grid, Record};
use crate::ReadError;
use crate::date::WrittenDate;
use crate::words::*;

const ROWS_TO_SEARCH: usize = 30;

/// Replaces the three columns with one. Other tables stay as they are.
pub fn join(grid: Grid) -> Result<Grid, ReadError> {
    let Some((header, parts)) = (0..grid.len().saturating_sub(1).min(ROWS_TO_SEARCH))
        .find_map(|row| Some((row, parts(grid.record(row), grid.record(row + 1))?)))
    else {
        return Ok(grid);
    };
    let mut joined = Grid::new(grid.name.clone());
    for (row, record) in grid.records(0..grid.len()).enumerate() {
        for (at, cell) in record.cells().enumerate() {
            if row < header || !parts.contains(&at) {
                joined.push(cell);
            } else if at == parts[0] && row == header {
                joined.push("Date");
            } else if at == parts[0] {
                joined.push(&date(record, parts));
            }
        }
        joined.end_row(record.line)?;
    }
    Ok(joined)
}

/// The columns of the year, month and day, if `first` has its date there and nowhere else.
fn parts(header: Record<'_>, first: Record<'_>) -> Option<[usize; 3]> {
    // In "Booking day (year)" the last word names the part.
    let sense = |name: &str| DATE_PARTS.sense(name.rsplit(['(', '（']).next().unwrap_or(name));
    let column = |part| header.cells().position(|name| sense(name) == part);
    let parts = [column(YEAR)?, column(MONTH)?, column(DAY)?];
    (first.date_beside_number().is_none() && WrittenDate::parse(&date(first, parts)).is_some())
        .then_some(parts)
}

fn date(record: Record<'_>, parts: [usize; 3]) -> String {
    parts
        .map(|at| record.cell(at))
        .join("-")
        .trim_matches('-')
        .to_owned()
}
