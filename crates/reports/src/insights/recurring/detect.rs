//! Finds the schedules in one payee's charges.
//!
//! First the charges are taken as a whole, which follows price changes and varying bills. If no
//! cadence explains most of them, as at a shop that also sells a membership, each price is taken
//! alone.

use std::collections::BTreeMap;

use super::cadence::Cadence;
use super::plan::{Plan, could_be_new_price};
use super::pool::{MAX_CANDIDATES, Pool};
use crate::insights::charges::Charge;

/// The share of the charges that a cadence must explain.
const MIN_COVERAGE: f64 = 0.75;
/// The most monthly plans that run side by side at one payee, and the most whose amounts vary.
const MAX_PLANS: usize = 4;
const MAX_VARYING_PLANS: usize = 2;
/// With this many charges that no cadence explains, a payee is a shop.
const SHOP_CHARGES: usize = 12;
/// With this many prices that repeat by chance, a shop has a menu.
const MENU_PRICES: usize = 5;

/// `charges` share a payee, a currency and a direction, and are in date order.
pub(super) fn plans<'a>(charges: &[&'a Charge]) -> Vec<Plan<'a>> {
    let mut plans = explain(charges, 0);
    let mut pool = Pool::new(charges);
    for plan in &plans {
        pool.take_all(plan);
    }
    let rest = pool.free();
    // What one cadence leaves may be a plan with another, such as a yearly add-on.
    let mut further = Vec::new();
    if !plans.is_empty() {
        further = explain(&rest, 0);
    }
    if further.is_empty() {
        further = by_price(&rest);
    }
    plans.extend(further);
    join_resumed(plans)
}

/// The plans of the cadence that links the most charges, if any explains nearly all of them.
fn explain<'a>(charges: &[&'a Charge], extra_charges: usize) -> Vec<Plan<'a>> {
    Cadence::ALL
        .into_iter()
        .filter_map(|cadence| fit(charges, cadence, cadence.min_charges + extra_charges))
        .max_by(|a, b| score(a).total_cmp(&score(b)))
        .unwrap_or_default()
}

/// How many gaps are on time, less the days by which they are off on average.
fn score(plans: &[Plan]) -> f64 {
    let errors = || plans.iter().flat_map(Plan::errors);
    let on_time = errors().count() as f64;
    on_time - errors().map(f64::abs).sum::<f64>() / on_time
}

fn fit<'a>(charges: &[&'a Charge], cadence: Cadence, min_charges: usize) -> Option<Vec<Plan<'a>>> {
    let count = charges.len() as f64;
    let side_by_side = if cadence.is_monthly() { MAX_PLANS } else { 1 };
    let periods = (charges.last()?.day - charges[0].day) / cadence.days() + 2.0;
    let is_too_frequent = count * MIN_COVERAGE > periods * side_by_side as f64;
    if charges.len() < min_charges || is_too_frequent {
        return None;
    }
    let mut pool = Pool::new(charges);
    let mut plans = Vec::new();
    let mut unexplained = 0;
    for (index, &first) in charges.iter().enumerate() {
        if pool.is_taken_at(index) {
            continue;
        }
        let mut plan = Plan {
            cadence,
            charges: vec![first],
        };
        pool.take_all(&plan);
        pool.extend(&mut plan, |_, _, _| true);
        if plan.charges.len() >= min_charges && plan.is_convincing() {
            plans.push(plan);
            continue;
        }
        unexplained += plan.charges.len();
        if unexplained as f64 > count * (1.0 - MIN_COVERAGE) {
            return None;
        }
    }
    if are_crowded(&plans, side_by_side) {
        return None;
    }
    Some(plans)
}

/// Enough plans side by side would explain any shopping.
fn are_crowded(plans: &[Plan], side_by_side: usize) -> bool {
    plans.iter().any(|plan| {
        let running = || plans.iter().filter(|other| other.runs_on(plan.first().day));
        running().count() > side_by_side
            || running().filter(|other| !other.is_steady()).count() > MAX_VARYING_PLANS
    })
}

fn by_price<'a>(charges: &[&'a Charge]) -> Vec<Plan<'a>> {
    let mut prices = BTreeMap::<i64, Vec<&Charge>>::new();
    for charge in charges {
        prices.entry(charge.flow.minor).or_default().push(charge);
    }
    prices.retain(|_, same_price| same_price.len() > 1);
    let repeated_by_chance = prices
        .values()
        .filter(|same_price| explain(same_price, 0).is_empty())
        .count();
    // Where prices repeat by chance, so do dates, and a plan needs more charges to stand out.
    let extra_charges = match repeated_by_chance {
        0 if charges.len() < SHOP_CHARGES => 0,
        0..MENU_PRICES => 1,
        _ => 3,
    };
    let mut candidates: Vec<Plan> = prices
        .values()
        .flat_map(|same_price| explain(same_price, extra_charges))
        .collect();
    candidates.sort_by_key(|plan| plan.first().date);

    let latest_day = charges.last().map_or(0.0, |charge| charge.day);
    let mut pool = Pool::new(charges);
    let mut plans = Vec::new();
    for mut plan in candidates {
        let continues_an_earlier_plan = pool.is_taken(plan.last());
        if !continues_an_earlier_plan {
            pool.take_all(&plan);
            extend_among_purchases(&mut plan, &mut pool, latest_day);
            plans.push(plan);
        }
    }
    plans
}

/// Among purchases, a new price counts once it repeats, or while it is too new to have.
fn extend_among_purchases<'a>(plan: &mut Plan<'a>, pool: &mut Pool<'_, 'a>, latest_day: f64) {
    let period = plan.cadence.days();
    let slack = plan.cadence.slack;
    pool.extend(plan, |pool, last, next| {
        if next.flow == last.flow {
            return true;
        }
        if !could_be_new_price(last, next) {
            return false;
        }
        let due_again = next.day + period;
        let is_too_new = latest_day < due_again + slack;
        let is_punctual = (next.day - last.day - period).abs() <= slack / 2.0;
        let repeats = pool
            .near(due_again, slack)
            .any(|later| later.flow == next.flow);
        repeats || (is_too_new && is_punctual)
    });
}

/// A plan that was paused and taken up again is one plan.
fn join_resumed(mut plans: Vec<Plan>) -> Vec<Plan> {
    plans.sort_by_key(|plan| plan.first().date);
    let mut joined: Vec<Plan> = Vec::new();
    for plan in plans {
        let mut recent = joined.iter_mut().rev().take(MAX_CANDIDATES);
        match recent.find(|earlier| resumes(&plan, earlier)) {
            Some(earlier) => earlier.charges.extend(plan.charges),
            None => joined.push(plan),
        }
    }
    joined
}

fn resumes(plan: &Plan, earlier: &Plan) -> bool {
    let follows_it = earlier.cadence == plan.cadence && earlier.last().date < plan.first().date;
    follows_it && (could_be_new_price(earlier.last(), plan.first()) || !plan.is_steady())
}
