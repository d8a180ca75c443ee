//! Checks amounts against a running balance.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::Decimal;
use crate::words::Flow;

/// The most usual first: against the order of the dates, inverted, stated before the row.
const READINGS: [(bool, bool, bool); 4] = [
    (false, false, false),
    (true, false, false),
    (false, true, false),
    (false, false, true),
];

#[derive(Clone, Copy)]
pub struct Step {
    pub day: Option<Date>,
    pub amount: Decimal,
    pub balance: Option<Decimal>,
}

/// How well one way of reading the balances agrees with the amounts.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub matches: usize,
    /// The index of the first step that disagrees.
    pub first_break: Option<usize>,
    /// The balance falls when the amount is positive, as a balance owed does.
    pub is_inverted: bool,
    /// Before the earliest step, in the amounts' own sign.
    pub opening: Option<Decimal>,
}

/// The best reading: oldest or newest first, stated after or before each row, either way up.
pub fn fit(steps: &[Step]) -> Fit {
    let mut best = None::<Fit>;
    // Read backwards, a balance stated before each row looks like an inverted one, so the dates lead.
    let newest_first = steps.first().map(|step| step.day) > steps.last().map(|step| step.day);
    for (against_dates, is_inverted, stated_before) in READINGS {
        let fit = follow(
            steps,
            newest_first != against_dates,
            is_inverted,
            stated_before,
        );
        if fit.first_break.is_none() {
            return fit;
        }
        best = best
            .filter(|best| best.matches >= fit.matches)
            .or(Some(fit));
    }
    let best = best.unwrap_or_default();
    shuffled_opening(steps).map_or(best, |opening| Fit {
        matches: steps.len() - 1,
        opening: Some(opening),
        ..Fit::default()
    })
}

fn follow(steps: &[Step], newest_first: bool, is_inverted: bool, stated_before: bool) -> Fit {
    let mut fit = Fit {
        is_inverted,
        ..Fit::default()
    };
    let (mut moved, mut implied) = (Decimal::ZERO, None);
    for at in (0..steps.len()).map(|at| {
        if newest_first {
            steps.len() - 1 - at
        } else {
            at
        }
    }) {
        let before = moved;
        moved = moved + steps[at].amount;
        let Some(balance) = steps[at].balance else {
            continue;
        };
        let opening = balance.negated_if(is_inverted) - if stated_before { before } else { moved };
        match implied.replace(opening) {
            None => fit.opening = Some(opening),
            Some(earlier) if earlier == opening => fit.matches += 1,
            Some(_) => _ = fit.first_break.get_or_insert(at),
        }
    }
    fit
}

/// The opening balance of rows that form one chain, though they are listed in another order.
fn shuffled_opening(steps: &[Step]) -> Option<Decimal> {
    let mut unmatched = HashMap::<Decimal, i32>::new();
    for step in steps {
        *unmatched.entry(step.balance? - step.amount).or_default() += 1;
        *unmatched.entry(step.balance?).or_default() -= 1;
    }
    let mut starts = unmatched.into_iter().filter(|&(_, count)| count > 0);
    starts
        .next()
        .filter(|&(_, count)| count == 1 && starts.next().is_none())
        .map(|(opening, _)| opening)
}

/// The direction of each unsigned amount, where the balance moves by just that much.
pub fn directions(steps: &[Step], opening: Option<Decimal>) -> Vec<Option<Flow>> {
    let flow = |step: &Step, before: Option<Decimal>| {
        let change = step.balance? - before?;
        (change.abs() == step.amount.abs()).then_some(if change.is_negative() {
            Flow::Out
        } else {
            Flow::In
        })
    };
    let read = |earlier: fn(usize) -> usize| -> Vec<Option<Flow>> {
        let before = |at| {
            steps
                .get(earlier(at))
                .map_or(opening, |step: &Step| step.balance)
        };
        steps
            .iter()
            .enumerate()
            .map(|(at, step)| flow(step, before(at)))
            .collect()
    };
    let readings = [read(|at| at + 1), read(|at| at.wrapping_sub(1))];
    readings
        .into_iter()
        .max_by_key(|flows| flows.iter().flatten().count())
        .unwrap_or_default()
}
