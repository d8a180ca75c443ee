//! Sums that keep what cannot be converted in sight.

use std::ops::{Add, AddAssign, Neg, Sub};

use jiff::civil::Date;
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

impl AddAssign<Money> for Total {
    fn add_assign(&mut self, money: Money) {
        let mut parts = std::iter::once(&mut self.money).chain(&mut self.unconverted);
        match parts.find(|part| part.currency == money.currency) {
            Some(part) => part.minor = part.minor.saturating_add(money.minor).max(-i64::MAX),
            None => self.unconverted.push(money),
        }
        self.unconverted.retain(|part| part.minor != 0);
    }
}

impl Add<Money> for Total {
    type Output = Self;

    fn add(mut self, money: Money) -> Self {
        self += money;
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
