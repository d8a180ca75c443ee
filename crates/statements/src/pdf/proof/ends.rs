//! Checks that the rows lead from the opening balance to the closing one.
//!
//! Where they do not, a few things are tried that such a statement leaves open: whether a list is
//! money in or out, and whether it is transactions at all. No single row's sign is ever turned to fit.

use std::collections::HashSet;

use super::{
    Attempt, Balances, Disagreement, Evidence, Proof, Reading, is_likely, likely_rows, net,
};
use crate::Decimal;
use crate::pdf::amount::in_words;
use crate::pdf::entries::{Entry, Standing};
use crate::pdf::figures::{Figure, Kind};
use crate::pdf::signs::Signed;

/// Few enough that no set of them agrees by chance.
const MAX_AMENDMENTS: usize = 3;
const MAX_OPEN_POINTS: usize = 40;
const MAX_FIGURES_OF_A_KIND: usize = 40;
/// A list that is longer is another account's, and not a note that happens to have a date.
const MAX_STRAY_ROWS: usize = 3;

/// A way in which some entries may differ from their likeliest reading.
struct Amendment {
    entries: Vec<usize>,
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    TurnSigns,
    Add,
    LeaveOut,
}

pub(super) fn prove<'a>(entries: &[Signed<'a>], evidence: &Evidence<'_>) -> Attempt<'a> {
    let &(opening, closing) = pairs(evidence).first()?;
    let found = search(entries, &amendments(entries, 0), evidence);
    Some(found.ok_or_else(|| {
        let [opening_balance, closing_balance] =
            [opening, closing].map(|figure| figure.amount.as_balance(evidence.debt_choices[0]));
        let rows = likely_rows(entries);
        Disagreement(format!(
            "The balance goes from {} on page {} to {} on page {}, \
             a change of {}, but the {} rows add up to {}.",
            in_words(opening_balance),
            opening.page,
            in_words(closing_balance),
            closing.page,
            in_words(closing_balance - opening_balance),
            rows.len(),
            in_words(net(&rows)),
        ))
    }))
}

/// Also tries leaving out short lists, such as a reminder of the next payment.
pub(super) fn prove_without_stray_rows<'a>(
    entries: &[Signed<'a>],
    evidence: &Evidence<'_>,
) -> Option<Reading<'a>> {
    let has_running_balance = entries
        .iter()
        .any(|row| is_likely(row) && row.entry.balance.is_some());
    if has_running_balance {
        return None;
    }
    search(entries, &amendments(entries, MAX_STRAY_ROWS), evidence)
}

/// The figures that may be the opening and the closing balance.
fn pairs<'f>(evidence: &Evidence<'f>) -> Vec<(&'f Figure, &'f Figure)> {
    let first_kind_found = |kinds: &[Kind]| -> Vec<&'f Figure> {
        let mut by_kind = kinds.iter().map(|&kind| {
            evidence
                .of_kind(kind)
                .take(MAX_FIGURES_OF_A_KIND)
                .collect::<Vec<_>>()
        });
        by_kind
            .find(|figures| !figures.is_empty())
            .unwrap_or_default()
    };
    let closings = first_kind_found(&[Kind::Closing, Kind::Balance]);
    let mut pairs = Vec::new();
    for opening in first_kind_found(&[Kind::Opening, Kind::Balance]) {
        let may_close = |closing: &&&Figure| {
            let are_alike = opening.kind == closing.kind;
            !are_alike
                || (opening.amount.size != closing.amount.size && comes_before(opening, closing))
        };
        pairs.extend(
            closings
                .iter()
                .filter(may_close)
                .map(|&closing| (opening, closing)),
        );
    }
    pairs
}

fn comes_before(first: &Figure, second: &Figure) -> bool {
    match first.date.zip(second.date) {
        Some((first, second)) if first.has_year && second.has_year => first.is_before(second),
        _ => first.line <= second.line,
    }
}

fn amendments(entries: &[Signed<'_>], max_stray_rows: usize) -> Vec<Amendment> {
    let select = |keep: &dyn Fn(&Signed<'_>) -> bool| -> Vec<usize> {
        (0..entries.len())
            .filter(|&index| keep(&entries[index]))
            .collect()
    };
    let mut amendments = Vec::new();
    let mut allow = |action, entries: Vec<usize>| {
        if !entries.is_empty() {
            amendments.push(Amendment { entries, action });
        }
    };
    let is_undated = |row: &Signed<'_>| row.entry.standing == Standing::Undated;
    allow(
        Action::LeaveOut,
        select(&|row| is_undated(row) && is_likely(row)),
    );
    allow(
        Action::LeaveOut,
        select(&|row| row.entry.standing == Standing::Doubtful),
    );

    let mut seen = HashSet::new();
    let mut start = 0;
    for list in entries.chunk_by(|a, b| a.entry.list == b.entry.list) {
        let indexes = start..start + list.len();
        start = indexes.end;
        let with = |standing| -> Vec<usize> {
            indexes
                .clone()
                .filter(|&index| entries[index].entry.standing == standing)
                .collect()
        };
        let dated = with(Standing::Dated);
        let is_repeat = dated
            .iter()
            .all(|&index| seen.contains(&identity(entries[index].entry)));
        seen.extend(list.iter().map(|row| identity(row.entry)));

        if is_repeat || dated.len() <= max_stray_rows {
            allow(Action::LeaveOut, dated);
        }
        allow(
            Action::TurnSigns,
            indexes
                .clone()
                .filter(|&index| is_likely(&entries[index]))
                .collect(),
        );
        allow(Action::Add, with(Standing::Aside));
        for charge in with(Standing::Charge) {
            allow(Action::Add, vec![charge]);
        }
    }
    amendments.truncate(MAX_OPEN_POINTS);
    amendments
}

fn identity(entry: &Entry) -> (&str, Decimal) {
    (&entry.date.text, entry.amount.size)
}

fn search<'a>(
    entries: &[Signed<'a>],
    amendments: &[Amendment],
    evidence: &Evidence<'_>,
) -> Option<Reading<'a>> {
    let pairs = pairs(evidence);
    let all_turned: Vec<Signed<'a>> = entries.iter().map(|row| row.flipped()).collect();
    for is_debt in evidence.debt_choices {
        let balances_for = |net: Decimal| {
            pairs.iter().find_map(|(opening, closing)| {
                let opening = opening.amount.as_balance(is_debt);
                let closing = closing.amount.as_balance(is_debt);
                (opening + net == closing).then_some(Balances {
                    opening,
                    closing,
                    is_debt,
                    are_stated: true,
                })
            })
        };
        for count in 0..=MAX_AMENDMENTS {
            for entries in [entries, &all_turned] {
                let likely_net = net(&likely_rows(entries));
                let effects: Vec<Decimal> = amendments
                    .iter()
                    .map(|amendment| amendment.effect(entries))
                    .collect();
                for chosen in combinations(amendments.len(), count) {
                    let effect: Decimal = chosen.iter().map(|&index| effects[index]).sum();
                    let Some(balances) = balances_for(likely_net + effect) else {
                        continue;
                    };
                    let rows = amend(entries, chosen.iter().map(|&index| &amendments[index]));
                    // Two amendments of the same entries do not have the sum of their effects.
                    if !rows.is_empty() && net(&rows) == likely_net + effect {
                        return Some(Reading {
                            rows,
                            proof: Proof::Balances(balances),
                        });
                    }
                }
            }
        }
    }
    None
}

impl Amendment {
    fn effect(&self, entries: &[Signed<'_>]) -> Decimal {
        let effect_on = |row: Signed<'_>| match self.action {
            Action::TurnSigns => row.flipped().amount - row.amount,
            Action::Add => row.amount,
            Action::LeaveOut => -row.amount,
        };
        self.entries
            .iter()
            .map(|&index| effect_on(entries[index]))
            .sum()
    }
}

fn amend<'a, 'b>(
    entries: &[Signed<'a>],
    amendments: impl Iterator<Item = &'b Amendment>,
) -> Vec<Signed<'a>> {
    let mut rows: Vec<Option<Signed<'a>>> = entries
        .iter()
        .map(|&row| is_likely(&row).then_some(row))
        .collect();
    for amendment in amendments {
        for &index in &amendment.entries {
            rows[index] = match amendment.action {
                Action::TurnSigns => rows[index].map(Signed::flipped),
                Action::Add => Some(entries[index]),
                Action::LeaveOut => None,
            };
        }
    }
    rows.into_iter().flatten().collect()
}

/// Every way to choose `count` of the numbers below `limit`.
fn combinations(limit: usize, count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for last in 0..limit {
        for mut chosen in combinations(last, count - 1) {
            chosen.push(last);
            all.push(chosen);
        }
    }
    all
}
