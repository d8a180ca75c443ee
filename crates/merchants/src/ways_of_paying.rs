//! Payees that are only a way of paying.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::words::{is_number, listed_keys, words};

const LIST: &str = include_str!("../data/ways-of-paying.txt");

static WAYS: LazyLock<HashSet<String>> = LazyLock::new(|| listed_keys(LIST, "way"));
static BESIDE: LazyLock<HashSet<String>> = LazyLock::new(|| listed_keys(LIST, "beside"));

/// As "Check", "Cash Deposit" and "Venmo" are. Two rows with such a payee need have nothing in common.
pub fn is_way_of_paying(payee: &str) -> bool {
    let words = words(payee);
    let names_nobody =
        |word: &String| WAYS.contains(word) || BESIDE.contains(word) || is_number(word);
    words.iter().any(|word| WAYS.contains(word)) && words.iter().all(names_nobody)
}
