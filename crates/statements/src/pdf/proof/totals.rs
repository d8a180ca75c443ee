//! Checks the rows against the totals of a statement that does not give both of its balances.

use super::{Attempt, Disagreement, Evidence, Proof, Reading, likely_rows, net};
use crate::Decimal;
use crate::direction::Direction;
use crate::pdf::amount::in_words;
use crate::pdf::entries::Standing;
use crate::pdf::figures::{Figure, Kind};
use crate::pdf::signs::Signed;

pub(super) fn prove<'a>(entries: &[Signed<'a>], evidence: &Evidence<'_>) -> Attempt<'a> {
    let likely = likely_rows(entries);
    let mut dated = likely.clone();
    dated.retain(|row| row.entry.standing == Standing::Dated);
    if let Some(rows) = [&likely, &dated]
        .into_iter()
        .find(|rows| agree(rows, evidence))
    {
        return Some(Ok(Reading {
            rows: rows.clone(),
            proof: Proof::Totals,
        }));
    }

    let (money_in, money_out) = in_and_out(&likely);
    let is_apart_from_rows = |figure: &&Figure| {
        let is_row = likely.iter().any(|row| row.entry.line == figure.line);
        !figure.amount.size.is_zero() && !is_row
    };
    // One sum may be of anything, such as a fee. One each way is the statement's summary.
    let summary = || {
        let sum = |side| {
            let mut sums = evidence.of_kind(Kind::Sum).filter(is_apart_from_rows);
            sums.find(|sum| sum.direction == Some(side))
        };
        let (sum_in, sum_out) = sum(Direction::In).zip(sum(Direction::Out))?;
        let in_agrees = sum_in.amount.size == money_in;
        Some(if in_agrees { sum_out } else { sum_in })
    };
    let total = evidence
        .of_kind(Kind::Total)
        .find(|total| !total.amount.size.is_zero())
        .or_else(summary)?;
    Some(Err(Disagreement(format!(
        "Page {} gives a total of {}, but the rows have {} in and {} out.",
        total.page,
        in_words(total.amount.size),
        in_words(money_in),
        in_words(money_out.abs()),
    ))))
}

/// Whether it prints what came in and what went out, or their difference, or each list's total.
fn agree(rows: &[Signed<'_>], evidence: &Evidence<'_>) -> bool {
    let is_printed = |sum: Decimal| {
        let mut figures = evidence.figures.iter();
        figures.any(|figure| figure.kind != Kind::Unknown && figure.amount.size == sum.abs())
    };
    let is_accounted_for = |rows: &[Signed<'_>]| {
        let (money_in, money_out) = in_and_out(rows);
        let sides_are_printed = [money_in, money_out]
            .into_iter()
            .all(|sum| sum.is_zero() || is_printed(sum));
        sides_are_printed || (!net(rows).is_zero() && is_printed(net(rows)))
    };
    let ends_on_total = evidence.of_kind(Kind::Opening).any(|opening| {
        is_printed(opening.amount.as_balance(evidence.debt_choices[0]) + net(rows))
            && !net(rows).is_zero()
    });
    let mut lists = rows.chunk_by(|a, b| a.entry.list == b.entry.list);
    !rows.is_empty() && (ends_on_total || is_accounted_for(rows) || lists.all(is_accounted_for))
}

fn in_and_out(rows: &[Signed<'_>]) -> (Decimal, Decimal) {
    let amounts = rows.iter().map(|row| row.amount);
    let money_in: Decimal = amounts.filter(|amount| amount.is_positive()).sum();
    (money_in, net(rows) - money_in)
}
