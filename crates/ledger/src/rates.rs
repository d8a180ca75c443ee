//! Exact exchange rates, and converting by them.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::error::invalid;
use crate::money::decimal_text;
use crate::text::clip;
use crate::{Currency, Error, Money, Rate, Result};

/// A rate has at most twelve significant digits, so a cross rate times an amount fits an `i128`.
const DIGITS_BELOW: i64 = 1_000_000_000_000;
const MAX_DECIMALS: u32 = 24;

/// A positive exact decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RateValue {
    digits: i64,
    decimals: u32,
}

impl RateValue {
    /// How much of `quote`'s currency one of `base`'s bought. Signs are ignored.
    pub fn implied(base: Money, quote: Money) -> Option<Self> {
        let side = |a: Money, b: Money| i128::from(a.minor).abs() * i128::from(b.currency.scale());
        let (above, below) = (side(quote, base), side(base, quote));
        if below == 0 {
            return None;
        }
        let mut candidates = (0..=MAX_DECIMALS).rev().filter_map(|decimals| {
            let digits = scaled_quotient(above, below, decimals as i32)?;
            Self::new(digits, decimals).filter(|_| digits < DIGITS_BELOW)
        });
        candidates.next()
    }

    fn new(mut digits: i64, mut decimals: u32) -> Option<Self> {
        while decimals > 0 && digits % 10 == 0 {
            (digits, decimals) = (digits / 10, decimals - 1);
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
        if text.contains(',') && fraction.len() == 3 && whole != "0" {
            let shown = clip(text, 40);
            return Err(invalid!(
                "The rate {shown:?} is ambiguous. Write it with a decimal point and no comma."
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

/// `above / below * 10^power`, halves rounded up. `None` if too large.
fn scaled_quotient(above: i128, mut below: i128, power: i32) -> Option<i64> {
    for _ in power..0 {
        below = below.saturating_mul(10);
    }
    let (mut quotient, mut rest) = (above / below, above % below);
    for _ in 0..power {
        quotient = quotient.checked_mul(10)?.checked_add(rest * 10 / below)?;
        rest = rest * 10 % below;
    }
    (quotient + i128::from(rest >= below - rest))
        .try_into()
        .ok()
}

/// `above / below * 10^power`.
#[derive(Clone, Copy)]
struct Ratio {
    above: i128,
    below: i128,
    power: i32,
}

/// A user's rates, arranged for lookup.
#[derive(Default)]
pub struct RateTable {
    /// By [`pair`], each in date order.
    series: HashMap<(Currency, Currency), Vec<Rate>>,
}

fn pair(a: Currency, b: Currency) -> (Currency, Currency) {
    (a.min(b), a.max(b))
}

impl RateTable {
    pub fn new(rates: impl IntoIterator<Item = Rate>) -> Self {
        let mut table = Self::default();
        for rate in rates {
            table
                .series
                .entry(pair(rate.base, rate.quote))
                .or_default()
                .push(rate);
        }
        table
            .series
            .values_mut()
            .for_each(|series| series.sort_by_key(|rate| rate.date));
        table
    }

    /// By pair, then by date.
    pub fn rates(&self) -> impl Iterator<Item = &Rate> {
        self.series
            .iter()
            .collect::<BTreeMap<_, _>>()
            .into_values()
            .flatten()
    }

    /// By the latest rate on or before `date`, else the earliest after it. A rate may be used
    /// inverted, or crossed through the euro. `None` when no rate is known.
    pub fn convert(&self, money: Money, to: Currency, date: Date) -> Option<Money> {
        if money.currency == to {
            return Some(money);
        }
        let crossed = || {
            let (first_distance, first) = self.nearest(money.currency, Currency::EUR, date)?;
            let (second_distance, second) = self.nearest(Currency::EUR, to, date)?;
            let ratio = Ratio {
                above: first.above * second.above,
                below: first.below * second.below,
                power: first.power + second.power,
            };
            Some((first_distance.max(second_distance), ratio))
        };
        let routes = self
            .nearest(money.currency, to, date)
            .into_iter()
            .chain(crossed());
        let (_, ratio) = routes.min_by_key(|(distance, _)| *distance)?;
        let power = ratio.power + to.exponent() as i32 - money.currency.exponent() as i32;
        let above = i128::from(money.minor).abs().checked_mul(ratio.above)?;
        Some(Money::new(
            scaled_quotient(above, ratio.below, power)? * money.minor.signum(),
            to,
        ))
    }

    /// The distance orders any earlier rate before any later one.
    fn nearest(&self, from: Currency, to: Currency, date: Date) -> Option<((bool, u64), Ratio)> {
        let series = self.series.get(&pair(from, to))?;
        let rate = &series[series
            .partition_point(|rate| rate.date <= date)
            .saturating_sub(1)];
        let distance = (
            rate.date > date,
            date.duration_since(rate.date).as_secs().unsigned_abs(),
        );
        let (digits, decimals) = (rate.value.digits.into(), rate.value.decimals as i32);
        let ratio = match rate.base == from {
            true => Ratio {
                above: digits,
                below: 1,
                power: -decimals,
            },
            false => Ratio {
                above: 1,
                below: digits,
                power: decimals,
            },
        };
        Some((distance, ratio))
    }
}
