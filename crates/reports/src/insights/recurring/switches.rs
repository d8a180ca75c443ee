//! Follows a plan whose price and billing day change together, as on a switch of tariff.
//!
//! Either change alone is followed as the plan is found. Both at once look like any other purchase,
//! so they count only when the usual charge has failed to come and the payee has no others.

use super::plan::Plan;
use crate::insights::charges::Charge;

/// How many of the payee's charges before the switch must all be the plan's.
const CHARGES_BEFORE: usize = 3;
/// The new price is at most this many times the old one, or the old this many times the new.
const MAX_PRICE_FACTOR: i64 = 3;

/// `plans` are in order of their first charges. `is_missed` says whether a plan's next is overdue.
pub(super) fn follow<'a>(
    plans: &mut Vec<Plan<'a>>,
    charges: &[&'a Charge],
    is_missed: impl Fn(&Plan) -> bool,
) {
    for index in (0..plans.len()).rev() {
        let plan = &mut plans[index];
        let end = charges.partition_point(|charge| charge.date <= plan.last().date);
        let (before, after) = charges.split_at(end);
        if is_alone(plan, before) && takes_over(after, plan) && is_missed(plan) {
            plan.charges.extend(after);
            let switched_after = before[end - 1].date;
            // Only plans that come later in the list can start this late.
            plans.retain(|other| other.first().date <= switched_after);
        }
    }
}

fn is_alone(plan: &Plan, charges: &[&Charge]) -> bool {
    let latest = charges.iter().rev().zip(plan.charges.iter().rev());
    latest
        .take(CHARGES_BEFORE)
        .all(|(any, own)| any.id == own.id)
}

fn takes_over(later: &[&Charge], plan: &Plan) -> bool {
    let Some(first) = later.first() else {
        return false;
    };
    let old_price = plan.last().flow.minor.abs();
    let new_price = first.flow.minor.abs();
    let is_comparable = old_price.max(new_price) <= old_price.min(new_price) * MAX_PRICE_FACTOR;
    let starts_soon = first.day - plan.last().day <= 2.0 * plan.cadence.days();
    let successor = Plan {
        cadence: plan.cadence,
        charges: later.to_vec(),
    };
    // A longer cadence would take any one purchase, a year later, for the plan.
    let may_be_first_charge = later.len() == 1 && plan.cadence.per_year >= 12;
    let keeps_the_cadence = may_be_first_charge || successor.is_convincing();
    // Two yearly charges are too little evidence to build on.
    let is_established = plan.charges.len() >= CHARGES_BEFORE && plan.is_steady();
    is_established && is_comparable && starts_soon && keeps_the_cadence && successor.is_steady()
}
