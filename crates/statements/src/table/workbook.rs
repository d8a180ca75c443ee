//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use super::grid::Grid;
use crate::archive::{check_size, unreadable};
use crate::{MAX_UNPACKED_BYTES, ReadError};

pub fn sheets(bytes: &[u8]) -> Result<Vec<Grid>, ReadError> {
    if bytes.starts_with(b"PK") {
        check_size(bytes)?;
    }
    // calamine can panic on a damaged file.
    std::panic::catch_unwind(|| read_sheets(bytes)).unwrap_or_else(|_| Err(unreadable(())))
}

fn read_sheets(bytes: &[u8]) -> Result<Vec<Grid>, ReadError> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut grids = Vec::new();
    let mut room = MAX_UNPACKED_BYTES;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let (mut grid, mut line) = (Grid::new(sheet.name.clone()), 1);
        let mut put = |row: u32, column: usize, value: &Data| {
            if row.saturating_add(1) != line {
                grid.end_row(std::mem::replace(&mut line, row.saturating_add(1)))?;
            }
            grid.pad_to(column);
            grid.push(&text(value));
            Ok::<(), ReadError>(())
        };
        if let Sheets::Xlsx(xlsx) = &mut workbook {
            // Cell by cell, so that one stray far-off cell cannot ask for a huge rectangle.
            let mut cells = xlsx
                .worksheet_cells_reader(&sheet.name)
                .map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                let (row, column) = cell.get_position();
                put(row, column as usize, &cell.get_value().clone().into())?;
            }
        } else {
            let range = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
            let top = range.start().map_or(0, |(row, _)| row);
            for (row, column, value) in range.used_cells() {
                put(top.saturating_add(row as u32), column, value)?;
            }
        }
        grid.end_row(line)?;
        room = room.checked_sub(grid.size()).ok_or(ReadError::TooLarge)?;
        grids.push(grid);
    }
    Ok(grids)
}

fn text(value: &Data) -> String {
    match value {
        Data::Float(number) => number_text(*number),
        Data::DateTime(moment) if moment.is_datetime() && (1.0..1e6).contains(&moment.as_f64()) => {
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
    let text = format!("{number:.6}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text
        .split_once('.')
        .is_some_and(|(_, decimals)| decimals.len() == 3)
    {
        format!("{text}0")
    } else {
        text.to_owned()
    }
}
