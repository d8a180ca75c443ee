//! The exact number in an exchange rate.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::amount::{Money, decimal_text};
use crate::error::{Error, Result};
use crate::invalid;
use crate::text::clip;

/// A rate has at most twelve significant digits, so a cross rate times an amount fits an `i128`.
const DIGITS_BELOW: i64 = 1_000_000_000_000;
const MAX_DECIMALS: u32 = 24;

/// A positive exact decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RateValue {
    pub(crate) digits: i64,
    pub(crate) decimals: u32,
}

impl RateValue {
    /// How much of `quote`'s currency one of `base`'s bought. Signs are ignored.
    pub fn implied(base: Money, quote: Money) -> Option<Self> {
        let numerator = i128::from(quote.minor).abs() * i128::from(base.currency.scale());
        let denominator = i128::from(base.minor).abs() * i128::from(quote.currency.scale());
        if denominator == 0 {
            return None;
        }
        // As many decimals as the bound on digits allows.
        (0..=MAX_DECIMALS).rev().find_map(|decimals| {
            let digits = scaled_quotient(numerator, denominator, decimals as i32)?;
            if digits < DIGITS_BELOW {
                Self::new(digits, decimals)
            } else {
                None
            }
        })
    }

    fn new(mut digits: i64, mut decimals: u32) -> Option<Self> {
        while decimals > 0 && digits % 10 == 0 {
            digits /= 10;
            decimals -= 1;
        }
        let is_in_range = (1..DIGITS_BELOW).contains(&digits) && decimals <= MAX_DECIMALS;
        is_in_range.then_some(Self { digits, decimals })
    }

    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10_f64.powi(self.decimals as i32)
    }
}

impl FromStr for RateValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let comma_could_group = text.contains(',') && fraction.len() == 3 && whole != "0";
        if comma_could_group {
            return Err(invalid!(
                "The rate {:?} is ambiguous. Write it with a decimal point and no comma.",
                clip(text, 40)
            ));
        }
        let digits = format!("{whole}{fraction}").parse().ok();
        digits.and_then(|digits| Self::new(digits, fraction.len() as u32)).ok_or_else(|| {
            invalid!(
                "{:?} is not a rate. Write a positive number of at most 12 digits, like 1.0825.",
                clip(text, 40)
            )
        })
    }
}

impl fmt::Display for RateValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&decimal_text(self.digits, self.decimals))
    }
}

/// `numerator / denominator * 10^power` by long division, halves rounded up. `None` if too large.
pub(crate) fn scaled_quotient(numerator: i128, mut denominator: i128, power: i32) -> Option<i64> {
    for _ in power..0 {
        denominator = denominator.saturating_mul(10);
    }
    let mut quotient = numerator / denominator;
    let mut remainder = numerator % denominator;
    for _ in 0..power {
        quotient = quotient
            .checked_mul(10)?
            .checked_add(remainder * 10 / denominator)?;
        remainder = remainder * 10 % denominator;
    }
    let rounds_up = remainder >= denominator - remainder;
    (quotient + i128::from(rounds_up)).try_into().ok()
}
