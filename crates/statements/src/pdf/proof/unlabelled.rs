//! Knows balances and totals by their arithmetic, when their labels are in words that are not known.
//! Without this, such a line at either end of the table would be imported as a transaction.

use super::{Balances, Evidence, Proof, Reading, likely_rows, net};
use crate::Decimal;
use crate::pdf::entries::Standing;
use crate::pdf::figures::{Kind, hints_at_balance};
use crate::pdf::signs::Signed;

/// Fewer rows than this may add up to another by chance.
const MIN_ROWS_BETWEEN: usize = 3;

pub(super) fn prove<'a>(entries: &[Signed<'a>], evidence: &Evidence<'_>) -> Option<Reading<'a>> {
    let rows = likely_rows(entries);
    let [first, between @ .., last] = &rows[..] else {
        return None;
    };
    if between.len() < MIN_ROWS_BETWEEN {
        return None;
    }
    let but_first = &rows[1..];
    let but_last = &rows[..rows.len() - 1];
    let is_debt = evidence.debt_choices[0];
    let is_printed = |balance: Decimal| {
        let mut figures = evidence.figures.iter();
        figures.any(|figure| {
            !matches!(figure.kind, Kind::Total | Kind::Sum)
                && figure.amount.as_balance(is_debt) == balance
        })
    };
    let from = |opening: Decimal, rows: &[Signed<'a>]| Reading {
        rows: rows.to_vec(),
        proof: Proof::Balances(Balances {
            opening,
            closing: opening + net(rows),
            is_debt,
            are_stated: true,
        }),
    };

    if has_own_words(last, &rows) {
        let opening = last.amount - net(but_last);
        if opening.is_zero() {
            let has_balance_words = hints_at_balance(&first.entry.description.payee);
            let is_total = last.entry.standing == Standing::Undated && !has_balance_words;
            if is_total {
                return Some(Reading {
                    rows: but_last.to_vec(),
                    proof: Proof::Totals,
                });
            }
            if has_own_words(first, &rows) {
                return Some(from(first.amount, between));
            }
        } else if is_printed(opening) {
            return Some(from(opening, but_last));
        }
    }
    // A new account's first deposit also leads to the closing balance, so a word must say more.
    let opens = hints_at_balance(&first.entry.description.payee) && is_printed(net(&rows));
    opens.then(|| from(first.amount, but_first))
}

fn has_own_words(row: &Signed<'_>, rows: &[Signed<'_>]) -> bool {
    let payee = &row.entry.description.payee;
    let alike = rows
        .iter()
        .filter(|other| other.entry.description.payee == *payee);
    alike.count() == 1
}
