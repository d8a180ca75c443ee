//! Reads a date in whatever form it is written.

use super::written::WrittenDate;
use super::{numeric, worded};
use crate::text::{is_blank, plain_digits, split_digits};

const SHORTEST_DATE: usize = 6;
const LONGEST_DATE: usize = 72;
const LEAP_YEAR: u32 = 2000;

/// Reads text that could be nothing but a date.
pub fn parse(text: &str) -> Option<WrittenDate> {
    if !(SHORTEST_DATE..=LONGEST_DATE).contains(&text.len()) || !text.contains(char::is_numeric) {
        return None;
    }
    let text = plain_digits(text);
    let text = text.trim_matches(is_blank);
    numeric::separated(text)
        .or_else(|| numeric::compact(text))
        .or_else(|| worded::parse(text))
}

pub fn is_date(text: &str) -> bool {
    parse(text).is_some()
}

/// Also reads bare numbers and leading dates, for a cell that is known to hold a date.
pub fn parse_expected(text: &str) -> Option<WrittenDate> {
    parse(text)
        .or_else(|| leading_date(text))
        .or_else(|| numeric::bare_number(text))
}

/// A date followed by a document number, or by "as of" and another date. A period is neither.
fn leading_date(text: &str) -> Option<WrittenDate> {
    let (first, rest) = text.split_once(is_blank)?;
    let written = numeric::separated(first)?;
    let has_second_date = rest
        .split(is_blank)
        .any(|word| numeric::separated(word).is_some());
    let is_document_number = rest.starts_with(|c: char| c.is_ascii_digit()) && !has_second_date;
    (is_document_number || rest.starts_with("as of ")).then_some(written)
}

/// A day and a month with no year, read as if in a leap year, which has every day.
pub fn parse_without_year(text: &str) -> Option<WrittenDate> {
    let text = text.trim_end_matches('.');
    let (_, after_digits) = split_digits(text);
    let mark = after_digits.chars().next()?;
    let with_year = match mark {
        '月' | '월' => format!("{LEAP_YEAR}年{text}"),
        '/' | '-' | '.' if !text.contains(char::is_alphabetic) => {
            format!("{text}{mark}{LEAP_YEAR}")
        }
        _ => format!("{text} {LEAP_YEAR}"),
    };
    parse(&with_year)
}
