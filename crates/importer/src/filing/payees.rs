//! Telling an import's name for a row from the user's.

use ledger::{Transaction, cleaned_text, merchant_of};

/// Whether the payee is the one that an import gives, or gave before it knew merchants.
pub(crate) fn is_named_by_import(row: &Transaction) -> bool {
    row.payee == merchant_of(&row.bank_text, row.currency).name
        || row.payee == cleaned_text(&row.bank_text)
}
