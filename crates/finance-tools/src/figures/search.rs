//! Matches a reply's amounts to evidence, newest first, and stops when all are matched.

use agent::Log;

use super::Source;
use super::amounts::Amount;
use super::currencies::Currencies;
use super::evidence::{self, Evidence};

/// Older evidence must match to the cent: in a long thread something rounds to every figure.
const ROUNDING_TURNS: usize = 5;
/// How many of the nearest traced figures may be added or subtracted, exactly and with rounding.
/// More would give nearly any number.
const EXACT_OPERANDS: usize = 12;
const ROUNDED_OPERANDS: usize = 4;
const HALF_CENT: f64 = 0.005;
const FLOAT_NOISE: f64 = 1e-6;

pub(super) fn sources(log: &Log, text: &str, amounts: &[Amount]) -> Vec<Option<Source>> {
    let mut search = Search {
        log,
        text,
        amounts,
        found: vec![None; amounts.len()],
    };
    let mut end = log.events().len();
    let mut turns = log
        .turns()
        .rev()
        .map(|start| start..std::mem::replace(&mut end, start));
    search.through(turns.by_ref().take(ROUNDING_TURNS), true);
    let sources = search.with_arithmetic();
    if sources.iter().all(Option::is_some) {
        return sources;
    }
    search.through(turns, false);
    search.with_arithmetic()
}

struct Search<'a> {
    log: &'a Log,
    text: &'a str,
    amounts: &'a [Amount],
    found: Vec<Option<Evidence>>,
}

impl Search<'_> {
    fn through(&mut self, mut turns: impl Iterator<Item = std::ops::Range<usize>>, rounds: bool) {
        while self.found.iter().any(Option::is_none)
            && let Some(turn) = turns.next()
        {
            let exchanges = self.log.exchanges(turn.clone());
            let is_wanted = |value| {
                let mut amounts = self.amounts.iter().zip(&self.found);
                amounts.any(|(amount, found)| found.is_none() && fits(amount, value, rounds))
            };
            let results = exchanges.iter().rev();
            let mut evidence: Vec<_> = results
                .flat_map(|e| evidence::from_result(e, &is_wanted))
                .collect();
            evidence.extend(evidence::from_user(self.log, turn.start));
            for (amount, found) in self.amounts.iter().zip(&mut self.found) {
                if found.is_some() {
                    continue;
                }
                let matching = evidence.iter().filter(|e| {
                    fits(amount, e.value, rounds)
                        && Currencies::agree(amount.currencies, e.currencies)
                        && !(e.source == Source::User
                            && evidence::was_untraced(self.log, turn.start, e.value))
                });
                let rank = |e: &&Evidence| {
                    let line = line_at(self.text, amount.range.start);
                    let named = e
                        .labels
                        .iter()
                        .filter(|l| !l.is_empty() && line.contains(*l));
                    (
                        !fits(amount, e.value, false),
                        std::cmp::Reverse(named.count()),
                    )
                };
                *found = matching.min_by_key(rank).cloned();
            }
        }
    }

    fn with_arithmetic(&self) -> Vec<Option<Source>> {
        let source = |(at, found): (usize, &Option<Evidence>)| match found {
            Some(evidence) => Some(evidence.source.clone()),
            None => self.arithmetic(at),
        };
        self.found.iter().enumerate().map(source).collect()
    }

    fn arithmetic(&self, at: usize) -> Option<Source> {
        let target = &self.amounts[at];
        let nearest = (1..self.amounts.len()).flat_map(|by| [at.wrapping_sub(by), at + by]);
        let operands: Vec<(&Amount, &Evidence)> = nearest
            .filter_map(|at| Some((self.amounts.get(at)?, self.found[at].as_ref()?)))
            .take(EXACT_OPERANDS)
            .filter(|(_, evidence)| Currencies::agree(target.currencies, evidence.currencies))
            .collect();
        let pairs =
            |count: usize| (0..count.min(operands.len())).flat_map(|b| (0..b).map(move |a| (a, b)));
        let exact = pairs(EXACT_OPERANDS).map(|pair| (pair, false));
        exact
            .chain(pairs(ROUNDED_OPERANDS).map(|pair| (pair, true)))
            .find_map(|((a, b), rounds)| {
                let mut pair = [operands[a], operands[b]];
                pair.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
                let [(a, of_a), (b, of_b)] = pair;
                let is_one_figure = of_a.source == of_b.source && of_a.value == of_b.value;
                if is_one_figure || !Currencies::agree(of_a.currencies, of_b.currencies) {
                    return None;
                }
                // Of the figures as written, or of the values that they were rounded from.
                let gives = |sign: f64| {
                    fits(target, a.value + sign * b.value, rounds)
                        || fits(target, of_a.value + sign * of_b.value, rounds)
                };
                let of = || [a, b].map(|amount| self.text[amount.range.clone()].to_owned());
                let sum = gives(1.0).then(|| Source::Sum { of: of() });
                sum.or_else(|| gives(-1.0).then(|| Source::Difference { of: of() }))
            })
    }
}

fn fits(amount: &Amount, value: f64, rounds: bool) -> bool {
    let tolerance = if rounds {
        amount.tolerance
    } else {
        amount.tolerance.min(HALF_CENT)
    };
    let is_near = |written: f64, tolerance: f64| (written - value).abs() <= tolerance + FLOAT_NOISE;
    is_near(amount.value, tolerance) || amount.other_value.is_some_and(|v| is_near(v, 0.0005))
}

fn line_at(text: &str, at: usize) -> &str {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or("")
}
