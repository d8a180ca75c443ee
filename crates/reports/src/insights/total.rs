//! Sums that keep what cannot be converted in sight.

use std::collections::BTreeMap;
use std::ops::{Add, Neg, Sub};

use jiff::civil::Date;

use super::Period;
use ledger::{Currency, Money, RateTable};

/// A sum in one currency, and beside it whatever has no rate into that currency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    pub money: Money,
    /// One amount for each other currency, none of them zero.
    pub unconverted: Vec<Money>,
}

impl Total {
    pub fn zero(currency: Currency) -> Self {
        Money::new(0, currency).into()
    }

    pub fn sum(currency: Currency, totals: impl IntoIterator<Item = Self>) -> Self {
        totals
            .into_iter()
            .fold(Self::zero(currency), |sum, total| sum + &total)
    }

    pub fn is_zero(&self) -> bool {
        self.money.minor == 0 && self.unconverted.is_empty()
    }

    /// The whole sum, unless part of it has no rate.
    pub fn exact(&self) -> Option<Money> {
        self.unconverted.is_empty().then_some(self.money)
    }

    pub(crate) fn converted(&self, to: Currency, rates: &RateTable, date: Date) -> Self {
        let convert = |part| rates.convert(part, to, date).unwrap_or(part);
        self.parts().map(convert).fold(Self::zero(to), Add::add)
    }

    pub(super) fn times(&self, factor: f64) -> Self {
        let scale = |it: Money| Money::new((it.minor as f64 * factor).round() as i64, it.currency);
        self.parts()
            .map(scale)
            .fold(Self::zero(self.money.currency), Add::add)
    }

    fn parts(&self) -> impl Iterator<Item = Money> {
        std::iter::once(self.money).chain(self.unconverted.iter().copied())
    }
}

impl From<Money> for Total {
    fn from(money: Money) -> Self {
        Self {
            money,
            unconverted: Vec::new(),
        }
    }
}

impl Add<Money> for Total {
    type Output = Self;

    fn add(mut self, money: Money) -> Self {
        let mut parts = std::iter::once(&mut self.money).chain(&mut self.unconverted);
        match parts.find(|part| part.currency == money.currency) {
            Some(part) => part.minor = part.minor.saturating_add(money.minor).max(-i64::MAX),
            None => self.unconverted.push(money),
        }
        self.unconverted.retain(|part| part.minor != 0);
        self
    }
}

impl Add<&Total> for Total {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        other.parts().fold(self, Add::add)
    }
}

impl Sub<&Total> for Total {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        other.parts().map(Neg::neg).fold(self, Add::add)
    }
}

/// Running totals by day for each currency, so that any period's sum is two look-ups.
#[derive(Default)]
pub(super) struct Tally(BTreeMap<Currency, Vec<(Date, i128)>>);

impl Tally {
    /// Days must come in order within each currency.
    pub fn push(&mut self, date: Date, money: Money) {
        let days = self.0.entry(money.currency).or_default();
        let so_far = days.last().map_or(0, |(_, sum)| *sum) + i128::from(money.minor);
        days.pop_if(|(last, _)| *last == date);
        days.push((date, so_far));
    }

    pub fn within(&self, period: Period, currency: Currency) -> Total {
        self.0
            .iter()
            .fold(Total::zero(currency), |total, (currency, days)| {
                let before = |index: usize| index.checked_sub(1).map_or(0, |last| days[last].1);
                let (start, end) = bounds(days, period);
                let sum = (before(end) - before(start)).clamp((-i64::MAX).into(), i64::MAX.into());
                total + Money::new(sum as i64, *currency)
            })
    }

    /// On how many days of the period there was something, counted for each currency.
    pub fn busy_days(&self, period: Period) -> usize {
        self.0
            .values()
            .map(|days| bounds(days, period))
            .map(|(start, end)| end - start)
            .sum()
    }

    pub fn first_day(&self) -> Option<Date> {
        self.0
            .values()
            .filter_map(|days| Some(days.first()?.0))
            .min()
    }

    pub fn last_day_by(&self, limit: Date) -> Option<Date> {
        let last = |days: &Vec<_>| days[..bounds(days, Period::until(limit)).1].last().copied();
        self.0.values().filter_map(last).map(|(date, _)| date).max()
    }
}

fn bounds(days: &[(Date, i128)], period: Period) -> (usize, usize) {
    let start = days.partition_point(|(date, _)| *date < period.from);
    (
        start,
        days.partition_point(|(date, _)| *date <= period.to)
            .max(start),
    )
}
