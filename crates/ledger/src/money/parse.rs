//! Reading an amount as people type it.

use super::amount::Money;
use super::currency::Currency;
use super::locale::Locale;
use crate::error::{Error, Result};
use crate::invalid;
use crate::text::clip;

const MARKS: [char; 2] = ['.', ','];
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

impl Money {
    /// Reads a typed amount such as `12`, `$1,234.56`, `1.234,56` or `(4,50)`.
    pub fn parse(text: &str, currency: Currency) -> Result<Self> {
        Typed {
            text,
            currency,
            local_decimal_mark: None,
        }
        .read()
    }

    /// As [`parse`](Self::parse), with the locale to settle spellings such as `1.500`.
    pub fn parse_in(text: &str, currency: Currency, locale: &Locale) -> Result<Self> {
        Typed {
            text,
            currency,
            local_decimal_mark: Some(locale.decimal_mark),
        }
        .read()
    }
}

struct Typed<'a> {
    text: &'a str,
    currency: Currency,
    local_decimal_mark: Option<char>,
}

impl Typed<'_> {
    fn read(&self) -> Result<Money> {
        let number = self.number_range().ok_or_else(|| self.unreadable())?;
        let before = &self.text[..number.start];
        let after = &self.text[number.end..];
        let is_negative = self.is_negative(before, after)?;
        self.check_symbol(before, after)?;
        let size = self.minor_units(&self.text[number])?;
        Money::new(if is_negative { -size } else { size }, self.currency).checked()
    }

    /// From the first digit to the last.
    fn number_range(&self) -> Option<std::ops::Range<usize>> {
        let start = self.text.find(is_digit)?;
        let end = self.text.rfind(is_digit)? + 1;
        // The mark in ".50" is the number's; the one in "kr.50" is not.
        let starts_with_mark = self.text[..start]
            .strip_suffix(MARKS)
            .is_some_and(|before| !before.ends_with(char::is_alphabetic));
        Some(start - usize::from(starts_with_mark)..end)
    }

    fn is_negative(&self, before: &str, after: &str) -> Result<bool> {
        let minus_signs = before.matches(MINUS_SIGNS).count() + after.matches(MINUS_SIGNS).count();
        let is_bracketed = before.contains('(') && after.contains(')');
        match minus_signs + usize::from(is_bracketed) {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err(self.unreadable()),
        }
    }

    /// Any words or symbols around the number must name the currency.
    fn check_symbol(&self, before: &str, after: &str) -> Result<()> {
        let is_sign = |c: char| MINUS_SIGNS.contains(&c) || "+()".contains(c);
        let symbol =
            format!("{before}{after}").replace(|c: char| c.is_whitespace() || is_sign(c), "");
        let undotted = symbol.trim_end_matches('.');
        if undotted.is_empty() || self.names_currency(&symbol) || self.names_currency(undotted) {
            return Ok(());
        }
        Err(invalid!(
            "{:?} is not an amount in {}. Write only the number, and give any other currency separately.",
            self.shown(),
            self.currency
        ))
    }

    fn names_currency(&self, written: &str) -> bool {
        let code = self.currency.code();
        let symbol = self.currency.local_symbol();
        // As in "US$" and "C$".
        let is_prefixed_symbol = written
            .strip_suffix(&symbol)
            .is_some_and(|prefix| code.starts_with(prefix));
        is_prefixed_symbol
            || written.eq_ignore_ascii_case(code)
            || written.eq_ignore_ascii_case(&symbol)
            || written == Locale::default().money_style(self.currency).symbol
    }

    fn minor_units(&self, number: &str) -> Result<i64> {
        let (whole, fraction) = match number.rfind(MARKS) {
            Some(index) if self.is_decimal_mark(number, index)? => {
                (&number[..index], &number[index + 1..])
            }
            _ => (number, ""),
        };
        let whole = ungrouped(whole).ok_or_else(|| self.unreadable())?;
        if !fraction.chars().all(is_digit) {
            return Err(self.unreadable());
        }
        let fraction = fraction.trim_end_matches('0');
        let decimals = self.currency.exponent() as usize;
        if fraction.len() > decimals {
            return Err(invalid!(
                "{:?} has too many decimals: {} has {decimals}. Round it first.",
                self.shown(),
                self.currency
            ));
        }
        // Digits fail to parse only when there are too many, which the caller's check reports.
        Ok(format!("0{whole}{fraction:0<decimals$}")
            .parse()
            .unwrap_or(i64::MAX))
    }

    /// Whether the number's last mark, at `index`, starts its decimals or only groups its digits.
    fn is_decimal_mark(&self, number: &str, index: usize) -> Result<bool> {
        let left = &number[..index];
        let right = &number[index + 1..];
        let mark = char::from(number.as_bytes()[index]);
        let could_group = right.len() == 3
            && (1..=3).contains(&left.len())
            && left.chars().all(is_digit)
            && !left.starts_with('0');
        if !could_group {
            return Ok(!left.contains(mark));
        }

        // As in 1.500, the currency and the locale must agree on one reading.
        let looks_decimal = mark == self.local_decimal_mark.unwrap_or('.');
        let has_three_decimals = self.currency.exponent() >= 3;
        if looks_decimal == has_three_decimals {
            return Ok(looks_decimal);
        }
        Err(invalid!(
            "{:?} could mean {left}{right} or have three decimals. Write it with no thousands mark; {} has {} decimals.",
            self.shown(),
            self.currency,
            self.currency.exponent()
        ))
    }

    fn shown(&self) -> String {
        clip(self.text.trim(), 40)
    }

    fn unreadable(&self) -> Error {
        invalid!(
            "{:?} is not an amount. Write it like 1234.56.",
            self.shown()
        )
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// The digits, if they are grouped in threes or as in India, or not at all.
fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<&str> = whole
        .split(|c: char| c.is_whitespace() || ".,'’".contains(c))
        .collect();
    let is_regular = match groups.as_slice() {
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        _ => true,
    };
    let digits = groups.concat();
    (is_regular && digits.chars().all(is_digit)).then_some(digits)
}
