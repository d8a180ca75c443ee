//! The form in which texts are compared with the lists.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Only the start of a long text is read.
const MAX_WORDS: usize = 30;

/// Runs of letters or of digits, in lower case and without accents. Banks drop apostrophes, "and"
/// and "the" at will, so those are left out.
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text);
    let words = folded
        .split_whitespace()
        .filter(|word| !matches!(*word, "and" | "the"));
    words.take(MAX_WORDS).map(str::to_owned).collect()
}

/// The same for "Wal-Mart" and "WALMART". `derive.mjs` makes the directory's keys alike.
pub fn key(text: &str) -> String {
    words(text).concat()
}

/// The key of a listed text, and its key at banks that write "ae" for "ä" or "oe" for "ø".
pub fn keys(text: &str) -> Vec<String> {
    let mut keys = vec![key(text)];
    if !text.is_ascii() {
        let spelled_out = text
            .to_lowercase()
            .replace('ä', "ae")
            .replace(['ö', 'ø'], "oe")
            .replace('ü', "ue")
            .replace('å', "aa");
        keys.push(key(&spelled_out));
        keys.dedup();
    }
    keys
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The lines of a list as their headings and the rest.
pub fn list_lines(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(": "))
}

/// The keys of the words that a list has under `heading`.
pub fn listed_keys(list: &'static str, heading: &str) -> HashSet<String> {
    list_lines(list)
        .filter(|line| line.0 == heading)
        .flat_map(|(_, entries)| entries.split(' '))
        .flat_map(keys)
        .collect()
}

/// The two halves of a heading such as "Fuel in au nz".
pub fn category_and_countries(heading: &str) -> (&str, &str) {
    heading.split_once(" in ").unwrap_or((heading, ""))
}

fn fold(text: &str) -> String {
    let lower = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        let unaccented = text.nfkd().filter(|&c| !is_combining_mark(c));
        unaccented.flat_map(char::to_lowercase).collect()
    };
    let mut folded = String::with_capacity(lower.len());
    let mut was_digit = false;
    for c in lower.chars() {
        if c.is_ascii_digit() != was_digit {
            folded.push(' ');
            was_digit = !was_digit;
        }
        match c {
            '\'' | '’' | '`' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            _ if c.is_alphanumeric() => folded.push(c),
            _ => folded.push(' '),
        }
    }
    folded
}
