//! Dates that are written in digits.

use jiff::Span;
use jiff::civil::{Date, date};

use super::digits::{Digits, readings};
use super::written::WrittenDate;
use crate::text::{is_blank, is_digits, split_digits};

/// With the Chinese, Japanese and Korean signs for year and month.
const SEPARATORS: [char; 9] = ['/', '-', '.', ' ', '\'', '年', '月', '년', '월'];
const SPREADSHEET_DAY_ZERO: Date = date(1899, 12, 30);
const UNIX_DAY_ZERO: Date = date(1970, 1, 1);
const SECONDS_PER_DAY: i64 = 86_400;

/// Three numbers with marks between them, then perhaps a time.
pub fn separated(text: &str) -> Option<WrittenDate> {
    let (first, rest) = take_number(text)?;
    let (first_mark, rest) = take_mark(rest);
    let (second, rest) = take_number(rest)?;
    let (second_mark, rest) = take_mark(rest);
    let (mut third, rest) = take_number(rest)?;

    // Quicken writes 2006 as in 1/2' 6.
    let is_quicken = second_mark == "'";
    let has_year_sign = !first_mark.is_ascii();
    let marks_match = first_mark == second_mark || is_quicken || has_year_sign;
    // Numbers with only spaces between them are a date only with a full year.
    let is_bare_numbers = first_mark.is_empty() && first.length != 4 && third.length != 4;
    let after_day = rest.trim_start_matches(['日', '일', '.']);
    if !marks_match || is_bare_numbers || !may_follow_date(after_day) {
        return None;
    }

    if is_quicken && third.length == 1 {
        third.length = 2;
    }
    let is_dotted = first_mark == "." && second_mark == ".";
    let mut written = readings([first, second, third], is_dotted)?;
    if has_year_sign {
        return written.year_first.map(WrittenDate::certain);
    }
    if is_quicken {
        written.year_first = None;
    }
    Some(written)
}

/// The number of one to four digits that `text` starts with, and the rest.
fn take_number(text: &str) -> Option<(Digits, &str)> {
    let (digits, rest) = split_digits(text);
    (1..=4)
        .contains(&digits.len())
        .then(|| (Digits::of(digits), rest))
}

/// The separators that `text` starts with, less spaces, and the rest.
fn take_mark(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(SEPARATORS);
    let mark = &text[..text.len() - rest.len()];
    (mark.trim(), rest)
}

/// 20260201 or 01022026, perhaps with a time.
pub fn compact(text: &str) -> Option<WrittenDate> {
    let (digits, rest) = split_digits(text);
    let has_time_digits = match digits.len() {
        8 => false,
        12 | 14 => true,
        _ => return None,
    };
    let has_decimals = rest.starts_with([',', '.']);
    if !has_time_digits && (has_decimals || !may_follow_date(rest)) {
        return None;
    }

    let is_year = |year: &str| year.starts_with("19") || year.starts_with("20");
    let year_first = [&digits[..4], &digits[4..6], &digits[6..8]];
    if is_year(year_first[0])
        && let Some(written) = readings(year_first.map(Digits::of), false)
    {
        return Some(written);
    }
    let year_last = [&digits[..2], &digits[2..4], &digits[4..8]];
    if has_time_digits || !is_year(year_last[2]) {
        return None;
    }
    readings(year_last.map(Digits::of), false)
}

/// A number that is a date only because its column holds dates.
pub fn bare_number(text: &str) -> Option<WrittenDate> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if !is_digits(fraction) {
        return None;
    }
    let number: i64 = whole.parse().ok()?;
    match (whole.len(), number) {
        // A spreadsheet's count of days, from 1970 to 2099
        (5, 25_569..=73_050) => days_after(SPREADSHEET_DAY_ZERO, number),
        (6, 0..) => {
            let pairs = [&whole[..2], &whole[2..4], &whole[4..]];
            readings(pairs.map(Digits::of), false)
        }
        (8, 0..) => compact(whole),
        // Unix time in seconds, and then in milliseconds
        (10, 1_000_000_000..4_000_000_000) => days_after(UNIX_DAY_ZERO, number / SECONDS_PER_DAY),
        (13, 1_000_000_000_000..4_000_000_000_000) => {
            days_after(UNIX_DAY_ZERO, number / 1000 / SECONDS_PER_DAY)
        }
        _ => None,
    }
}

fn days_after(start: Date, days: i64) -> Option<WrittenDate> {
    let day = start.checked_add(Span::new().days(days)).ok()?;
    Some(WrittenDate::certain(day))
}

/// Whether what follows a date is nothing, a time or a weekday.
fn may_follow_date(rest: &str) -> bool {
    let time = rest.trim_start_matches(|c| is_blank(c) || matches!(c, 'T' | ',' | '-' | '_' | '/'));
    let (hour, after_hour) = split_digits(time);

    // A time may have one comma, before a fraction of a second.
    let commas_allowed = if hour.is_empty() { 0 } else { 1 };
    let is_in_times = |c: char| c.is_alphanumeric() || is_blank(c) || ":.+-/[]()_,".contains(c);
    if !time.chars().all(is_in_times) || time.matches(',').count() > commas_allowed {
        return false;
    }

    match hour.len() {
        0 => {
            let is_short_word = time.chars().count() <= 5;
            let is_worded_time = time.contains(':') && time.len() <= 24;
            let is_weekday = time.len() <= 11 && time.ends_with(['y', ')']);
            is_short_word || is_worded_time || is_weekday
        }
        1 | 2 => {
            let has_hour_sign = after_hour.starts_with([':', 'h', '時', '时']);
            let is_dotted_time = after_hour.matches('.').count() >= 2;
            // As in "9.30" or "9 am".
            let is_short_time = rest.starts_with(' ') && after_hour.len() == 3;
            has_hour_sign || is_dotted_time || is_short_time
        }
        // 0930 or 093000, perhaps with a zone
        4 | 6 => after_hour.len() <= 6,
        _ => false,
    }
}
