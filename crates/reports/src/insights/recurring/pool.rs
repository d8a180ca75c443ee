//! One payee's charges, from which plans take theirs.

use super::plan::Plan;
use crate::insights::charges::Charge;

/// Keeps the search linear however many charges share a few days.
pub(super) const MAX_CANDIDATES: usize = 24;

/// Charges in date order, and which of them already belong to a plan.
pub(super) struct Pool<'p, 'a> {
    charges: &'p [&'a Charge],
    taken: Vec<bool>,
}

/// Where to look for a plan's next charge.
struct Window {
    due: f64,
    reach: f64,
    allows_new_price: bool,
}

impl<'p, 'a> Pool<'p, 'a> {
    pub fn new(charges: &'p [&'a Charge]) -> Self {
        Self {
            charges,
            taken: vec![false; charges.len()],
        }
    }

    pub fn take_all(&mut self, plan: &Plan) {
        for charge in &plan.charges {
            self.take(charge);
        }
    }

    pub fn is_taken(&self, charge: &Charge) -> bool {
        self.taken[self.index_of(charge)]
    }

    pub fn is_taken_at(&self, index: usize) -> bool {
        self.taken[index]
    }

    pub fn free(&self) -> Vec<&'a Charge> {
        self.free_among(0..self.charges.len()).collect()
    }

    /// The free charges within `reach` days of `day`.
    pub fn near(&self, day: f64, reach: f64) -> impl Iterator<Item = &'a Charge> {
        let start = self
            .charges
            .partition_point(|charge| charge.day < day - reach);
        self.free_among((start..self.charges.len()).take(MAX_CANDIDATES))
            .take_while(move |charge| charge.day <= day + reach)
    }

    /// Adds each next charge that `allows(pool, last, next)` lets follow the last.
    pub fn extend(
        &mut self,
        plan: &mut Plan<'a>,
        allows: impl Fn(&Self, &Charge, &Charge) -> bool,
    ) {
        while let Some(next) = self.next_charge(plan, &allows) {
            self.take(next);
            plan.charges.push(next);
        }
    }

    fn next_charge(
        &self,
        plan: &Plan,
        allows: impl Fn(&Self, &Charge, &Charge) -> bool,
    ) -> Option<&'a Charge> {
        let last = plan.last();
        let period = plan.cadence.days();
        let on_time = Window {
            due: last.day + period,
            reach: plan.cadence.slack,
            allows_new_price: true,
        };
        let moved = Window {
            reach: period / 2.0,
            allows_new_price: false,
            ..on_time
        };
        let after_a_skip = Window {
            due: last.day + 2.0 * period,
            ..on_time
        };
        [on_time, moved, after_a_skip].iter().find_map(|window| {
            self.near(window.due, window.reach)
                .filter(|next| self.could_follow(plan, next, window) && allows(self, last, next))
                .min_by_key(|next| {
                    let is_new_price = next.flow != last.flow;
                    (is_new_price, (next.day - window.due).abs() as i64)
                })
        })
    }

    fn could_follow(&self, plan: &Plan, next: &Charge, window: &Window) -> bool {
        let last = plan.last();
        let period = plan.cadence.days();
        let slack = plan.cadence.slack;
        let follows_another = || {
            self.near(next.day - period, slack)
                .any(|earlier| earlier.flow == next.flow)
        };
        if next.flow == last.flow {
            let is_on_time = (next.day - last.day - period).abs() <= slack;
            is_on_time || !follows_another()
        } else {
            window.allows_new_price && !follows_another()
        }
    }

    fn take(&mut self, charge: &Charge) {
        let index = self.index_of(charge);
        self.taken[index] = true;
    }

    fn index_of(&self, charge: &Charge) -> usize {
        self.charges
            .partition_point(|other| (other.date, other.id) < (charge.date, charge.id))
    }

    fn free_among(&self, indexes: impl Iterator<Item = usize>) -> impl Iterator<Item = &'a Charge> {
        indexes
            .filter(|index| !self.taken[*index])
            .map(|index| self.charges[index])
    }
}
