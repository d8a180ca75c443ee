//! What a plan costs, and when that last changed.

use jiff::civil::Date;
use ledger::Money;

use super::plan::{Plan, SAME_PRICE, price_change};
use crate::insights::charges::Charge;

/// A fixed price that moves by no more than this share of itself was only rounded differently.
const ROUNDING: f64 = 0.005;
/// One charge in this many may be a one-off. With more, the amount simply varies.
const CHARGES_PER_ONE_OFF: usize = 3;
/// Amounts that differ still have a price if they jump only once in this many charges.
const CHARGES_PER_JUMP: usize = 4;

/// The fields mean what those of [`Series`](super::Series) do.
pub(super) struct Prices {
    pub previous: Money,
    pub changed_on: Option<Date>,
    pub varies: bool,
    pub expected: Money,
}

impl Prices {
    pub fn of(plan: &Plan) -> Self {
        let latest = plan.last().amount();
        let charges = without_one_offs(plan);
        let differences = changes(&charges, 0.0);
        let varies = !plan.cadence.is_yearly() && 2 * differences.len() >= charges.len();
        let jumps = changes(&charges, if varies { SAME_PRICE } else { ROUNDING });
        let has_a_price = !varies || jumps.len() * CHARGES_PER_JUMP <= charges.len();
        if !has_a_price {
            return Self {
                previous: differences
                    .last()
                    .map_or(latest, |[before, _]| before.amount()),
                changed_on: None,
                varies,
                expected: past_years_average(plan, plan.first().date),
            };
        }
        let changed_on = jumps.last().map(|[_, after]| after.date);
        let since = changed_on.unwrap_or(plan.first().date);
        Self {
            previous: jumps.last().map_or(latest, |[before, _]| before.amount()),
            changed_on,
            varies,
            expected: if varies {
                past_years_average(plan, since)
            } else {
                latest
            },
        }
    }
}

/// The neighbours whose amounts differ by more than that share.
fn changes<'a>(charges: &[&'a Charge], share: f64) -> Vec<[&'a Charge; 2]> {
    let pairs = charges.array_windows().copied();
    pairs
        .filter(|[before, after]| price_change(before, after) > share)
        .collect()
}

/// A single discount or surcharge is no price, so the charge after it is no change.
fn without_one_offs<'a>(plan: &Plan<'a>) -> Vec<&'a Charge> {
    let all = &plan.charges;
    let usual: Vec<&Charge> = (0..all.len())
        .filter(|index| !is_one_off(all, *index))
        .map(|index| all[index])
        .collect();
    let are_rare = (all.len() - usual.len()) * CHARGES_PER_ONE_OFF <= all.len();
    if are_rare && !plan.cadence.is_yearly() {
        usual
    } else {
        all.clone()
    }
}

fn is_one_off(charges: &[&Charge], index: usize) -> bool {
    let charge = charges[index];
    let Some(next) = charges.get(index + 1) else {
        return false;
    };
    let differs_from = |other: &Charge| price_change(other, charge) > SAME_PRICE;
    let is_below =
        |other: &Charge| differs_from(other) && charge.flow.minor.abs() < other.flow.minor.abs();
    let Some(before) = charges[..index].last() else {
        return is_below(next);
    };
    let is_discount = is_below(before) && is_below(next);
    let price_returns = differs_from(before) && price_change(before, next) <= ROUNDING;
    is_discount || price_returns
}

fn past_years_average(plan: &Plan, since: Date) -> Money {
    let past_year = plan.charges.iter().rev().take(plan.cadence.per_year.into());
    let amounts: Vec<i64> = past_year
        .filter(|charge| charge.date >= since)
        .map(|charge| charge.amount().minor)
        .collect();
    let average = amounts.iter().sum::<i64>() as f64 / amounts.len() as f64;
    Money::new(average.round() as i64, plan.last().flow.currency)
}
