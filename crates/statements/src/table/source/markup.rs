//! HTML tables and SpreadsheetML, which banks often save as `.xls`.

use super::workbook::number_text;
use crate::ReadError;
use crate::table::grid::Grid;
use crate::tags::{Tag, has_tag, tags};
use crate::text::tidy;

/// Closing tags are often missing, so any of these ends a cell.
const ENDS_CELL: [&str; 8] = [
    "TD",
    "TH",
    "CELL",
    "TR",
    "ROW",
    "TABLE",
    "WORKSHEET",
    "COMMENT",
];

pub fn is_markup(head: &str) -> bool {
    head.starts_with('<') && has_tag(head, &["HTML", "TABLE", "WORKBOOK", "STYLE"])
}

pub fn sheets(text: &str) -> Result<Vec<Grid>, ReadError> {
    let mut grids = Vec::new();
    let mut grid = Grid::unnamed();
    let mut row_line = 1;
    let mut open_cell: Option<Cell> = None;
    for tag in tags(text) {
        let name = tag.name.as_str();
        if ENDS_CELL.contains(&name)
            && let Some(cell) = open_cell.take()
        {
            cell.add_to(&mut grid);
        }
        match name {
            "WORKSHEET" if tag.closes => {
                grids.push(grid);
                grid = Grid::unnamed();
            }
            "TR" | "ROW" | "TABLE" => {
                grid.end_row(row_line)?;
                row_line = tag.line;
            }
            "TD" | "TH" | "CELL" if !tag.closes => {
                // SpreadsheetML leaves out empty cells, and numbers the next one from 1.
                if let Some(column) = tag.number("index") {
                    grid.pad_to(column.saturating_sub(1));
                }
                open_cell = Some(Cell::new(&tag));
            }
            _ => {}
        }
        if let Some(cell) = &mut open_cell {
            cell.add_text_after(&tag);
        }
    }
    if open_cell.is_some() || grid.open_row_width() > 0 {
        return Err(ReadError::cut_short());
    }
    grids.push(grid);
    Ok(grids)
}

struct Cell {
    text: String,
    /// How many columns it covers.
    span: usize,
}

impl Cell {
    fn new(tag: &Tag<'_>) -> Self {
        let merged = tag.number("mergeacross").map(|more| more.saturating_add(1));
        Self {
            text: String::new(),
            span: tag.number("colspan").or(merged).unwrap_or(1),
        }
    }

    fn add_text_after(&mut self, tag: &Tag<'_>) {
        if matches!(tag.name.as_str(), "BR" | "P" | "DIV") {
            self.text.push(' ');
        }
        let text = tag.text();
        let is_numeric_cell = tag.name == "DATA" && tag.mentions("\"Number\"");
        if is_numeric_cell && let Ok(number) = text.parse() {
            self.text.push_str(&number_text(number));
        } else {
            self.text.push_str(&text);
        }
    }

    fn add_to(self, grid: &mut Grid) {
        let end = grid.open_row_width().saturating_add(self.span);
        grid.push(&tidy(&self.text));
        grid.pad_to(end);
    }
}
