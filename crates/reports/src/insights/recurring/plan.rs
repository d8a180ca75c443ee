//! Charges that may follow one schedule, and whether they convincingly do.

use ledger::TransactionType;

use super::cadence::Cadence;
use crate::insights::charges::Charge;

/// One gap in this many may be a skipped or moved charge.
const GAPS_PER_LAPSE: usize = 5;
/// Amounts this close are one price, as when a bank converts it.
pub(super) const SAME_PRICE: f64 = 0.03;
/// The largest step that is taken for a new price where other evidence is thin.
pub(super) const NEW_PRICE: f64 = 0.35;
/// How far the average gap may be from the cadence's, as a share of it.
const MAX_DRIFT: f64 = 0.03;
/// How far gaps may be off on average, as a share of the cadence's slack.
const MAX_SCATTER: f64 = 0.55;
const MAX_VARYING_SCATTER: f64 = 0.4;
/// With varying amounts, that share is at most the number of gaps over this.
const GAPS_FOR_FULL_SLACK: f64 = 12.0;
/// How far the one gap between two charges may be off.
const MAX_PAIR_ERROR_DAYS: f64 = 3.5;

pub(super) struct Plan<'a> {
    pub cadence: Cadence,
    /// In date order. There is at least one.
    pub charges: Vec<&'a Charge>,
}

impl<'a> Plan<'a> {
    pub fn first(&self) -> &'a Charge {
        self.charges[0]
    }

    pub fn last(&self) -> &'a Charge {
        self.charges[self.charges.len() - 1]
    }

    pub fn runs_on(&self, day: f64) -> bool {
        (self.first().day..=self.last().day).contains(&day)
    }

    /// By how many days each gap that is on time is off.
    pub fn errors(&self) -> impl Iterator<Item = f64> {
        self.charges
            .array_windows()
            .map(|[before, after]| after.day - before.day - self.cadence.days())
            .filter(|error| error.abs() <= self.cadence.slack)
    }

    /// Whether the price stays the same at least half of the time.
    pub fn is_steady(&self) -> bool {
        let unchanged = self
            .charges
            .array_windows()
            .filter(|[before, after]| price_change(before, after) <= SAME_PRICE)
            .count();
        2 * unchanged >= self.gaps()
    }

    pub fn is_convincing(&self) -> bool {
        let on_time = self.errors().count();
        let lapses = self.gaps() - on_time;
        if lapses * GAPS_PER_LAPSE > self.gaps() {
            return false;
        }
        let mean = |sum: f64| sum / on_time as f64;
        let drift = mean(self.errors().sum());
        let scatter = mean(self.errors().map(f64::abs).sum());
        let keeps_time = drift.abs() <= MAX_DRIFT * self.cadence.days() + mean(self.cadence.slack);
        let is_regular = scatter <= MAX_SCATTER * self.cadence.slack;
        keeps_time && is_regular && self.amounts_fit(scatter)
    }

    /// The less the amounts show, the more the dates must.
    fn amounts_fit(&self, scatter: f64) -> bool {
        if let [first, last] = self.charges[..] {
            let is_rise = last.flow.minor.abs() >= first.flow.minor.abs();
            let is_one_price = self.is_steady() || (is_rise && could_be_new_price(first, last));
            return is_one_price && scatter <= MAX_PAIR_ERROR_DAYS;
        }
        let is_like_shopping =
            self.last().kind == TransactionType::Expense && self.cadence.is_more_than_monthly();
        if self.is_steady() {
            true
        } else if is_like_shopping {
            false
        } else if self.cadence.is_yearly() {
            // A yearly price may move every time, but not far.
            self.charges
                .array_windows()
                .all(|[before, after]| could_be_new_price(before, after))
        } else {
            let share = (self.gaps() as f64 / GAPS_FOR_FULL_SLACK).min(MAX_VARYING_SCATTER);
            self.gaps() >= self.cadence.min_charges && scatter <= self.cadence.slack * share
        }
    }

    fn gaps(&self) -> usize {
        self.charges.len() - 1
    }
}

pub(super) fn could_be_new_price(before: &Charge, after: &Charge) -> bool {
    price_change(before, after) <= NEW_PRICE
}

/// As a share of the first.
pub(super) fn price_change(before: &Charge, after: &Charge) -> f64 {
    (after.flow.minor as f64 / before.flow.minor as f64 - 1.0).abs()
}
