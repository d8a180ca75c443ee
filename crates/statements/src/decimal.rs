//! Exact decimal numbers.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use crate::text::is_digits;

const PLACES: u32 = 9;
const ONE: i128 = 10_i128.pow(PLACES);
/// Small enough that the sum of any file's amounts cannot overflow.
const MAX_WHOLE_DIGITS: u32 = 15;

/// An exact number with up to 15 whole digits and 9 decimal places.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(i128);

/// The text is not a plain number such as `-1234.56`.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a number such as -1234.56")]
pub struct NotADecimal;

impl Decimal {
    pub const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(ONE);

    /// The number in a currency's minor units, or `None` if that would round or overflow.
    pub fn to_minor(self, exponent: u32) -> Option<i64> {
        let unit = 10_i128.pow(PLACES.checked_sub(exponent)?);
        if self.0 % unit == 0 {
            i64::try_from(self.0 / unit).ok()
        } else {
            None
        }
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub(crate) fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// To two decimals, with halves away from zero.
    pub fn rounded_to_cents(self) -> Self {
        let cent = ONE / 100;
        let half_cent_outwards = self.0.signum() * cent / 2;
        Self((self.0 + half_cent_outwards) / cent * cent)
    }

    /// The product to this many decimals, with halves away from zero. `None` if it is too large.
    pub(crate) fn times(self, factor: Self, decimals: u32) -> Option<Self> {
        let product = self.0.checked_mul(factor.0)?;
        let unit = 10_i128.pow(PLACES.checked_sub(decimals)?);
        let half_unit_outwards = product.signum() * unit * ONE / 2;
        let rounded = product.checked_add(half_unit_outwards)? / (unit * ONE) * unit;
        (rounded.abs() < 10_i128.pow(MAX_WHOLE_DIGITS) * ONE).then_some(Self(rounded))
    }

    pub(crate) fn divided_by_100(self) -> Self {
        Self(self.0 / 100)
    }

    pub(crate) fn times_1000(self) -> Self {
        Self(self.0 * 1000)
    }

    /// Joins the digits on each side of a decimal mark, passing over group marks. Digits past the
    /// ninth place are the noise of a program that printed a float, and are rounded away.
    pub(crate) fn from_digits(whole: &str, fraction: &str) -> Option<Self> {
        let mut units = 0;
        for digit in digit_values(whole) {
            units = units * 10 + digit;
            if units >= 10_i64.pow(MAX_WHOLE_DIGITS) {
                return None;
            }
        }
        let mut decimals = digit_values(fraction);
        let mut billionths = 0;
        for _ in 0..PLACES {
            billionths = billionths * 10 + decimals.next().unwrap_or(0);
        }
        if decimals.next().is_some_and(|digit| digit >= 5) {
            billionths += 1;
        }
        Some(Self(i128::from(units) * ONE + i128::from(billionths)))
    }
}

fn digit_values(text: &str) -> impl Iterator<Item = i64> {
    text.bytes()
        .filter(u8::is_ascii_digit)
        .map(|digit| i64::from(digit - b'0'))
}

impl FromStr for Decimal {
    type Err = NotADecimal;

    fn from_str(text: &str) -> Result<Self, NotADecimal> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let is_empty = whole.is_empty() && fraction.is_empty();
        if is_empty || !is_digits(whole) || !is_digits(fraction) {
            return Err(NotADecimal);
        }
        let size = Self::from_digits(whole, fraction).ok_or(NotADecimal)?;
        Ok(size.negated_if(text.starts_with('-')))
    }
}

/// Writes the shortest exact form, such as `-1234.5`.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        write!(f, "{sign}{}", self.0.abs() / ONE)?;
        match self.0.abs() % ONE {
            0 => Ok(()),
            parts => write!(f, ".{}", format!("{parts:09}").trim_end_matches('0')),
        }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Add for Decimal {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Decimal {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Decimal {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, Add::add)
    }
}
