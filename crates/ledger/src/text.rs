//! Users' text: its bounds, and comparing it without regard to case.

use std::cmp::Ordering;

use strum::VariantArray;

use crate::error::Result;
use crate::invalid;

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

/// The text tidied, unless nothing is left of it.
pub fn filled(text: &str) -> Option<String> {
    Some(tidy(text)).filter(|text| !text.is_empty())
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
    let digits = group_digits(&count.to_string(), ',', 3);
    format!("{digits} {}", if count == 1 { one } else { many })
}

/// The variant with this name, in any letter case. The error says what `what` can be.
pub fn parse_choice<T: VariantArray + AsRef<str> + Copy>(what: &str, text: &str) -> Result<T> {
    let found = T::VARIANTS
        .iter()
        .find(|variant| variant.as_ref().eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = T::VARIANTS.iter().map(AsRef::as_ref).collect();
        invalid!("{what} is one of: {}.", names.join(", "))
    })
}

/// The last group has three digits, and the others `group_size`.
pub(crate) fn group_digits(digits: &str, mark: char, group_size: usize) -> String {
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        let remaining = digits.len() - index;
        let starts_group = remaining >= 3 && (remaining - 3).is_multiple_of(group_size);
        if index > 0 && starts_group {
            grouped.push(mark);
        }
        grouped.push(digit);
    }
    grouped
}

pub fn fold_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'ς' => 'σ',
        'ı' => 'i',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

pub fn compare_folded(a: &str, b: &str) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    a.chars().map(fold_char).cmp(b.chars().map(fold_char))
}

pub fn check_length(what: &str, text: &str, max_chars: usize) -> Result<()> {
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

pub(crate) fn check_label(what: &str, text: Option<&str>) -> Result<()> {
    check_length(what, text.unwrap_or_default(), MAX_LABEL_CHARS)
}

pub(crate) fn check_person(what: &str, name: Option<&str>) -> Result<()> {
    check_length(what, name.unwrap_or_default(), MAX_NAME_CHARS)
}

pub(crate) fn check_required(what: &str, text: &str, max_chars: usize) -> Result<()> {
    if text.trim().is_empty() {
        return Err(invalid!("{what} cannot be empty."));
    }
    check_length(what, text, max_chars)
}
