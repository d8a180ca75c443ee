//! The balances and transactions of an MT940 file, whose parts have nothing between them.

use jiff::civil::Date;

use super::fields::Field;
use crate::date::{calendar_day, full_year};
use crate::number::Number;
use crate::text::{is_capitals, non_empty, split_digits, tidy};
use crate::{Decimal, ReadError, Row};

/// Credit and debit, after `R` when reversed and after `E` when only expected.
const MARKS: [&str; 6] = ["RC", "RD", "EC", "ED", "C", "D"];

pub struct Balance {
    pub currency: Option<String>,
    pub amount: Option<Decimal>,
}

impl Balance {
    /// Reads `<C or D>YYMMDD<currency><amount>`, as in `C260131EUR1234,56`.
    pub fn parse(text: &str) -> Self {
        let after_date = text.get("CYYMMDD".len()..).unwrap_or_default();
        let currency = after_date.get(..3).filter(|code| is_capitals(code));
        let size = take_amount(after_date.trim_start_matches(char::is_alphabetic));
        Self {
            currency: currency.map(str::to_owned),
            amount: size.map(|(size, _)| size.negated_if(text.starts_with('D'))),
        }
    }
}

pub struct Transaction {
    pub row: Row,
    pub is_booked: bool,
}

impl Transaction {
    pub fn read(field: &Field<'_>) -> Result<Self, ReadError> {
        // The line may be wrapped before its amount.
        let from_two_lines = || {
            let (first_two, details) = field.lines.split_at_checked(2)?;
            Self::parse(field.line, &first_two.concat(), details)
        };
        Self::parse(field.line, field.value(), &field.lines[1..])
            .or_else(from_two_lines)
            .ok_or_else(|| ReadError::expected("a transaction", field.line, field.value()))
    }

    /// Reads `YYMMDD[MMDD]<mark>[funds code]<amount><type><reference>[//bank's reference]`.
    fn parse(line: u32, text: &str, details: &[&str]) -> Option<Self> {
        let (value_date, rest) = text.trim().split_at_checked(6)?;
        let (entry_date, rest) = split_digits(rest);
        let rest = rest.trim_start();
        let mark = MARKS.into_iter().find(|mark| rest.starts_with(mark))?;
        let after_funds_code =
            rest[mark.len()..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let (size, references) = take_amount(after_funds_code)?;
        let bank_id = references
            .split_once("//")
            .and_then(|(_, id)| non_empty(id));

        let is_money_out = matches!(mark, "D" | "RC" | "ED");
        let row = Row {
            line,
            date: booking_day(value_date, entry_date)?,
            amount: size.negated_if(is_money_out),
            note: tidy(&details.join(" ")),
            bank_id: bank_id.filter(|id| id != "NONREF"),
            ..Row::default()
        };
        let is_booked = !mark.starts_with('E');
        Some(Self { row, is_booked })
    }
}

/// The amount that `text` starts with, and the rest.
fn take_amount(text: &str) -> Option<(Decimal, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == '.');
    let digits = &text[..text.len() - rest.len()];
    let amount = Number::parse(digits.trim_end_matches(','))?;
    Some((amount.face_value, rest))
}

/// The entry date (`MMDD`) if there is one, and else the value date (`YYMMDD`).
fn booking_day(value_date: &str, entry_date: &str) -> Option<Date> {
    let year = full_year(value_date.get(..2)?)?;
    let month = two_digits(value_date, 2)?;
    entry_day(entry_date, year, month).or_else(|| bank_day(year, month, two_digits(value_date, 4)?))
}

/// The entry date has no year, and near New Year it is not that of the value date.
fn entry_day(entry_date: &str, value_year: u32, value_month: u32) -> Option<Date> {
    let start = entry_date.len().checked_sub(4)?;
    let month = two_digits(entry_date, start)?;
    let day = two_digits(entry_date, start + 2)?;
    let year = if value_month > month + 6 {
        value_year + 1
    } else if month > value_month + 6 {
        value_year - 1
    } else {
        value_year
    };
    bank_day(year, month, day)
}

/// Banks that count every month as 30 days date interest on 30 February, which means its last day.
fn bank_day(year: u32, month: u32, day: u32) -> Option<Date> {
    if month == 2 && (29..=30).contains(&day) {
        calendar_day(year, month, 1).map(Date::last_of_month)
    } else {
        calendar_day(year, month, day)
    }
}

fn two_digits(text: &str, start: usize) -> Option<u32> {
    text.get(start..start + 2)?.parse().ok()
}
