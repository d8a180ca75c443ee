//! The table of a card or a change, written in the user's formats.

use agent::Cell;
use ledger::EditTable;

use crate::dates;

pub struct WrittenTable {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

pub struct Column {
    pub name: String,
    /// For CSS.
    pub class: &'static str,
}

impl WrittenTable {
    pub fn new(names: &[String], rows: &[Vec<Cell>], locale: &str) -> Self {
        let column = |(index, name): (usize, &String)| Column {
            name: name.clone(),
            class: class_of(rows.iter().filter_map(|row| row.get(index))),
        };
        let write = |cell: &Cell| cell.written(&|date| dates::written(date, locale));
        Self {
            columns: names.iter().enumerate().map(column).collect(),
            rows: rows
                .iter()
                .map(|row| row.iter().map(write).collect())
                .collect(),
        }
    }

    pub fn of_edits(table: &EditTable, locale: &str) -> Self {
        let cells =
            |row: &Vec<ledger::Cell>| row.iter().cloned().map(finance_tools::card_cell).collect();
        let rows: Vec<Vec<Cell>> = table.rows.iter().map(cells).collect();
        Self::new(&table.columns, &rows, locale)
    }
}

fn class_of<'a>(mut cells: impl Iterator<Item = &'a Cell> + Clone) -> &'static str {
    if cells.clone().any(Cell::is_number) {
        "number"
    } else if cells.any(Cell::is_date) {
        "nowrap"
    } else {
        ""
    }
}
