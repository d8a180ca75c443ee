//! HTML tables and SpreadsheetML, which banks often save as `.xls`.

use super::grid::Grid;
use super::workbook::number_text;
use crate::ReadError;
use crate::tags::tags;
use crate::text::tidy;

struct Cell {
    text: String,
    /// How many columns it covers.
    span: usize,
}

pub fn sheets(text: &str) -> Result<Vec<Grid>, ReadError> {
    let mut grids = Vec::new();
    let (mut grid, mut line, mut cell) = (Grid::new(String::new()), 1, None::<Cell>);
    for tag in tags(text) {
        let name = tag.name.as_str();
        if matches!(
            name,
            "TD" | "TH" | "CELL" | "TR" | "ROW" | "TABLE" | "WORKSHEET" | "COMMENT"
        ) && let Some(cell) = cell.take()
        {
            let end = grid.width().saturating_add(cell.span);
            grid.push(&tidy(&cell.text));
            grid.pad_to(end);
        }
        match name {
            "WORKSHEET" if tag.closes => {
                grids.push(std::mem::replace(&mut grid, Grid::new(String::new())))
            }
            "TR" | "ROW" | "TABLE" => grid.end_row(std::mem::replace(&mut line, tag.line))?,
            "TD" | "TH" | "CELL" if !tag.closes => {
                grid.pad_to(tag.number("index").unwrap_or(1).saturating_sub(1));
                let span = tag
                    .number("colspan")
                    .or(tag.number("mergeacross").map(|more| more.saturating_add(1)));
                cell = Some(Cell {
                    text: String::new(),
                    span: span.unwrap_or(1),
                });
            }
            _ => {}
        }
        if let Some(cell) = &mut cell {
            if matches!(name, "BR" | "P" | "DIV") {
                cell.text.push(' ');
            }
            let text = tag.text();
            let number = text
                .parse()
                .ok()
                .filter(|_| name == "DATA" && tag.mentions("\"Number\""));
            cell.text.push_str(&number.map_or(text, number_text));
        }
    }
    if cell.is_some() || grid.width() > 0 {
        return Err(ReadError::cut_short());
    }
    grids.push(grid);
    Ok(grids)
}
