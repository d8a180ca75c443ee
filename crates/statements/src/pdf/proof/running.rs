//! Checks each row against the balance that is printed beside it, or at the end of its day.

use super::{Attempt, Balances, Disagreement, Evidence, Proof, Reading, is_likely, net};
use crate::Decimal;
use crate::pdf::amount::in_words;
use crate::pdf::entries::Standing;
use crate::pdf::figures::{Figure, Kind};
use crate::pdf::signs::{Basis, Signed, worded_direction};
use crate::text::quote;

/// Between two balances, the signs of more rows than this are not searched.
const MAX_UNSIGNED_ROWS: usize = 10;

/// One way to read the entries, tried against the balances.
struct Trial<'a> {
    rows: Vec<Signed<'a>>,
    agreed_steps: usize,
    outcome: Result<Balances, Disagreement>,
}

pub(super) fn prove<'a>(entries: &[Signed<'a>], evidence: &Evidence<'_>) -> Attempt<'a> {
    let steps = entries
        .iter()
        .filter(|row| is_likely(row) && row.entry.balance.is_some())
        .count();
    if steps < 2 {
        return None;
    }
    let mut best: Option<Trial<'a>> = None;
    for is_debt in evidence.debt_choices {
        for rows in selections(entries) {
            for (is_flipped, is_newest_first) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                let mut rows = rows.clone();
                if is_flipped {
                    rows = rows.into_iter().map(Signed::flipped).collect();
                }
                if is_newest_first {
                    rows.reverse();
                }
                let mut trial = try_rows(rows, evidence, is_debt);
                if let Ok(balances) = trial.outcome {
                    if is_newest_first {
                        trial.rows.reverse();
                    }
                    return Some(Ok(Reading {
                        rows: trial.rows,
                        proof: Proof::Balances(balances),
                    }));
                }
                if best
                    .as_ref()
                    .is_none_or(|best| trial.agreed_steps > best.agreed_steps)
                {
                    best = Some(trial);
                }
            }
        }
    }
    let best = best?;
    // A column that hardly ever agrees may not be a running balance, so other figures can overrule it.
    if best.agreed_steps * 2 < steps
        && let Some(Ok(reading)) = super::ends::prove(entries, evidence)
    {
        return Some(Ok(reading));
    }
    best.outcome.err().map(Err)
}

/// The sets of entries that may be the transactions, the likeliest first.
fn selections<'a>(entries: &[Signed<'a>]) -> [Vec<Signed<'a>>; 3] {
    let mut lists: Vec<usize> = entries
        .iter()
        .filter(|row| row.entry.balance.is_some())
        .map(|row| row.entry.list)
        .collect();
    lists.dedup();
    let select = |keep: &dyn Fn(&Signed<'a>) -> bool| {
        let in_running_list = entries.iter().filter(|row| lists.contains(&row.entry.list));
        in_running_list.copied().filter(|row| keep(row)).collect()
    };
    [
        select(&|row| is_likely(row) || row.entry.balance.is_some()),
        select(&|row| row.entry.standing == Standing::Dated || row.entry.balance.is_some()),
        select(&|_| true),
    ]
}

/// `rows` are oldest first.
fn try_rows<'a>(mut rows: Vec<Signed<'a>>, evidence: &Evidence<'_>, is_debt: bool) -> Trial<'a> {
    let balance_of =
        |row: &Signed<'_>| row.entry.balance.map(|balance| balance.as_balance(is_debt));
    let first_step = rows
        .iter()
        .position(|row| balance_of(row).is_some())
        .map_or(0, |index| index + 1);
    let (first_rows, later_rows) = rows.split_at_mut(first_step);
    let first_balance = first_rows.last().and_then(balance_of).unwrap_or_default();

    let mut agreed_steps = 0;
    let mut first_break = None;
    let mut balance = first_balance;
    for step in later_rows.split_inclusive_mut(|row| balance_of(row).is_some()) {
        let last = step[step.len() - 1];
        let Some(printed) = balance_of(&last) else {
            balance = balance + net(step);
            continue;
        };
        if fit_signs(step, printed - balance) {
            agreed_steps += 1;
        } else if first_break.is_none() {
            first_break = Some(Disagreement(format!(
                "On page {}, the balance after {} is {}, but the rows make it {}.",
                last.entry.page,
                quote(&format!(
                    "{} {}",
                    last.entry.date.text, last.entry.description.payee
                )),
                in_words(printed),
                in_words(balance + net(step)),
            )));
        }
        balance = printed;
    }

    let outcome = match first_break {
        Some(disagreement) => Err(disagreement),
        None => check_ends(first_rows, first_balance, balance, evidence, is_debt),
    };
    Trial {
        rows,
        agreed_steps,
        outcome,
    }
}

/// A running balance does not show that a first or a last page is missing. The stated ones do.
fn check_ends(
    first_rows: &mut [Signed<'_>],
    first_balance: Decimal,
    closing: Decimal,
    evidence: &Evidence<'_>,
    is_debt: bool,
) -> Result<Balances, Disagreement> {
    let value = |figure: &Figure| figure.amount.as_balance(is_debt);
    // A balance under "Debit" or beside a word that is not known may have lost its sign.
    let states = |figure: &Figure, balance: Decimal| figure.amount.size == balance.abs();

    let mut openings = evidence
        .of_kind(Kind::Opening)
        .chain(evidence.of_kind(Kind::Balance));
    let opening_is_stated = openings.any(|figure| {
        fit_signs(first_rows, first_balance - value(figure))
            || states(figure, first_balance - net(first_rows))
    });
    let opening = first_balance - net(first_rows);
    let first_line = first_rows.first().map_or(0, |row| row.entry.line);
    if !opening_is_stated {
        if let Some(stated) = evidence
            .of_kind(Kind::Opening)
            .find(|figure| figure.line < first_line)
        {
            return Err(mismatch("opening", stated, value(stated), opening));
        }
        let is_unknown =
            |row: &&Signed<'_>| row.basis == Basis::Guess && worded_direction(row.entry).is_none();
        if let Some(row) = first_rows.iter().find(is_unknown) {
            return Err(Disagreement(format!(
                "On page {}, nothing shows whether {} is money in or out.",
                row.entry.page,
                quote(&row.entry.description.payee),
            )));
        }
    }

    let mut closings = evidence.of_kind(Kind::Closing);
    let closing_is_stated = closings.clone().any(|figure| states(figure, closing));
    if !closing_is_stated && let Some(stated) = closings.next() {
        return Err(mismatch("closing", stated, value(stated), closing));
    }
    Ok(Balances {
        opening,
        closing,
        is_debt,
        are_stated: opening_is_stated && closing_is_stated,
    })
}

fn mismatch(which: &str, figure: &Figure, stated: Decimal, worked_out: Decimal) -> Disagreement {
    let page = figure.page;
    let [stated, worked_out] = [stated, worked_out].map(in_words);
    Disagreement(format!(
        "Page {page} gives the {which} balance as {stated}, but the rows make it {worked_out}."
    ))
}

/// Whether the rows add up to `change`, after turning as few guessed signs as it takes.
fn fit_signs(rows: &mut [Signed<'_>], change: Decimal) -> bool {
    let excess = net(rows) - change;
    if excess.is_zero() {
        return true;
    }
    let guessed: Vec<usize> = (0..rows.len())
        .filter(|&index| rows[index].basis == Basis::Guess)
        .collect();
    if guessed.len() > MAX_UNSIGNED_ROWS {
        return false;
    }
    let members = |set: u32| {
        let numbered = guessed.iter().enumerate();
        numbered
            .filter(move |(bit, _)| set >> bit & 1 == 1)
            .map(|(_, &index)| index)
    };
    let removes_excess = |&set: &u32| {
        let turned: Decimal = members(set).map(|index| rows[index].amount).sum();
        turned + turned == excess
    };
    let fewest = (1..1 << guessed.len())
        .filter(removes_excess)
        .min_by_key(|set| set.count_ones());
    for index in fewest.into_iter().flat_map(members) {
        rows[index].amount = -rows[index].amount;
    }
    fewest.is_some()
}
