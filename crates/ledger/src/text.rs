//! Users' text: its bounds, and comparing it without regard to case.

use std::cmp::Ordering;

use crate::Result;
use crate::error::invalid;

/// For the name of an account or a category.
pub const MAX_NAME_CHARS: usize = 100;
/// For a payee, a rule's text, a bank's id or account number, and a file's name.
pub const MAX_LABEL_CHARS: usize = 300;
/// For a note or the bank's own text.
pub const MAX_NOTE_CHARS: usize = 2000;
pub const MAX_MEMORY_CHARS: usize = 200;

/// One line with single spaces and no control characters.
pub fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// At most `max_chars` characters, the last an ellipsis if any were cut.
pub fn clip(text: &str, max_chars: usize) -> String {
    match text.chars().nth(max_chars) {
        None => text.to_owned(),
        Some(_) => text
            .chars()
            .take(max_chars.saturating_sub(1))
            .chain(['…'])
            .collect(),
    }
}

/// The form in which names are compared.
pub fn fold(text: &str) -> String {
    text.chars().map(fold_char).collect()
}

pub fn same_name(a: &str, b: &str) -> bool {
    compare_folded(a, b).is_eq()
}

/// "1 rule", "1,200 rules".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    let digits = crate::Locale::default().group_digits(&count.to_string());
    format!("{digits} {}", if count == 1 { one } else { many })
}

pub(crate) fn fold_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'ς' => 'σ',
        'ı' => 'i',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

pub(crate) fn compare_folded(a: &str, b: &str) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    a.chars().map(fold_char).cmp(b.chars().map(fold_char))
}

pub(crate) fn check_length(what: &str, text: &str, max_chars: usize) -> Result<()> {
    if text.len() > max_chars && text.chars().count() > max_chars {
        return Err(invalid!(
            "{what} can be at most {max_chars} characters long. Shorten it."
        ));
    }
    if text.contains('\0') {
        return Err(invalid!("{what} cannot hold a NUL character. Remove it."));
    }
    Ok(())
}

pub(crate) fn check_required(what: &str, text: &str, max_chars: usize) -> Result<()> {
    if text.trim().is_empty() {
        return Err(invalid!("{what} cannot be empty."));
    }
    check_length(what, text, max_chars)
}
