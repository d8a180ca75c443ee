//! Finds the money columns by their values alone, when no header names them.

use super::balance::{self, Step};
use super::columns::Casting;
use super::grid::Record;
use super::profile::Profile;
use crate::number::{MarkEvidence, Number};
use crate::words::{ACCOUNT, CARD, ID, MEASURE, NUMBER};
use crate::{Decimal, Role};

const MAX_CANDIDATES: usize = 8;
const ROWS_TO_TRY: usize = 200;

pub fn cast_money(casting: &mut Casting<'_>, records: &[Record<'_>]) {
    let is_numbers = |column: &&Profile| {
        column.may_be_money()
            && column.nonzero > 0
            && !column.sense.any(ID | NUMBER | ACCOUNT | CARD | MEASURE)
    };
    let numeric: Vec<&Profile> = casting.free().filter(is_numbers).collect();
    let any_marked = numeric.iter().any(|column| column.money > 0);
    let is_beside_money = |column: &Profile| {
        !column.is_full()
            && numeric.iter().any(|other| {
                other.money > 0
                    && !other.is_full()
                    && other.at.abs_diff(column.at) == 1
                    && other.nonzero + column.nonzero == column.rows
            })
    };
    let mut money: Vec<&Profile> = numeric
        .iter()
        .copied()
        .filter(|column| !any_marked || column.money > 0 || is_beside_money(column))
        .take(MAX_CANDIDATES)
        .collect();
    // A column that never changes, such as a count of instalments, is no rival to one that does.
    if !any_marked
        && money
            .iter()
            .any(|column| column.distinct > 1 && column.is_full())
    {
        money.retain(|column| column.distinct > 1 || !column.is_full());
    }
    // Nor is a column that repeats another.
    money.dedup_by(|a, b| {
        records
            .iter()
            .all(|record| record.cell(a.at) == record.cell(b.at))
    });
    let number = |record: &Record<'_>, column: &Profile| Number::parse(record.cell(column.at));
    let mut marks = MarkEvidence::default();
    for record in records.iter().take(ROWS_TO_TRY) {
        money
            .iter()
            .filter_map(|column| number(record, column))
            .for_each(|number| marks.see(&number, record.line));
    }
    let mark = marks.decimal_mark(None, None).ok();
    let value = |record: &Record<'_>, column: &Profile| {
        number(record, column).map(|n| mark.map_or(n.ungrouped(), |mark| n.value(mark)))
    };
    let size = |record: &Record<'_>, column: &Profile| {
        value(record, column).unwrap_or(Decimal::ZERO).abs()
    };

    // An amount is one full column, or two that take turns.
    let mut choices: Vec<(&Profile, Option<&Profile>)> = Vec::new();
    for (at, &left) in money.iter().enumerate() {
        let takes_turns = |right: &&&Profile| {
            (left.nonzero + right.nonzero) * 10 >= left.rows * 9
                && records
                    .iter()
                    .all(|record| size(record, left).is_zero() || size(record, right).is_zero())
        };
        choices.extend(
            money[at + 1..]
                .iter()
                .find(takes_turns)
                .map(|&right| (left, Some(right))),
        );
    }
    let is_paired = |column: &Profile| {
        choices.iter().any(|(left, right)| {
            left.at == column.at || right.is_some_and(|right| right.at == column.at)
        })
    };
    let singles: Vec<&Profile> = money
        .iter()
        .copied()
        .filter(|column| column.is_full() && !is_paired(column))
        .collect();
    let pairs = choices.len();
    choices.extend(singles.iter().map(|&column| (column, None)));

    let named_balance = casting
        .profiles
        .iter()
        .find(|column| casting.roles[column.at] == Role::Balance);
    let proofs = choices.iter().flat_map(|&choice| {
        singles
            .iter()
            .copied()
            .chain(named_balance)
            .map(move |balance| (choice, balance))
    });
    let proven = proofs
        .filter(|((left, _), balance)| left.at != balance.at)
        .filter_map(|((left, right), balance)| {
            let step = |record| Step {
                day: None,
                amount: right.map_or(value(record, left).unwrap_or_default(), |right| {
                    size(record, right) - size(record, left)
                }),
                balance: value(record, balance),
            };
            let steps: Vec<Step> = records.iter().take(ROWS_TO_TRY).map(step).collect();
            let matches = balance::fit(&steps)
                .matches
                .max(balance::directions(&steps, None).iter().flatten().count());
            (matches > 0 && matches * 2 >= steps.len() - 1).then_some((
                matches,
                (left, right),
                balance,
            ))
        });
    let ((left, right), balance) = match (proven.max_by_key(|(matches, ..)| *matches), &choices[..])
    {
        (Some((_, choice, balance)), _) => (choice, Some(balance)),
        (None, []) => return,
        (None, [choice, others @ ..]) => {
            let is_signed_alone = choice.0.negatives > 0
                && others.iter().all(|(other, _)| {
                    other.negatives == 0
                        || other.negatives == other.filled && choice.0.negatives < choice.0.filled
                });
            // After a partly filled money column, a full one may well be the balance.
            let follows_gaps = pairs == 0
                && choice.0.negatives * 2 <= choice.0.filled
                && money[0].at < choice.0.at;
            casting.is_doubtful =
                follows_gaps || !others.is_empty() && pairs != 1 && !is_signed_alone;
            (*choice, None)
        }
    };
    match right {
        None => casting.roles[left.at] = Role::Amount,
        Some(right) => {
            let out_is_right = right.mostly(right.negatives)
                && !left.mostly(left.negatives)
                && right.nonzero > left.nonzero;
            let (out, into) = if out_is_right {
                (right, left)
            } else {
                (left, right)
            };
            (casting.roles[out.at], casting.roles[into.at]) = (Role::MoneyOut, Role::MoneyIn);
        }
    }
    if let Some(balance) = balance {
        casting.roles[balance.at] = Role::Balance;
    }
}
