//! What the balances of a file and of an earlier import say about their being of one account.

use std::collections::BTreeMap;

use ledger::{Day, ImportedPart, NEAR_DAYS};
use statements::AccountStatement;

use crate::convert::{StatedBalances, currency_of};
use crate::days::{DaySpan, day_of};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BalanceMatch {
    /// One starts from the balance that the other ends with.
    Continues,
    /// They cover the same days, and have the same balance on one of them.
    Agrees,
    /// They cover the same days, and have the same balance on none.
    Differs,
    /// One gives no balance, or rows may be missing between them.
    Unknown,
}

/// A statement's balance from day to day.
pub(super) struct Balances {
    opening: i64,
    /// At the end of each day that has rows.
    by_day: BTreeMap<Day, i64>,
    days: DaySpan,
}

impl Balances {
    pub fn of_file(part: &AccountStatement) -> Option<Self> {
        let currency = currency_of(part).ok()?;
        let opening = StatedBalances::of(part, currency).opening?;
        let rows = part.rows.iter();
        let flows =
            rows.map(|row| Some((day_of(row.date), row.amount.to_minor(currency.exponent())?)));
        Some(Self::new(opening, flows.flatten()))
    }

    pub fn of_import(part: &ImportedPart) -> Option<Self> {
        let flows = part.lines.iter().map(|line| (line.day, line.flow));
        Some(Self::new(part.opening?, flows))
    }

    fn new(opening: i64, flows: impl Iterator<Item = (Day, i64)>) -> Self {
        // The file's amounts are not checked yet, and may be too large to add.
        let mut by_day: BTreeMap<Day, i64> = BTreeMap::new();
        for (day, flow) in flows {
            let net = by_day.entry(day).or_default();
            *net = net.saturating_add(flow);
        }
        let mut balance = opening;
        for net in by_day.values_mut() {
            balance = balance.saturating_add(*net);
            *net = balance;
        }
        Self {
            opening,
            days: DaySpan::of(by_day.keys().copied()),
            by_day,
        }
    }

    /// Some exports count from zero, whatever the account held.
    pub fn starts_from_zero(&self) -> bool {
        self.opening == 0
    }

    pub fn compare(&self, other: &Self) -> BalanceMatch {
        if self.follows(other) || other.follows(self) {
            // Any two accounts may be empty or paid off.
            let later = if self.follows(other) { self } else { other };
            return if later.starts_from_zero() {
                BalanceMatch::Unknown
            } else {
                BalanceMatch::Continues
            };
        }
        // A download may start or end in the middle of a day, so one day in common shows nothing.
        let do_overlap = self.days.first < other.days.last && other.days.first < self.days.last;
        if !do_overlap {
            return BalanceMatch::Unknown;
        }
        let eve = self.days.first.max(other.days.first) - 1;
        let last = self.days.last.min(other.days.last);
        if (eve..=last).any(|day| self.at_end_of(day) == other.at_end_of(day)) {
            BalanceMatch::Agrees
        } else {
            BalanceMatch::Differs
        }
    }

    /// A statement may start with purchases that were made just before the last one closed.
    fn follows(&self, other: &Self) -> bool {
        let starts_after =
            self.days.first >= other.days.first && self.days.first + NEAR_DAYS >= other.days.last;
        starts_after && self.opening == other.at_end_of(other.days.last)
    }

    fn at_end_of(&self, day: Day) -> i64 {
        let latest = self.by_day.range(..=day).next_back();
        latest.map_or(self.opening, |(_, &balance)| balance)
    }
}
