//! The sentence for a change set whose maker gave it none.

use crate::catalog::Catalog;
use crate::change::ChangeSet;
use crate::describe::counts_in_words;
use crate::money::Locale;
use crate::rows::{Transaction, TransactionType};

pub(super) fn summary_of(changes: &ChangeSet, catalog: &Catalog, locale: &Locale) -> String {
    match changes.transactions.as_slice() {
        [only] if only.is_insert() => logged(only.row(), catalog, locale),
        _ => counts_in_words(changes),
    }
}

/// Such as "Log $12.00 at Noodle Bar under Dining".
fn logged(row: &Transaction, catalog: &Catalog, locale: &Locale) -> String {
    let what = match row.kind {
        TransactionType::Expense if row.is_refund() => "a refund of ",
        TransactionType::Expense => "",
        TransactionType::Income if row.flow < 0 => "returned income of ",
        TransactionType::Income => "income of ",
        TransactionType::Transfer => "a transfer of ",
    };
    let preposition = match row.kind {
        TransactionType::Expense if !row.is_refund() => "at",
        _ if row.flow < 0 => "to",
        _ => "from",
    };
    let mut summary = format!("Log {what}{}", locale.money(row.money().abs()));
    if !row.payee.is_empty() {
        summary += &format!(" {preposition} {}", row.payee);
    }
    if row.category_id.is_some() {
        summary += &format!(" under {}", catalog.category_name(row.category_id));
    }
    summary
}
