//! Checks amounts against a running balance.

use std::collections::HashMap;

use jiff::civil::Date;

use crate::Decimal;
use crate::direction::Direction;

/// One row of a table.
#[derive(Clone, Copy)]
pub struct Step {
    pub day: Option<Date>,
    pub amount: Decimal,
    pub balance: Option<Decimal>,
}

/// The ways in which a file may keep its running balance.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    /// The balance after each row, running the way the dates do.
    Usual,
    /// It runs the other way than the dates suggest, as it can within one day.
    AgainstDates,
    /// It falls when the amount is positive, as a balance owed does.
    Inverted,
    /// Each row states the balance before it.
    StatedBefore,
}

/// The likeliest first. Read backwards, `StatedBefore` looks like `Inverted`, so both follow the dates.
const CONVENTIONS: [Convention; 4] = [
    Convention::Usual,
    Convention::AgainstDates,
    Convention::Inverted,
    Convention::StatedBefore,
];

/// How well one way of reading the balances agrees with the amounts.
#[derive(Clone, Default)]
pub struct Fit {
    /// How many balances follow from the one before.
    pub matches: usize,
    /// The index of the first step that disagrees.
    pub first_break: Option<usize>,
    /// The balance falls when the amount is positive.
    pub is_inverted: bool,
    /// Before the earliest step, in the amounts' own sign.
    pub opening: Option<Decimal>,
    /// Oldest first, with a break between each and the next. Empty if the rows are shuffled.
    pub runs: Vec<Run>,
    /// The earliest step is the last one listed.
    pub starts_at_bottom: bool,
}

/// Balances in a row that agree with each other.
#[derive(Clone, Copy)]
pub struct Run {
    /// The index of the step with its earliest balance.
    pub first: usize,
    /// The index of the step with its latest balance.
    pub last: usize,
    /// The opening balance of the whole table that they imply.
    pub opening: Decimal,
}

/// The first convention under which every balance agrees, or else the one under which most do.
pub fn best_fit(steps: &[Step]) -> Fit {
    let mut best: Option<Fit> = None;
    for convention in CONVENTIONS {
        let fit = follow(steps, convention);
        if fit.first_break.is_none() {
            return fit;
        }
        if best.as_ref().is_none_or(|best| fit.matches > best.matches) {
            best = Some(fit);
        }
    }
    match opening_if_shuffled(steps) {
        Some(opening) => Fit {
            matches: steps.len() - 1,
            opening: Some(opening),
            ..Fit::default()
        },
        None => best.unwrap_or_default(),
    }
}

/// Each balance, less the amounts up to it, implies an opening balance. These should all be equal.
fn follow(steps: &[Step], convention: Convention) -> Fit {
    let first_day = steps.first().and_then(|step| step.day);
    let last_day = steps.last().and_then(|step| step.day);
    let starts_at_bottom = if convention == Convention::AgainstDates {
        first_day <= last_day
    } else {
        first_day > last_day
    };
    let mut fit = Fit {
        is_inverted: convention == Convention::Inverted,
        starts_at_bottom,
        ..Fit::default()
    };
    let mut net = Decimal::ZERO;
    for count in 0..steps.len() {
        let index = if starts_at_bottom {
            steps.len() - 1 - count
        } else {
            count
        };
        let step = steps[index];
        net = net + step.amount;
        let Some(stated) = step.balance else {
            continue;
        };
        let balance_after = match convention {
            Convention::Usual | Convention::AgainstDates => stated,
            Convention::Inverted => -stated,
            Convention::StatedBefore => stated + step.amount,
        };
        let opening = balance_after - net;
        match fit.runs.last_mut() {
            Some(run) if run.opening == opening => {
                run.last = index;
                fit.matches += 1;
            }
            _ => fit.runs.push(Run {
                first: index,
                last: index,
                opening,
            }),
        }
    }
    fit.opening = fit.runs.first().map(|run| run.opening);
    fit.first_break = fit.runs.get(1).map(|run| run.first);
    fit
}

/// The opening balance of rows that form one chain, though they are listed in another order. In a
/// chain, each row starts from a balance that another row ends at, except for the first.
fn opening_if_shuffled(steps: &[Step]) -> Option<Decimal> {
    let mut starts_less_ends: HashMap<Decimal, i32> = HashMap::new();
    for step in steps {
        let after = step.balance?;
        *starts_less_ends.entry(after - step.amount).or_default() += 1;
        *starts_less_ends.entry(after).or_default() -= 1;
    }
    let mut unexplained = starts_less_ends.into_iter().filter(|&(_, count)| count > 0);
    let (opening, count) = unexplained.next()?;
    (count == 1 && unexplained.next().is_none()).then_some(opening)
}

/// Which way the balance moves at each step, where it moves by just the size of the amount.
pub fn directions(steps: &[Step], opening: Option<Decimal>) -> Vec<Option<Direction>> {
    let if_oldest_first = directions_in_order(steps.iter(), opening);
    let mut if_newest_first = directions_in_order(steps.iter().rev(), opening);
    if_newest_first.reverse();
    let known = |directions: &[Option<Direction>]| directions.iter().flatten().count();
    if known(&if_newest_first) > known(&if_oldest_first) {
        if_newest_first
    } else {
        if_oldest_first
    }
}

fn directions_in_order<'a>(
    steps: impl Iterator<Item = &'a Step>,
    opening: Option<Decimal>,
) -> Vec<Option<Direction>> {
    let mut directions = Vec::new();
    let mut before = opening;
    for step in steps {
        directions.push(direction(step, before));
        before = step.balance;
    }
    directions
}

fn direction(step: &Step, balance_before: Option<Decimal>) -> Option<Direction> {
    let change = step.balance? - balance_before?;
    (change.abs() == step.amount.abs()).then_some(Direction::of(change))
}
