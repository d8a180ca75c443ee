//! CSV: one line for each transaction, or for each part of a split.

use ledger::{Category, Money, Part, Transaction};

use super::books::Books;
use crate::spreadsheet::{inert, new_file};

const HEADER: [&str; 11] = [
    "Date", "Account", "Payee", "Category", "Type", "Amount", "Currency", "Note", "Group",
    "Member", "Tags",
];

pub(super) fn write(books: &Books) -> Vec<u8> {
    let catalog = &books.catalog;
    let mut writer = new_file();
    // Each of the last two columns is left out where no row has anything for it.
    let has_member = |row| !catalog.member_of(row).is_empty();
    let has_members = books.transactions.iter().any(has_member);
    let has_tags = books
        .transactions
        .iter()
        .any(|row| !row.all_tags().is_empty());
    let is_written = |heading: &str| match heading {
        "Member" => has_members,
        "Tags" => has_tags,
        _ => true,
    };
    let mut write = |cells: [&str; 11]| {
        let written = HEADER
            .into_iter()
            .zip(cells)
            .filter(|(heading, _)| is_written(heading));
        writer
            .write_record(written.map(|(_, cell)| cell))
            .expect("memory takes any write")
    };
    write(HEADER);
    for row in &books.transactions {
        for part in row.entries() {
            let category = part.category_id.and_then(|id| catalog.category(id));
            write([
                &row.date.to_string(),
                &inert(catalog.account_name(row.account_id)),
                &inert(&row.payee),
                &inert(category.map_or("", |category| &category.name)),
                part.kind.as_str(),
                &Money::new(part.flow, row.currency).decimal(),
                row.currency.code(),
                &inert(&both_notes(row, &part)),
                &inert(category.and_then(Category::group).unwrap_or_default()),
                &inert(catalog.member_of(row)),
                &inert(&part.tags.to_string()),
            ]);
        }
    }
    writer.into_inner().expect("memory takes any write")
}

fn both_notes(row: &Transaction, part: &Part) -> String {
    let mut notes = vec![row.note.as_str(), &part.note];
    notes.retain(|note| !note.is_empty());
    notes.join(" · ")
}
