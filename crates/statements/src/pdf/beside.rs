//! What is printed beside a table: more of the same list, or a box of something else.

use pdf_text::Span;

use super::columns::Columns;
use super::header::Header;
use super::line::{Item, Line};
use crate::words::sense::*;

/// Under no column.
const NOWHERE: Span = Span {
    left: 0.0,
    right: 0.0,
};

/// Cheques are often listed two or three abreast. This moves each one under the first.
pub fn stack_lists(lines: &[&Line]) -> Option<Vec<Line>> {
    let is_abreast = |line: &&Line| records(line).count() > 1;
    let abreast: Vec<&Line> = lines.iter().copied().filter(is_abreast).collect();
    let whole_rows = abreast.iter().filter(|line| is_one_row(line)).count();
    if whole_rows * 2 > abreast.len() {
        return None;
    }
    let first_record = records(abreast.first()?).next()?;
    let amount_column = first_record.last()?.span;
    let date_column = first_record.iter().find(|item| item.date().is_some())?.span;

    let mut stacked = Vec::new();
    for line in lines {
        for record in records(line) {
            let mut items = record.to_vec();
            for item in &mut items {
                item.span = match (item.date(), item.amount()) {
                    (Some(_), _) => date_column,
                    (_, Some(_)) => amount_column,
                    _ => NOWHERE,
                };
            }
            stacked.push(Line { items, ..**line });
        }
    }
    Some(stacked)
}

/// The runs of a line's items that have a date and end on an amount.
fn records(line: &Line) -> impl Iterator<Item = &[Item]> {
    let runs = line.items.split_inclusive(|item| item.amount().is_some());
    runs.filter(|run| {
        let is_date_cell = |item: &Item| item.date().is_some() && item.stands_apart;
        run.iter().any(is_date_cell) && run.last().is_some_and(|last| last.amount().is_some())
    })
}

/// A value date and a balance after the amount look like a second record, but have no text.
fn is_one_row(line: &Line) -> bool {
    let mut have_text = records(line).map(|record| record.iter().any(Item::is_text));
    have_text.next() == Some(true) && have_text.all(|has_text| !has_text)
}

/// Leaves out what stands to the right of a table that ends on a column of amounts.
pub fn without_box(lines: &[&Line], header: &Header, columns: &Columns) -> Option<Vec<Line>> {
    let last_name = header.names.iter().rfind(|name| !name.sense.is_empty())?;
    let names_text = header.names.iter().any(|name| name.sense.any(TEXT | PAYEE));
    if !names_text || !last_name.is_money() {
        return None;
    }
    let money = columns.money.iter().map(|column| column.span);
    let spans = money.chain(columns.dates.iter().copied());
    let table = spans.fold(last_name.span, Span::union);

    let mut trimmed = Vec::new();
    for &line in lines {
        let mut line = line.clone();
        line.items.retain(|item| item.span.left < table.right);
        if !line.items.is_empty() {
            trimmed.push(line);
        }
    }
    Some(trimmed)
}
