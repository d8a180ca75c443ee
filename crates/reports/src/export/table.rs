//! CSV: one line for each transaction, or for each part of a split.

use super::{Books, parts_of};
use crate::spreadsheet::inert;
use ledger::Money;

const HEADER: [&str; 8] = [
    "Date", "Account", "Payee", "Category", "Type", "Amount", "Currency", "Note",
];

pub(super) fn write(
    Books {
        catalog,
        transactions,
        ..
    }: &Books,
) -> Vec<u8> {
    // Text is quoted so that a spreadsheet which splits at semicolons finds no cell inside it.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    let mut write = |cells: [&str; 8]| writer.write_record(cells).expect("memory takes any write");
    write(HEADER);
    for row in transactions {
        for part in parts_of(row) {
            let category = part
                .category_id
                .map_or("", |id| catalog.category_name(Some(id)));
            let notes = [row.note.as_str(), &part.note]
                .into_iter()
                .filter(|note| !note.is_empty());
            write([
                &row.date.to_string(),
                &inert(catalog.account_name(row.account_id)),
                &inert(&row.payee),
                &inert(category),
                part.kind.as_str(),
                &Money::new(part.flow, row.currency).decimal(),
                row.currency.code(),
                &inert(&notes.collect::<Vec<_>>().join(" · ")),
            ]);
        }
    }
    // The byte-order mark makes Excel read it as UTF-8.
    [
        "\u{feff}".as_bytes(),
        &writer.into_inner().expect("memory takes any write"),
    ]
    .concat()
}
