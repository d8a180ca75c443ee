//! Finds the money columns by their values alone, when no header names them.

use super::assignment::Assignment;
use crate::decimal_mark::MarkEvidence;
use crate::number::{Mark, Number};
use crate::table::balance::{self, Step};
use crate::table::grid::Record;
use crate::table::profile::Profile;
use crate::words::sense::{ACCOUNT, CARD, ID, MEASURE, NUMBER};
use crate::{Decimal, Role};

const MAX_CANDIDATES: usize = 8;
const ROWS_TO_TRY: usize = 200;

/// Where the amounts may be.
#[derive(Clone, Copy)]
enum Amounts<'a> {
    /// One full column.
    Single(&'a Profile),
    /// Two columns that take turns, from left to right.
    Pair(&'a Profile, &'a Profile),
}

pub fn assign(columns: &mut Assignment<'_>, sample: &[Record<'_>]) {
    let candidates = candidates(columns, sample);
    let values = Values::new(&candidates, sample);
    let pairs = pairs(&candidates, &values);
    let is_paired = |column: &Profile| pairs.iter().any(|pair| pair.includes(column));
    let mut singles = candidates.clone();
    singles.retain(|column| column.is_full() && !is_paired(column));

    let mut choices = pairs.clone();
    choices.extend(singles.iter().map(|&column| Amounts::Single(column)));
    let mut possible_balances = singles;
    possible_balances.extend(columns.with(Role::Balance));

    if let Some(proof) = best_proof(&choices, &possible_balances, &values) {
        proof.amounts.assign(columns);
        columns.assign(Role::Balance, proof.balance);
    } else if let Some((first, others)) = choices.split_first() {
        first.assign(columns);
        let chosen = first.left();
        // After a partly filled money column, a full one may well be the balance.
        let may_be_balance = pairs.is_empty()
            && candidates[0].index < chosen.index
            && !chosen.mostly(chosen.negatives);
        let stands_out = others.is_empty() || pairs.len() == 1 || is_only_signed(chosen, others);
        columns.is_doubtful = may_be_balance || !stands_out;
    }
}

/// The columns that may hold amounts or a balance, from left to right.
fn candidates<'a>(columns: &Assignment<'a>, sample: &[Record<'_>]) -> Vec<&'a Profile> {
    let numeric: Vec<&Profile> = columns
        .free()
        .filter(|column| column.may_be_money() && column.nonzero > 0)
        .filter(|column| !column.header.any(ID | NUMBER | ACCOUNT | CARD | MEASURE))
        .collect();

    // Beside numbers that have signs or decimals, plain ones are counts or ids.
    let some_look_like_money = numeric.iter().any(|column| column.money_like > 0);
    let mut candidates = numeric.clone();
    if some_look_like_money {
        candidates.retain(|column| {
            column.money_like > 0 || numeric.iter().any(|other| completes(column, other))
        });
    }
    candidates.truncate(MAX_CANDIDATES);

    // A column that never changes, such as a count of instalments, is no rival to one that does.
    let varies = |column: &&Profile| column.distinct > 1 && column.is_full();
    if !some_look_like_money && candidates.iter().any(varies) {
        candidates.retain(|column| column.distinct > 1 || !column.is_full());
    }
    // Nor is a column that repeats another.
    candidates.dedup_by(|right, left| {
        sample
            .iter()
            .all(|record| record.cell(left.index) == record.cell(right.index))
    });
    candidates
}

/// Whether a column of plain numbers has as many as the money column next to it lacks.
fn completes(plain: &Profile, money: &Profile) -> bool {
    let both_have_gaps = !plain.is_full() && !money.is_full();
    money.money_like > 0
        && both_have_gaps
        && plain.is_next_to(money)
        && plain.nonzero + money.nonzero == plain.rows
}

/// Each candidate with the first to its right that takes turns with it.
fn pairs<'a>(candidates: &[&'a Profile], values: &Values<'_>) -> Vec<Amounts<'a>> {
    let take_turns = |left: &Profile, right: &Profile| {
        let cover_nine_in_ten = (left.nonzero + right.nonzero) * 10 >= left.rows * 9;
        let has_one_at_most = |&record: &Record<'_>| {
            values.size(record, left).is_zero() || values.size(record, right).is_zero()
        };
        cover_nine_in_ten && values.sample.iter().all(has_one_at_most)
    };
    let mut pairs = Vec::new();
    for (position, &left) in candidates.iter().enumerate() {
        let further_right = &candidates[position + 1..];
        if let Some(right) = further_right.iter().find(|right| take_turns(left, right)) {
            pairs.push(Amounts::Pair(left, right));
        }
    }
    pairs
}

/// Amounts that explain how another column moves, which makes that column the balance.
struct Proof<'a> {
    amounts: Amounts<'a>,
    balance: &'a Profile,
    matches: usize,
}

fn best_proof<'a>(
    choices: &[Amounts<'a>],
    possible_balances: &[&'a Profile],
    values: &Values<'_>,
) -> Option<Proof<'a>> {
    let mut proofs = Vec::new();
    for &amounts in choices {
        for &balance in possible_balances {
            if amounts.includes(balance) {
                continue;
            }
            let steps = values.steps(amounts, balance);
            let if_signed = balance::best_fit(&steps).matches;
            let if_unsigned = balance::directions(&steps, None).iter().flatten().count();
            let matches = if_signed.max(if_unsigned);
            let comparisons = steps.len().saturating_sub(1);
            if matches > 0 && matches * 2 >= comparisons {
                proofs.push(Proof {
                    amounts,
                    balance,
                    matches,
                });
            }
        }
    }
    proofs.into_iter().max_by_key(|proof| proof.matches)
}

/// Whether `chosen` has negative numbers and no rival has, except one that is negative throughout
/// where `chosen` is not, as an overdrawn balance is.
fn is_only_signed(chosen: &Profile, rivals: &[Amounts<'_>]) -> bool {
    let is_all_negative = |column: &Profile| column.negatives == column.filled;
    let is_no_rival = |other: &Profile| {
        other.negatives == 0 || (is_all_negative(other) && !is_all_negative(chosen))
    };
    chosen.negatives > 0 && rivals.iter().map(|rival| rival.left()).all(is_no_rival)
}

impl<'a> Amounts<'a> {
    fn left(self) -> &'a Profile {
        match self {
            Self::Single(left) | Self::Pair(left, _) => left,
        }
    }

    fn includes(self, column: &Profile) -> bool {
        match self {
            Self::Single(only) => only.index == column.index,
            Self::Pair(left, right) => left.index == column.index || right.index == column.index,
        }
    }

    fn assign(self, columns: &mut Assignment<'_>) {
        match self {
            Self::Single(column) => columns.assign(Role::Amount, column),
            // Money out comes first, unless the second column is both negative and busier.
            Self::Pair(left, right) => {
                let only_right_is_negative =
                    right.mostly(right.negatives) && !left.mostly(left.negatives);
                if only_right_is_negative && right.nonzero > left.nonzero {
                    columns.assign(Role::MoneyIn, left);
                    columns.assign(Role::MoneyOut, right);
                } else {
                    columns.assign(Role::MoneyOut, left);
                    columns.assign(Role::MoneyIn, right);
                }
            }
        }
    }
}

/// Reads the sample's numbers by the decimal mark that the candidates suggest.
struct Values<'a> {
    sample: &'a [Record<'a>],
    mark: Option<Mark>,
}

impl<'a> Values<'a> {
    fn new(candidates: &[&Profile], sample: &'a [Record<'a>]) -> Self {
        let mut evidence = MarkEvidence::default();
        for record in sample.iter().take(ROWS_TO_TRY) {
            for column in candidates {
                if let Some(number) = Number::parse(record.cell(column.index)) {
                    evidence.add(&number, record.line);
                }
            }
        }
        let mark = evidence.decimal_mark(None, None).ok();
        Self { sample, mark }
    }

    fn value(&self, record: Record<'_>, column: &Profile) -> Option<Decimal> {
        let number = Number::parse(record.cell(column.index))?;
        Some(number.likely_value(self.mark))
    }

    fn size(&self, record: Record<'_>, column: &Profile) -> Decimal {
        self.value(record, column).unwrap_or_default().abs()
    }

    fn steps(&self, amounts: Amounts<'_>, balance: &Profile) -> Vec<Step> {
        let step = |&record: &Record<'_>| Step {
            day: None,
            amount: match amounts {
                Amounts::Single(column) => self.value(record, column).unwrap_or_default(),
                Amounts::Pair(left, right) => self.size(record, right) - self.size(record, left),
            },
            balance: self.value(record, balance),
        };
        self.sample.iter().take(ROWS_TO_TRY).map(step).collect()
    }
}
