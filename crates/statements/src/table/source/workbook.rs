//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::ops::Range;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use crate::ReadError;
use crate::archive::{cannot_open, check_size, is_zip};
use crate::limits::MAX_UNPACKED_BYTES;
use crate::table::grid::Grid;

/// How an `.xls` file starts. The newer formats are zip archives.
const BINARY_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";
/// The counts of days that are dates. Less than one day is a time.
const DATE_SERIALS: Range<f64> = 1.0..1e6;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    is_zip(bytes) || bytes.starts_with(BINARY_EXCEL)
}

/// The visible sheets.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Grid>, ReadError> {
    if is_zip(bytes) {
        check_size(bytes)?;
    }
    // calamine can panic on a damaged file.
    std::panic::catch_unwind(|| read_sheets(bytes)).unwrap_or_else(|_| Err(cannot_open()))
}

fn read_sheets(bytes: &[u8]) -> Result<Vec<Grid>, ReadError> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| cannot_open())?;
    let mut grids = Vec::new();
    let mut room = MAX_UNPACKED_BYTES;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let grid = read_sheet(&mut workbook, &sheet.name)?;
            room = room.checked_sub(grid.size()).ok_or(ReadError::TooLarge)?;
            grids.push(grid);
        }
    }
    Ok(grids)
}

fn read_sheet(workbook: &mut Workbook<'_>, name: &str) -> Result<Grid, ReadError> {
    let mut sheet = SheetWriter {
        grid: Grid::new(name.to_owned()),
        line: 1,
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, so that one stray far-off cell cannot ask for a huge rectangle.
        let mut cells = xlsx
            .worksheet_cells_reader(name)
            .map_err(|_| cannot_open())?;
        while let Some(cell) = cells.next_cell().map_err(|_| cannot_open())? {
            let (row, column) = cell.get_position();
            sheet.put(row, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(|_| cannot_open())?;
        let top = range.start().map_or(0, |(row, _)| row);
        for (row, column, value) in range.used_cells() {
            sheet.put(top.saturating_add(row as u32), column, value)?;
        }
    }
    sheet.grid.end_row(sheet.line)?;
    Ok(sheet.grid)
}

/// Fills a grid from cells that come row by row, with the empty ones left out.
struct SheetWriter {
    grid: Grid,
    /// The line of the unfinished row.
    line: u32,
}

impl SheetWriter {
    fn put(&mut self, row: u32, column: usize, value: &Data) -> Result<(), ReadError> {
        let line = row.saturating_add(1);
        if line != self.line {
            self.grid.end_row(self.line)?;
            self.line = line;
        }
        self.grid.pad_to(column);
        self.grid.push(&cell_text(value));
        Ok(())
    }
}

fn cell_text(value: &Data) -> String {
    match value {
        Data::Float(number) => number_text(*number),
        Data::DateTime(moment)
            if moment.is_datetime() && DATE_SERIALS.contains(&moment.as_f64()) =>
        {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        Data::DateTime(_) => String::new(),
        other => other.to_string(),
    }
}

/// A numeric cell without the noise of binary arithmetic, and never with three decimals, which
/// could pass for thousands.
pub fn number_text(number: f64) -> String {
    let padded = format!("{number:.6}");
    let text = padded.trim_end_matches('0').trim_end_matches('.');
    match text.split_once('.') {
        Some((_, decimals)) if decimals.len() == 3 => format!("{text}0"),
        _ => text.to_owned(),
    }
}
