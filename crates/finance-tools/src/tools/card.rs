//! A change set's description as an approval card, and the parts that all cards share.

use agent::{Card, Cell, Section};
use ledger::text::counted;
use ledger::{CellValue, Description, Total};

/// `intro` goes above the change set's own tables.
pub(crate) fn change_card(description: Description, intro: Vec<Section>) -> Card {
    let mut sections = Vec::new();
    // The total of one row is on that row.
    if description.transactions > 1 && !description.totals.is_empty() {
        sections.push(totals_note(&description.totals));
    }
    sections.extend(intro);
    for edits in description.tables {
        let rows = edits
            .rows
            .into_iter()
            .map(|row| row.into_iter().map(card_cell).collect())
            .collect();
        sections.push(Section::Table {
            title: edits.title,
            columns: edits.columns,
            rows,
        });
        if edits.omitted > 0 {
            sections.push(omitted_note(edits.omitted));
        }
    }
    Card {
        summary: description.summary,
        sections,
    }
}

/// A cell of a described change, as a card holds it.
pub fn card_cell(cell: ledger::Cell) -> Cell {
    match cell.before {
        Some(before) => Cell::change(value_cell(before), value_cell(cell.value)),
        None => value_cell(cell.value),
    }
}

pub(crate) fn table(title: &str, columns: &[&str], rows: Vec<Vec<Cell>>) -> Section {
    Section::Table {
        title: title.to_owned(),
        columns: columns.iter().map(ToString::to_string).collect(),
        rows,
    }
}

/// Follows a table that shows only some of its rows.
pub(crate) fn omitted_note(count: usize) -> Section {
    Section::Note(format!("And {}.", counted(count, "more", "more")))
}

fn totals_note(totals: &[Total]) -> Section {
    let totals: Vec<String> = totals
        .iter()
        .map(|total| format!("{}: {}", total.label, total.text))
        .collect();
    Section::Note(totals.join(" · "))
}

fn value_cell(value: CellValue) -> Cell {
    match value {
        CellValue::Text(text) => Cell::Text(text),
        CellValue::Date(date) => Cell::Date(date),
        CellValue::Number(number) => Cell::Number(number),
    }
}
