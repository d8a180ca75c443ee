//! Telling a note that says something from a bank's filler.

use ledger::text::fold;
use merchants::is_place_or_filler;

/// What banks put in a column of details or references when they have nothing to say.
const PLACEHOLDERS: [&str; 15] = [
    "debit",
    "credit",
    "check",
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

pub(crate) fn adds_nothing(note: &str, bank_text: &str) -> bool {
    if note.is_empty() || is_placeholder(note) {
        return true;
    }
    // A note that only repeats a word or two of the bank's text, such as "Rent", may be the user's.
    let is_noise = |word: &str| is_placeholder(word) || is_reference(word);
    let words: Vec<&str> = note.split_whitespace().collect();
    // A card's own code, which may happen to have no digit, its reference and the text again.
    if let [code, reference, text @ ..] = words.as_slice()
        && is_code(code)
        && is_reference(reference)
        && repeats_with_place(text, bank_text)
    {
        return true;
    }
    let says_nothing_new = |word: &&str| is_noise(word) || bank_text.contains(word);
    words.iter().any(|word| is_noise(word)) && words.iter().all(says_nothing_new)
}

fn repeats_with_place(words: &[&str], bank_text: &str) -> bool {
    let repeated = words.iter().take_while(|word| bank_text.contains(**word));
    let (repeated, rest) = words.split_at(repeated.count());
    let is_place = match rest {
        [] => true,
        [town @ .., state] => is_place_or_filler(&town.join(" ")) && is_place_or_filler(state),
    };
    !repeated.is_empty() && is_place
}

fn is_placeholder(text: &str) -> bool {
    let text = fold(text).replace(['/', ':'], " ");
    PLACEHOLDERS.contains(&text.trim())
}

fn is_reference(word: &str) -> bool {
    is_code(word) && word.contains(|c: char| c.is_ascii_digit())
}

fn is_code(word: &str) -> bool {
    let is_capital_or_digit = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit();
    word.len() >= MIN_REFERENCE_CHARS && word.chars().all(is_capital_or_digit)
}
