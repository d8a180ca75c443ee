//! Telling whether two rows name the same payee.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use ledger::Transaction;
use ledger::text::fold;

use super::meaning::{names_nobody, words};

/// A shorter word is no evidence of who was paid.
const MIN_WORD_BYTES: usize = 3;
/// A shorter word may start another by chance.
const MIN_PREFIX_BYTES: usize = 4;

/// The words of folded text that may name a payee.
fn naming_words(folded: &str) -> impl Iterator<Item = &str> {
    words(folded).filter(|word| !names_nobody(word))
}

/// The same for "Amazon.com" and "AMAZON REFUND".
pub(crate) fn payee_key(payee: &str) -> String {
    naming_words(&fold(payee)).collect()
}

/// The same for "AMZN Mktp US" and "Amazon Digital Refund".
pub(crate) fn brand_key(payee: &str) -> String {
    let payee = fold(payee);
    let first_word = naming_words(&payee).find(|word| word.len() >= MIN_WORD_BYTES);
    match first_word.unwrap_or_default() {
        "amzn" => "amazon".into(),
        word => word.into(),
    }
}

/// For each row of a list, the words that may name its payee. Most rows are never compared, so a
/// row's words are found when first needed.
pub(crate) struct Names(Vec<OnceCell<String>>);

impl Names {
    pub fn new(row_count: usize) -> Self {
        Self(vec![OnceCell::new(); row_count])
    }

    /// Sorted, with a space between them. `row` is the one at `index` in the list.
    pub fn of(&self, index: usize, row: &Transaction) -> &str {
        self.0[index].get_or_init(|| {
            let text = fold(&format!("{} {} {}", row.payee, row.bank_text, row.note));
            let words: BTreeSet<&str> = naming_words(&text).filter(|word| word.len() > 1).collect();
            Vec::from_iter(words).join(" ")
        })
    }

    /// Those that are long enough to be evidence.
    pub fn long_words(&self, index: usize, row: &Transaction) -> impl Iterator<Item = &str> {
        long_words(self.of(index, row))
    }
}

/// Whether the [`Names`] of two rows are the same, or share a word.
pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    let are_same = a == b && !a.is_empty();
    are_same || long_words(a).any(|word| b.split(' ').any(|other| are_one_word(word, other)))
}

fn long_words(names: &str) -> impl Iterator<Item = &str> {
    names.split(' ').filter(|word| word.len() >= MIN_WORD_BYTES)
}

/// Banks cut words short, and run them together with the next.
fn are_one_word(a: &str, b: &str) -> bool {
    let starts =
        |short: &str, long: &str| short.len() >= MIN_PREFIX_BYTES && long.starts_with(short);
    a == b || starts(a, b) || starts(b, a)
}
