//! Telling whether a row of a file and a line on record name the same payee.

use ledger::ImportedLine;

use crate::convert::ConvertedRow;
use crate::stored::Stored;
use crate::wording::{Names, are_alike};

pub(super) struct Payees<'a> {
    rows: &'a [ConvertedRow],
    row_names: Names,
    stored: &'a Stored,
    stored_names: Names,
}

impl<'a> Payees<'a> {
    pub fn new(rows: &'a [ConvertedRow], stored: &'a Stored) -> Self {
        Self {
            rows,
            row_names: Names::new(rows.len()),
            stored,
            stored_names: Names::new(stored.rows.len()),
        }
    }

    /// `index` is into the file's rows. A line keeps only a digest, so its words are its transaction's.
    pub fn agree(&self, index: usize, old: &ImportedLine) -> bool {
        let row = &self.rows[index];
        if row.line.text == old.text {
            return true;
        }
        self.stored
            .index_of(old.transaction_id)
            .is_some_and(|old_index| {
                are_alike(
                    self.row_names.of(index, &row.transaction),
                    self.stored_names
                        .of(old_index, &self.stored.rows[old_index]),
                )
            })
    }
}
