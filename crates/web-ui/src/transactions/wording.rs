//! How these pages and their summaries speak of a transaction.

use std::borrow::Borrow;

use ledger::{Locale, Money, Transaction, TransactionType};

use crate::page::Page;

/// Money in has a plus, so that colour is not the only sign of it.
pub fn signed(page: &Page, flow: impl Borrow<Money>) -> String {
    let flow = flow.borrow();
    let plus = if flow.minor > 0 { "+" } else { "" };
    format!("{plus}{}", page.money(flow))
}

/// Such as "$4.20 at Bakery".
pub fn named(row: &Transaction, locale: &Locale) -> String {
    let amount = locale.money(row.money().abs());
    if row.payee.is_empty() {
        return amount;
    }
    let preposition = if row.flow > 0 {
        "from"
    } else if row.kind == TransactionType::Expense {
        "at"
    } else {
        "to"
    };
    format!("{amount} {preposition} {}", row.payee)
}

/// The end of a summary, for a change that also saves rules with these texts.
pub fn and_rules(patterns: &[String]) -> String {
    match patterns {
        [only] => format!(", and save a rule for “{only}”"),
        several => format!(", and save {} rules", several.len()),
    }
}

/// Says how to save the rest of a change whose rules were refused.
pub fn rules_refused(error: ledger::Error) -> ledger::Error {
    match error {
        ledger::Error::Invalid(problem) => {
            ledger::invalid!("{problem} Nothing was saved. Untick “Always use this category”.")
        }
        other => other,
    }
}
