//! Leaving out the notes that say nothing.

use ledger::Source;
use ledger::text::fold;

use super::state::Plan;

/// What banks put in a column of details or references when they have nothing to say.
const PLACEHOLDERS: [&str; 14] = [
    "debit",
    "credit",
    "dslip",
    "pos",
    "ach",
    "ref",
    "reference",
    "nonref",
    "notprovided",
    "null",
    "n a",
    "no description",
    "not provided",
    "not available",
];
/// A shorter code may be a cheque's or an invoice's number, or a year.
const MIN_REFERENCE_CHARS: usize = 8;

/// What the user wrote in a finance app is always kept.
pub(super) fn drop_empty_notes(plan: &mut Plan) {
    for row in &mut plan.rows.new {
        let transaction = &mut row.transaction;
        let is_from_bank = row.labels.source != Source::User && !transaction.bank_text.is_empty();
        if is_from_bank && adds_nothing(&transaction.note, &transaction.bank_text) {
            transaction.note.clear();
        }
    }
}

fn adds_nothing(note: &str, bank_text: &str) -> bool {
    if note.is_empty() || is_placeholder(note) {
        return true;
    }
    // A note that only repeats a word or two of the bank's text, such as "Rent", may be the user's.
    let is_noise = |word: &str| is_placeholder(word) || is_reference(word);
    let words = || note.split_whitespace();
    words().any(is_noise) && words().all(|word| is_noise(word) || bank_text.contains(word))
}

fn is_placeholder(text: &str) -> bool {
    let text = fold(text).replace(['/', ':'], " ");
    PLACEHOLDERS.contains(&text.trim())
}

fn is_reference(word: &str) -> bool {
    let is_code = word
        .chars()
        .all(|c| c.is_ascii_digit() || c.is_ascii_uppercase());
    is_code && word.len() >= MIN_REFERENCE_CHARS && word.contains(|c: char| c.is_ascii_digit())
}
