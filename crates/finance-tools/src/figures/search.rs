//! Matches a reply's amounts to evidence, newest first, and stops when all are matched.

use std::cmp::Reverse;
use std::ops::Range;

use agent::{Log, Review};

use super::amount::{Amount, Precision};
use super::currencies::Currencies;
use super::evidence::{self, Evidence};
use super::figure::Figure;
use super::{arithmetic, markdown};

/// Older evidence must match to the cent: in a long thread something rounds to every figure.
const ROUNDING_TURNS: usize = 5;

/// [`trace`], as it is stored with the reply.
pub fn review(log: &Log, text: &str) -> Option<Review> {
    let figures = trace(log, text);
    if figures.is_empty() {
        return None;
    }
    Some(Review::new(&figures))
}

/// The amounts in a reply that follows `log`, in order.
pub fn trace(log: &Log, text: &str) -> Vec<Figure> {
    let amounts = markdown::amounts_in(text);
    let mut search = Search {
        log,
        text,
        found: vec![None; amounts.len()],
        amounts,
    };
    let mut turns = turns_newest_first(log);
    search.through(turns.by_ref().take(ROUNDING_TURNS), Precision::AsWritten);
    let figures = search.figures();
    if figures.iter().all(|figure| figure.source.is_some()) {
        return figures;
    }
    search.through(turns, Precision::ToTheCent);
    search.figures()
}

/// Each as the indexes of its events.
fn turns_newest_first(log: &Log) -> impl Iterator<Item = Range<usize>> {
    let mut end = log.events().len();
    log.turns().rev().map(move |start| {
        let turn = start..end;
        end = start;
        turn
    })
}

struct Search<'a> {
    log: &'a Log,
    text: &'a str,
    amounts: Vec<Amount>,
    /// For each amount.
    found: Vec<Option<Evidence>>,
}

impl Search<'_> {
    fn through(&mut self, mut turns: impl Iterator<Item = Range<usize>>, precision: Precision) {
        while self.found.iter().any(Option::is_none)
            && let Some(turn) = turns.next()
        {
            let evidence = self.evidence_in(turn, precision);
            for (amount, found) in self.amounts.iter().zip(&mut self.found) {
                if found.is_none() {
                    let line = line_at(self.text, amount.range.start);
                    *found = best_match(amount, line, &evidence, precision).cloned();
                }
            }
        }
    }

    /// The newest first.
    fn evidence_in(&self, turn: Range<usize>, precision: Precision) -> Vec<Evidence> {
        let is_wanted = |value| {
            let mut amounts = self.amounts.iter().zip(&self.found);
            amounts.any(|(amount, found)| found.is_none() && amount.fits(value, precision))
        };
        let mut evidence = Vec::new();
        for exchange in self.log.exchanges(turn.clone()).iter().rev() {
            evidence.extend(evidence::from_result(exchange, &is_wanted));
        }
        evidence.extend(evidence::from_user(self.log, turn.start, &is_wanted));
        evidence
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |(index, amount): (usize, &Amount)| Figure {
            text: self.text[amount.range.clone()].to_owned(),
            start: amount.range.start,
            end: amount.range.end,
            source: match &self.found[index] {
                Some(evidence) => Some(evidence.source.clone()),
                None => arithmetic::explain(index, &self.amounts, &self.found, self.text),
            },
        };
        self.amounts.iter().enumerate().map(figure).collect()
    }
}

/// An exact match before a rounded one, and then the row that the amount's line names.
fn best_match<'a>(
    amount: &Amount,
    line: &str,
    evidence: &'a [Evidence],
    precision: Precision,
) -> Option<&'a Evidence> {
    evidence
        .iter()
        .filter(|candidate| amount.fits(candidate.value, precision))
        .filter(|candidate| Currencies::agree(amount.currencies, candidate.currencies))
        .min_by_key(|candidate| {
            let is_rounded = !amount.fits(candidate.value, Precision::ToTheCent);
            let labels = candidate.labels.iter();
            let named = labels.filter(|label| line.contains(label.as_str())).count();
            (is_rounded, Reverse(named))
        })
}

fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or("")
}
