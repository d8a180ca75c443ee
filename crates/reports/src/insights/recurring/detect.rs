//! Finds the schedules in one payee's charges.
//!
//! First the charges are taken as a whole, which follows price changes and varying bills. If no
//! cadence explains most of them, as at a shop that also sells a membership, each price is taken
//! alone.

use std::collections::BTreeMap;

use super::Cadence;
use crate::insights::charges::Charge;
use ledger::TransactionType;

/// The share of the charges that a cadence must explain.
const MIN_COVERAGE: f64 = 0.75;
/// One gap in this many may be a skipped or moved charge.
const GAPS_PER_LAPSE: usize = 5;
/// The most monthly plans that run side by side at one payee, and the most whose amounts vary.
const MAX_PLANS: usize = 4;
const MAX_VARYING_PLANS: usize = 2;
/// Keeps the search linear however many charges share a few days.
const MAX_CANDIDATES: usize = 24;
/// Amounts this close are one price, as when a bank converts it.
const SAME_PRICE: f64 = 0.03;
/// The largest step that is taken for a new price where other evidence is thin.
const NEW_PRICE: f64 = 0.35;

/// Charges that follow one schedule, in date order.
pub(super) struct Plan<'a> {
    pub cadence: Cadence,
    pub charges: Vec<&'a Charge>,
}

/// `charges` share a payee, a currency and a direction, and are in date order.
pub(super) fn plans<'a>(charges: &[&'a Charge]) -> Vec<Plan<'a>> {
    let mut plans = explain(charges, 0);
    let mut rest = Pool::new(charges);
    plans
        .iter()
        .flat_map(|plan| &plan.charges)
        .for_each(|charge| rest.take(charge));
    let rest = rest.free();
    // What one cadence leaves may be a plan with another, such as a yearly add-on.
    let further = if plans.is_empty() {
        Vec::new()
    } else {
        explain(&rest, 0)
    };
    plans.extend(if further.is_empty() {
        by_price(&rest)
    } else {
        further
    });
    join_resumed(plans)
}

/// The plans of the cadence that links the most charges, if any explains nearly all of them.
fn explain<'a>(charges: &[&'a Charge], extra_charges: usize) -> Vec<Plan<'a>> {
    let fits = Cadence::ALL
        .into_iter()
        .filter_map(|cadence| fit(charges, cadence, extra_charges));
    let score = |plans: &Vec<Plan>| {
        let on_time = || plans.iter().flat_map(Plan::errors);
        let count = on_time().count() as f64;
        count - on_time().map(f64::abs).sum::<f64>() / count
    };
    fits.max_by(|a, b| score(a).total_cmp(&score(b)))
        .unwrap_or_default()
}

fn fit<'a>(
    charges: &[&'a Charge],
    cadence: Cadence,
    extra_charges: usize,
) -> Option<Vec<Plan<'a>>> {
    let (count, needed) = (charges.len() as f64, cadence.min_charges + extra_charges);
    let side_by_side = if cadence.per_year == 12 { MAX_PLANS } else { 1 };
    let periods = (charges.last()?.day - charges[0].day) / cadence.days() + 2.0;
    if charges.len() < needed || count * MIN_COVERAGE > periods * side_by_side as f64 {
        return None;
    }
    let (mut pool, mut plans, mut unexplained) = (Pool::new(charges), Vec::new(), 0);
    for (place, &first) in charges.iter().enumerate() {
        if pool.taken[place] {
            continue;
        }
        let mut plan = Plan {
            cadence,
            charges: vec![first],
        };
        pool.take(first);
        pool.extend(&mut plan, |_, _, _| true);
        if plan.charges.len() >= needed && plan.is_convincing() {
            plans.push(plan);
            continue;
        }
        unexplained += plan.charges.len();
        if unexplained as f64 > count * (1.0 - MIN_COVERAGE) {
            return None;
        }
    }
    let is_crowded = |plan: &Plan| {
        let start = plan.charges[0].day;
        let running = || {
            plans
                .iter()
                .filter(|it| (it.charges[0].day..=it.last().day).contains(&start))
        };
        running().count() > side_by_side
            || running().filter(|it| !it.is_steady()).count() > MAX_VARYING_PLANS
    };
    (!plans.iter().any(is_crowded)).then_some(plans)
}

fn by_price<'a>(charges: &[&'a Charge]) -> Vec<Plan<'a>> {
    let mut prices = BTreeMap::<i64, Vec<&Charge>>::new();
    charges
        .iter()
        .for_each(|charge| prices.entry(charge.flow.minor).or_default().push(charge));
    prices.retain(|_, same| same.len() > 1);
    // Where prices repeat by chance, so do dates, and a plan needs more charges to stand out.
    let by_chance = prices
        .values()
        .filter(|same| explain(same, 0).is_empty())
        .count();
    let extra_charges = match by_chance {
        0 if charges.len() < 12 => 0,
        0..5 => 1,
        _ => 3,
    };
    let mut found: Vec<_> = prices
        .values()
        .flat_map(|same| explain(same, extra_charges))
        .collect();
    found.sort_by_key(|plan| plan.charges[0].date);
    let mut pool = Pool::new(charges);
    found.retain_mut(|plan| {
        if pool.is_taken(plan.last()) {
            return false;
        }
        plan.charges.iter().for_each(|charge| pool.take(charge));
        let cadence = plan.cadence;
        // Among purchases, a new price counts once it repeats, or while it is too new to have.
        pool.extend(plan, |pool, last, next| {
            let due = next.day + cadence.days();
            let is_newest = charges
                .last()
                .is_some_and(|it| it.day < due + cadence.slack);
            let is_punctual = (next.day - last.day - cadence.days()).abs() <= cadence.slack / 2.0;
            next.flow == last.flow
                || change(last, next) <= NEW_PRICE
                    && (is_newest && is_punctual
                        || pool.near(due, cadence.slack).any(|it| it.flow == next.flow))
        });
        true
    });
    found
}

/// A plan that was paused and taken up again is one plan.
fn join_resumed(mut plans: Vec<Plan>) -> Vec<Plan> {
    plans.sort_by_key(|plan| plan.charges[0].date);
    let mut joined: Vec<Plan> = Vec::new();
    for plan in plans {
        let first = plan.charges[0];
        let is_continued = |earlier: &&mut Plan| {
            earlier.cadence == plan.cadence
                && earlier.last().date < first.date
                && (change(earlier.last(), first) <= NEW_PRICE || !plan.is_steady())
        };
        match joined
            .iter_mut()
            .rev()
            .take(MAX_CANDIDATES)
            .find(is_continued)
        {
            Some(earlier) => earlier.charges.extend(plan.charges),
            None => joined.push(plan),
        }
    }
    joined
}

/// The difference in amount, as a share of the first.
fn change(from: &Charge, to: &Charge) -> f64 {
    (to.flow.minor as f64 / from.flow.minor as f64 - 1.0).abs()
}

impl<'a> Plan<'a> {
    pub fn last(&self) -> &'a Charge {
        self.charges[self.charges.len() - 1]
    }

    /// By how many days each gap that is on time is off.
    fn errors(&self) -> impl Iterator<Item = f64> {
        let errors = self
            .charges
            .windows(2)
            .map(|it| it[1].day - it[0].day - self.cadence.days());
        errors.filter(|error| error.abs() <= self.cadence.slack)
    }

    fn is_steady(&self) -> bool {
        let kept = self
            .charges
            .windows(2)
            .filter(|it| change(it[0], it[1]) <= SAME_PRICE)
            .count();
        2 * kept + 1 >= self.charges.len()
    }

    fn is_convincing(&self) -> bool {
        let Cadence {
            per_year,
            slack,
            min_charges,
            ..
        } = self.cadence;
        let (gaps, on_time) = (self.charges.len() - 1, self.errors().count());
        if (gaps - on_time) * GAPS_PER_LAPSE > gaps {
            return false;
        }
        let mean = |sum: f64| sum / on_time as f64;
        let (drift, scatter) = (
            mean(self.errors().sum()),
            mean(self.errors().map(f64::abs).sum()),
        );
        let keeps_time = drift.abs() <= 0.03 * self.cadence.days() + mean(slack);
        let has_enough = match (self.is_steady(), self.last().kind, per_year) {
            // Two charges show little, unless they fall on nearly the same day.
            _ if gaps == 1 => {
                let (first, last) = (self.charges[0], self.last());
                let is_no_cut = last.flow.minor.abs() >= first.flow.minor.abs();
                scatter <= 3.5
                    && (self.is_steady() || is_no_cut && change(first, last) <= NEW_PRICE)
            }
            (true, ..) => true,
            (false, TransactionType::Expense, 13..) => false,
            // A yearly price may move every time, but not far.
            (false, _, 1) => self
                .charges
                .windows(2)
                .all(|it| change(it[0], it[1]) <= NEW_PRICE),
            // The fewer the varying amounts, the more punctual they must be.
            (false, ..) => gaps >= min_charges && scatter <= slack * (gaps as f64 / 12.0).min(0.4),
        };
        keeps_time && has_enough && scatter <= 0.55 * slack
    }
}

/// Charges in date order, and which of them already belong to a plan.
struct Pool<'p, 'a> {
    charges: &'p [&'a Charge],
    taken: Vec<bool>,
}

impl<'p, 'a> Pool<'p, 'a> {
    fn new(charges: &'p [&'a Charge]) -> Self {
        Self {
            charges,
            taken: vec![false; charges.len()],
        }
    }

    fn place(&self, charge: &Charge) -> usize {
        self.charges
            .partition_point(|it| (it.date, it.id) < (charge.date, charge.id))
    }

    fn take(&mut self, charge: &Charge) {
        let place = self.place(charge);
        self.taken[place] = true;
    }

    fn is_taken(&self, charge: &Charge) -> bool {
        self.taken[self.place(charge)]
    }

    fn free(&self) -> Vec<&'a Charge> {
        self.charges
            .iter()
            .zip(&self.taken)
            .filter(|it| !it.1)
            .map(|it| *it.0)
            .collect()
    }

    fn near(&self, day: f64, slack: f64) -> impl Iterator<Item = &'a Charge> {
        let start = self.charges.partition_point(|it| it.day < day - slack);
        let places = (start..self.charges.len()).take(MAX_CANDIDATES);
        let free = places
            .filter(|place| !self.taken[*place])
            .map(|place| self.charges[place]);
        free.take_while(move |it| it.day <= day + slack)
    }

    /// Adds each next charge that `allows` lets follow the last: one that is on time, else one at
    /// the same price on a moved date, else one after a skipped period.
    fn extend(&mut self, plan: &mut Plan<'a>, allows: impl Fn(&Self, &Charge, &Charge) -> bool) {
        let (period, slack) = (plan.cadence.days(), plan.cadence.slack);
        loop {
            let last = plan.last();
            let is_anothers = |next: &Charge| {
                self.near(next.day - period, slack)
                    .any(|earlier| earlier.flow == next.flow)
            };
            let best = |due: f64, reach: f64, any_price: bool| {
                let is_on_time = |next: &Charge| (next.day - last.day - period).abs() <= slack;
                let could_follow = |next: &&Charge| match next.flow == last.flow {
                    true => is_on_time(next) || !is_anothers(next),
                    false => any_price && !is_anothers(next),
                };
                let rank = |next: &Charge| (next.flow != last.flow, (next.day - due).abs() as i64);
                let candidates = self.near(due, reach).filter(could_follow);
                candidates
                    .filter(|next| allows(self, last, next))
                    .min_by_key(|next| rank(next))
            };
            let next = best(last.day + period, slack, true)
                .or_else(|| best(last.day + period, period / 2.0, false))
                .or_else(|| best(last.day + 2.0 * period, slack, true));
            let Some(next) = next else { return };
            self.take(next);
            plan.charges.push(next);
        }
    }
}
