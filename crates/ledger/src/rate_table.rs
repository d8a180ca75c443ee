//! Converting money by a ledger's exchange rates.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use crate::calendar::days_between;
use crate::money::{Currency, Money, scaled_quotient};
use crate::rows::Rate;

/// A ledger's rates, arranged for lookup.
#[derive(Default)]
pub struct RateTable {
    /// By [`pair`], each in date order.
    series: HashMap<(Currency, Currency), Vec<Rate>>,
}

/// A way to convert: multiply by `numerator / denominator * 10^power`.
#[derive(Clone, Copy)]
struct Conversion {
    numerator: i128,
    denominator: i128,
    power: i32,
    distance: Distance,
}

/// How far a rate is from the day in question. Any earlier rate is nearer than any later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_later: bool,
    days: i64,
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
        for series in table.series.values_mut() {
            series.sort_by_key(|rate| rate.date);
        }
        table
    }

    /// By pair, then by date.
    pub fn rates(&self) -> impl Iterator<Item = &Rate> {
        let by_pair: BTreeMap<_, _> = self.series.iter().collect();
        by_pair.into_values().flatten()
    }

    /// By the latest rate on or before `date`, else the earliest after it. A rate may be used
    /// inverted, or crossed through the euro. `None` when no rate is known.
    pub fn convert(&self, money: Money, to: Currency, date: Date) -> Option<Money> {
        if money.currency == to {
            return Some(money);
        }
        let candidates = [
            self.direct(money.currency, to, date),
            self.through_euro(money.currency, to, date),
        ];
        let conversion = candidates
            .into_iter()
            .flatten()
            .min_by_key(|candidate| candidate.distance)?;
        let power = conversion.power + to.exponent() as i32 - money.currency.exponent() as i32;
        let numerator = i128::from(money.minor)
            .abs()
            .checked_mul(conversion.numerator)?;
        let size = scaled_quotient(numerator, conversion.denominator, power)?;
        Some(Money::new(size * money.minor.signum(), to))
    }

    fn direct(&self, from: Currency, to: Currency, date: Date) -> Option<Conversion> {
        let series = self.series.get(&pair(from, to))?;
        let first_later = series.partition_point(|rate| rate.date <= date);
        let rate = &series[first_later.saturating_sub(1)];
        let distance = Distance {
            is_later: rate.date > date,
            days: days_between(rate.date, date).abs(),
        };
        let digits = i128::from(rate.value.digits);
        let decimals = rate.value.decimals as i32;
        if rate.base == from {
            Some(Conversion {
                numerator: digits,
                denominator: 1,
                power: -decimals,
                distance,
            })
        } else {
            Some(Conversion {
                numerator: 1,
                denominator: digits,
                power: decimals,
                distance,
            })
        }
    }

    fn through_euro(&self, from: Currency, to: Currency, date: Date) -> Option<Conversion> {
        let first = self.direct(from, Currency::EUR, date)?;
        let second = self.direct(Currency::EUR, to, date)?;
        Some(Conversion {
            numerator: first.numerator * second.numerator,
            denominator: first.denominator * second.denominator,
            power: first.power + second.power,
            distance: first.distance.max(second.distance),
        })
    }
}

/// The same whichever way round it is given.
fn pair(a: Currency, b: Currency) -> (Currency, Currency) {
    (a.min(b), a.max(b))
}
