//! Currencies, and amounts as whole minor units.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::invalid;
use crate::text::clip;
use crate::{Error, Locale, Result};

/// The largest amount, in minor units. 900,000 of these still sum inside an `i64`.
pub const MAX_MINOR: i64 = 9_999_999_999_999;

/// An ISO 4217 currency.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Currency(Code);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Code {
    Listed(iso_currency::Currency),
    /// A place in [`BEFORE_THE_EURO`].
    Withdrawn(u8),
}

/// Old statements are in these, which `iso_currency` lacks: code, number and decimals.
#[rustfmt::skip]
const BEFORE_THE_EURO: [(&str, u16, u16); 19] = [
    ("ATS", 40, 2), ("BEF", 56, 2), ("CYP", 196, 2), ("DEM", 276, 2), ("EEK", 233, 2),
    ("ESP", 724, 0), ("FIM", 246, 2), ("FRF", 250, 2), ("GRD", 300, 2), ("IEP", 372, 2),
    ("ITL", 380, 0), ("LTL", 440, 2), ("LUF", 442, 2), ("LVL", 428, 2), ("MTL", 470, 2),
    ("NLG", 528, 2), ("PTE", 620, 2), ("SIT", 705, 2), ("SKK", 703, 2),
];

impl Currency {
    pub const EUR: Self = Self(Code::Listed(iso_currency::Currency::EUR));
    pub const JPY: Self = Self(Code::Listed(iso_currency::Currency::JPY));
    pub const USD: Self = Self(Code::Listed(iso_currency::Currency::USD));

    /// The currencies in use today, by code.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = (1..1000)
            .filter_map(iso_currency::Currency::from_numeric)
            .filter(|c| c.exponent().is_some() && !c.is_fund() && c.is_superseded().is_none())
            .map(|listed| Self(Code::Listed(listed)))
            .collect();
        all.sort_by_key(|currency| currency.code());
        all
    }

    fn listed(&self) -> Option<&iso_currency::Currency> {
        if let Code::Listed(listed) = &self.0 {
            Some(listed)
        } else {
            None
        }
    }

    /// Its code, number and decimals.
    fn facts(self) -> (&'static str, u16, u16) {
        match self.0 {
            Code::Listed(iso) => (iso.code(), iso.numeric(), iso.exponent().unwrap_or(0)),
            Code::Withdrawn(at) => BEFORE_THE_EURO[usize::from(at)],
        }
    }

    pub fn code(self) -> &'static str {
        self.facts().0
    }

    pub fn name(&self) -> &str {
        self.listed().map_or(self.code(), |iso| iso.name())
    }

    /// How many decimals it has: 2 for USD, 0 for JPY, 3 for KWD.
    pub fn exponent(self) -> u32 {
        self.facts().2.into()
    }

    /// Minor units in one major unit.
    pub fn scale(self) -> i64 {
        10_i64.pow(self.exponent())
    }

    pub(crate) fn number(self) -> i64 {
        self.facts().1.into()
    }

    /// The symbol used where it is the local currency. Many share `$`.
    pub(crate) fn local_symbol(self) -> String {
        self.listed()
            .map_or_else(|| self.code().into(), |iso| iso.symbol().symbol)
    }

    pub(crate) fn is_used_in(self, region: &str) -> bool {
        region.parse().is_ok_and(|country| {
            self.listed()
                .is_some_and(|iso| iso.used_by().contains(&country))
        })
    }

    fn is_written(self, mark: &str) -> bool {
        let symbol = self.local_symbol();
        // Also "US$" and "C$".
        let is_prefixed = mark
            .strip_suffix(&symbol)
            .is_some_and(|p| self.code().starts_with(p));
        is_prefixed
            || mark.eq_ignore_ascii_case(self.code())
            || mark.eq_ignore_ascii_case(&symbol)
            || mark == Locale::default().money_style(self).symbol
    }
}

impl FromStr for Currency {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self> {
        let find = |code: &str| match iso_currency::Currency::from_code(code) {
            Some(listed) => listed.exponent().map(|_| Code::Listed(listed)),
            None => BEFORE_THE_EURO
                .iter()
                .position(|old| old.0 == code)
                .map(|at| Code::Withdrawn(at as u8)),
        };
        let found = find(code).or_else(|| find(&code.trim().to_ascii_uppercase()));
        found.map(Self).ok_or_else(|| {
            invalid!(
                "{:?} is not a currency. Use a three-letter code such as USD.",
                clip(code, 20)
            )
        })
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

/// Displays as `-1234.56 USD`. [`Locale::money`] writes it for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Money {
    pub minor: i64,
    pub currency: Currency,
}

impl Money {
    pub fn new(minor: i64, currency: Currency) -> Self {
        Self { minor, currency }
    }

    /// The nearest amount to a figure from a query. For display, never for storing.
    pub fn from_major(major: f64, currency: Currency) -> Self {
        Self::new((major * currency.scale() as f64).round() as i64, currency)
    }

    pub fn to_major(self) -> f64 {
        self.minor as f64 / self.currency.scale() as f64
    }

    /// Reads a typed amount such as `12`, `$1,234.56`, `1.234,56` or `(4,50)`.
    pub fn parse(text: &str, currency: Currency) -> Result<Self> {
        Self::read(text, currency, None)
    }

    /// As [`parse`](Self::parse), with the locale to settle spellings such as `1.500`.
    pub fn parse_in(text: &str, currency: Currency, locale: &Locale) -> Result<Self> {
        Self::read(text, currency, Some(locale.decimal_mark))
    }

    /// Exact, with every decimal of the currency: `-1234.50`.
    pub fn decimal(self) -> String {
        decimal_text(self.minor, self.currency.exponent())
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if self.minor.unsigned_abs() > MAX_MINOR as u64 {
            let most = Self::new(MAX_MINOR, self.currency);
            return Err(invalid!(
                "An amount can be at most {most}. Check the number."
            ));
        }
        Ok(self)
    }

    fn read(text: &str, currency: Currency, local_mark: Option<char>) -> Result<Self> {
        let shown = clip(text.trim(), 40);
        let unreadable = || invalid!("{shown:?} is not an amount. Write it like 1234.56.");
        let is_digit = |c: char| c.is_ascii_digit();
        let mut start = text.find(is_digit).ok_or_else(unreadable)?;
        let end = text.rfind(is_digit).ok_or_else(unreadable)? + 1;
        // The mark in ".50" is the number's; the one in "kr.50" is not.
        if text[..start]
            .strip_suffix(['.', ','])
            .is_some_and(|s| !s.ends_with(char::is_alphabetic))
        {
            start -= 1;
        }
        let around = format!("{}{}", &text[..start], &text[end..]);
        let minus = ['-', '−', '–'];
        let is_bracketed = text[..start].contains('(') && text[end..].contains(')');
        let negations = around.matches(minus).count() + usize::from(is_bracketed);
        let mark = around.replace(|c: char| c.is_whitespace() || "-−–+()".contains(c), "");
        let bare = mark.trim_end_matches('.');
        if negations > 1 {
            return Err(unreadable());
        }
        if !bare.is_empty() && !currency.is_written(&mark) && !currency.is_written(bare) {
            return Err(invalid!(
                "{shown:?} is not an amount in {currency}. Write only the number, and give any \
                 other currency separately."
            ));
        }

        let number = &text[start..end];
        let exponent = currency.exponent() as usize;
        let (whole, fraction) = match number.rfind(['.', ',']) {
            None => (number, ""),
            Some(at) => {
                let (left, right) = (&number[..at], &number[at + 1..]);
                let last = char::from(number.as_bytes()[at]);
                let could_group = right.len() == 3
                    && (1..=3).contains(&left.len())
                    && left.chars().all(is_digit)
                    && !left.starts_with('0');
                let is_decimal = match (could_group, local_mark, last, exponent >= 3) {
                    (false, ..) => !left.contains(last),
                    (true, _, '.', true) if local_mark != Some(',') => true,
                    (true, Some(mark), _, true) if mark == last => true,
                    (true, Some(mark), _, false) if mark != last => false,
                    (true, None, ',', false) => false,
                    _ => {
                        return Err(invalid!(
                            "{shown:?} could mean {left}{right} or have three decimals. Write it \
                             with no thousands mark; {currency} has {exponent} decimals."
                        ));
                    }
                };
                if is_decimal {
                    (left, right)
                } else {
                    (number, "")
                }
            }
        };
        let whole = ungrouped(whole).filter(|_| fraction.chars().all(is_digit));
        let whole = whole.ok_or_else(unreadable)?;
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > exponent {
            return Err(invalid!(
                "{shown:?} has too many decimals: {currency} has {exponent}. Round it first."
            ));
        }
        let minor = format!("0{whole}{fraction:0<exponent$}")
            .parse()
            .unwrap_or(i64::MAX);
        Self::new(if negations == 1 { -minor } else { minor }, currency).checked()
    }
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
    Some(groups.concat()).filter(|digits| is_regular && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// `units` divided by ten to the power `decimals`.
pub(crate) fn decimal_text(units: i64, decimals: u32) -> String {
    let decimals = decimals as usize;
    let mut text = format!("{:0>width$}", units.unsigned_abs(), width = decimals + 1);
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    if units < 0 {
        text.insert(0, '-');
    }
    text
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.decimal(), self.currency)
    }
}

impl std::ops::Neg for Money {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.minor, self.currency)
    }
}
