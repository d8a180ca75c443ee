//! Running totals by day for each currency, so that any period's sum is two look-ups.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;
use ledger::{Currency, Money, Period};

use super::total::Total;

#[derive(Default)]
pub(super) struct Tally(BTreeMap<Currency, Vec<Day>>);

struct Day {
    date: Date,
    sum_so_far: i128,
}

impl Tally {
    /// Days must come in order within each currency.
    pub fn push(&mut self, date: Date, money: Money) {
        let days = self.0.entry(money.currency).or_default();
        let sum_so_far = sum_of(days) + i128::from(money.minor);
        days.pop_if(|last| last.date == date);
        days.push(Day { date, sum_so_far });
    }

    pub fn within(&self, period: Period, currency: Currency) -> Total {
        let mut total = Total::zero(currency);
        for (currency, days) in &self.0 {
            let indexes = indexes_in(days, period);
            let sum = sum_of(&days[..indexes.end]) - sum_of(&days[..indexes.start]);
            let sum = sum.clamp((-i64::MAX).into(), i64::MAX.into());
            total += Money::new(sum as i64, *currency);
        }
        total
    }

    /// On how many days of the period there was something, counted for each currency.
    pub fn busy_days(&self, period: Period) -> usize {
        self.0
            .values()
            .map(|days| indexes_in(days, period).len())
            .sum()
    }

    pub fn first_day(&self) -> Option<Date> {
        let firsts = self.0.values().filter_map(|days| days.first());
        firsts.map(|day| day.date).min()
    }

    pub fn last_day_by(&self, limit: Date) -> Option<Date> {
        self.0
            .values()
            .filter_map(|days| days[..days.partition_point(|day| day.date <= limit)].last())
            .map(|day| day.date)
            .max()
    }
}

/// From the first day of any of the tallies to the last that is not after `today`.
pub(super) fn extent<'a>(
    tallies: impl Iterator<Item = &'a Tally> + Clone,
    today: Date,
) -> Option<Period> {
    let from = tallies.clone().filter_map(Tally::first_day).min()?;
    let to = tallies.filter_map(|tally| tally.last_day_by(today)).max()?;
    Some(Period { from, to })
}

/// `days` start with the first.
fn sum_of(days: &[Day]) -> i128 {
    days.last().map_or(0, |day| day.sum_so_far)
}

fn indexes_in(days: &[Day], period: Period) -> Range<usize> {
    let start = days.partition_point(|day| day.date < period.from);
    let end = days.partition_point(|day| day.date <= period.to);
    start..end.max(start)
}
