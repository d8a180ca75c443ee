//! Matches a reply's amounts to evidence, newest first, and stops when all are matched.

use std::ops::Range;

use agent::{Log, Review};

use super::amount::{Amount, Precision};
use super::arithmetic::{Operand, Target};
use super::candidates::{Candidates, Wording};
use super::evidence::{self, Evidence, Untraced};
use super::figure::{Figure, Source};
use super::markdown;
use super::wanted::Wanted;

/// Older evidence must match to the cent: in a long thread something rounds to every figure.
const ROUNDING_TURNS: usize = 5;
/// A calculated figure may be used in another, as in "$40 more a month, or $480 a year".
const CALCULATION_STEPS: usize = 3;
/// How far on each side of an amount its line is read.
const LINE_REACH_BYTES: usize = 300;
const QUESTION_BYTES: usize = 600;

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
        untraced: Untraced::new(log),
    };
    let mut turns = log.standing_turns();
    search.through(turns.by_ref().take(ROUNDING_TURNS), Precision::AsWritten);
    let figures = search.figures();
    if figures.iter().all(|figure| figure.source.is_some()) {
        return figures;
    }
    search.through(turns, Precision::ToTheCent);
    search.figures()
}

struct Search<'a> {
    log: &'a Log,
    text: &'a str,
    amounts: Vec<Amount>,
    /// For each amount.
    found: Vec<Option<Evidence>>,
    untraced: Untraced<'a>,
}

impl Search<'_> {
    fn through(&mut self, mut turns: impl Iterator<Item = Range<usize>>, precision: Precision) {
        let message = self.log.latest_message();
        let question = &message[..message.floor_char_boundary(QUESTION_BYTES)];
        let mut wanted = self.wanted(precision);
        while self.found.iter().any(Option::is_none)
            && let Some(turn) = turns.next()
        {
            let candidates = self.candidates_in(turn, &wanted);
            if candidates.is_empty() {
                continue;
            }
            for (amount, found) in self.amounts.iter().zip(&mut self.found) {
                if found.is_none() {
                    let wording = Wording {
                        line: line_at(self.text, amount.range.start),
                        question,
                    };
                    *found = candidates.best(amount, &wording, precision).cloned();
                }
            }
            wanted = self.wanted(precision);
        }
    }

    fn wanted(&self, precision: Precision) -> Wanted {
        let amounts = self.amounts.iter().zip(&self.found);
        let unmatched = amounts.filter(|(_, found)| found.is_none());
        Wanted::by(unmatched.map(|(amount, _)| amount), precision)
    }

    fn candidates_in(&self, turn: Range<usize>, wanted: &Wanted) -> Candidates {
        let is_wanted = |value| wanted.contains(value);
        let mut evidence = Vec::new();
        for exchange in self.log.exchanges(turn.clone()).iter().rev() {
            evidence.extend(evidence::from_result(self.log, exchange, &is_wanted));
        }
        evidence.extend(evidence::from_user(
            self.log,
            turn.start,
            &is_wanted,
            &self.untraced,
        ));
        Candidates::new(evidence.into_iter().filter(|it| is_wanted(it.value)))
    }

    fn figures(&self) -> Vec<Figure> {
        let operands = self.amounts.iter().zip(self.operands());
        let figure = |(amount, operand): (&Amount, Option<Operand>)| Figure {
            text: self.text[amount.range.clone()].to_owned(),
            start: amount.range.start,
            end: amount.range.end,
            source: operand.map(|operand| operand.source),
        };
        operands.map(figure).collect()
    }

    /// For each amount that has evidence, or follows from those that have.
    fn operands(&self) -> Vec<Option<Operand<'_>>> {
        let with_evidence = |(amount, found): (&Amount, &Option<Evidence>)| {
            let evidence = found.as_ref()?;
            Some(Operand {
                exact: evidence.value,
                currencies: evidence.currencies,
                ..self.operand(amount, evidence.source.clone())
            })
        };
        let mut operands: Vec<_> = self
            .amounts
            .iter()
            .zip(&self.found)
            .map(with_evidence)
            .collect();
        for _ in 0..CALCULATION_STEPS {
            let unexplained = (0..operands.len()).filter(|&index| operands[index].is_none());
            let explained: Vec<_> = unexplained
                .filter_map(|index| Some((index, self.target(index).explain(&operands)?)))
                .collect();
            if explained.is_empty() {
                break;
            }
            for (index, source) in explained {
                operands[index] = Some(self.operand(&self.amounts[index], source));
            }
        }
        operands
    }

    fn operand(&self, amount: &Amount, source: Source) -> Operand<'_> {
        Operand {
            text: &self.text[amount.range.clone()],
            written: amount.value,
            exact: amount.value,
            currencies: amount.currencies,
            source,
        }
    }

    fn target(&self, index: usize) -> Target<'_> {
        let amount = &self.amounts[index];
        Target {
            index,
            amount,
            line: line_at(self.text, amount.range.start),
        }
    }
}

fn line_at(text: &str, offset: usize) -> &str {
    let first = text.ceil_char_boundary(offset.saturating_sub(LINE_REACH_BYTES));
    let last = text.floor_char_boundary(offset + LINE_REACH_BYTES);
    let newline = text[first..offset].rfind('\n');
    let start = first + newline.map_or(0, |newline| newline + 1);
    text[start..last].lines().next().unwrap_or("")
}
