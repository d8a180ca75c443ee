//! Telling a person's surname from the trade or the brand that is spelt like it.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::words::listed_keys;

/// A title may have an initial or a given name after it.
const MAX_WORDS_AFTER_TITLE: usize = 2;

static TITLES: LazyLock<HashSet<String>> = LazyLock::new(|| listed("title"));
static GIVEN_NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| listed("given name"));
static TRADE_SURNAMES: LazyLock<HashSet<String>> = LazyLock::new(|| listed("trade"));
static PRACTICES: LazyLock<HashSet<String>> = LazyLock::new(|| listed("practice"));

/// Whether the next word is likely a surname, as after "Mr J" or "Marie".
pub fn expects_surname(before: &[String]) -> bool {
    let mut nearest = before.iter().rev().take(MAX_WORDS_AFTER_TITLE);
    before.last().is_some_and(|last| GIVEN_NAMES.contains(last))
        || nearest.any(|word| TITLES.contains(word))
}

/// As "Hilton Plumbing" does.
pub fn starts_with_owner(words: &[String]) -> bool {
    words.get(1).is_some_and(|word| PRACTICES.contains(word))
}

/// As "Barber" is, and "Plumbing" is not.
pub fn is_trade_and_surname(word: &str) -> bool {
    TRADE_SURNAMES.contains(word)
}

fn listed(heading: &str) -> HashSet<String> {
    listed_keys(include_str!("../data/people.txt"), heading)
}
