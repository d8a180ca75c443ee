//! An amount, as whole minor units of a currency.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::currency::Currency;
use crate::error::Result;
use crate::invalid;

/// The largest amount, in minor units. 900,000 of these still sum inside an `i64`.
pub const MAX_MINOR: i64 = 9_999_999_999_999;

/// Displays as `-1234.56 USD`. [`Locale::money`](crate::Locale::money) writes it for people.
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

    pub fn abs(self) -> Self {
        Self::new(self.minor.abs(), self.currency)
    }

    /// Exact, with every decimal of the currency: `-1234.50`.
    pub fn decimal(self) -> String {
        decimal_text(self.minor, self.currency.exponent())
    }

    /// Refuses an amount beyond [`MAX_MINOR`].
    pub fn checked(self) -> Result<Self> {
        if self.minor.unsigned_abs() > MAX_MINOR as u64 {
            let most = Self::new(MAX_MINOR, self.currency);
            return Err(invalid!(
                "An amount can be at most {most}. Check the number."
            ));
        }
        Ok(self)
    }

    /// The same number in another currency: 12.00 USD gives 12.00 EUR, or 12 JPY.
    pub fn relabeled(self, currency: Currency) -> Result<Self> {
        let scaled = self.minor * currency.scale();
        if scaled % self.currency.scale() != 0 {
            return Err(invalid!(
                "{:?} has too many decimals: {currency} has {}. Round it first.",
                self.decimal(),
                currency.exponent()
            ));
        }
        Self::new(scaled / self.currency.scale(), currency).checked()
    }
}

/// `units` divided by ten to the power `decimals`.
pub(super) fn decimal_text(units: i64, decimals: u32) -> String {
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
