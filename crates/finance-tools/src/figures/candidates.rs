//! One turn's evidence, sorted to find the best match for an amount.

use std::cmp::Reverse;

use super::amount::{Amount, Precision};
use super::currencies::Currencies;
use super::evidence::Evidence;

/// How many values that fit one amount are compared. It is the most rows that a result has.
const MAX_COMPARED: usize = 200;

/// By value, and the newest first among equals.
pub(super) struct Candidates(Vec<Candidate>);

struct Candidate {
    /// The newest is 0.
    age: usize,
    evidence: Evidence,
}

impl Candidates {
    pub fn new(newest_first: impl Iterator<Item = Evidence>) -> Self {
        let mut candidates: Vec<Candidate> = newest_first
            .enumerate()
            .map(|(age, evidence)| Candidate { age, evidence })
            .collect();
        candidates.sort_by(|a, b| a.evidence.value.total_cmp(&b.evidence.value));
        Self(candidates)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An exact match before a rounded one, then the row that the amount's line names, and then
    /// the newest.
    pub fn best(&self, amount: &Amount, line: &str, precision: Precision) -> Option<&Evidence> {
        self.best_at(amount, line, Precision::ToTheCent)
            .or_else(|| self.best_at(amount, line, precision))
    }

    fn best_at(&self, amount: &Amount, line: &str, precision: Precision) -> Option<&Evidence> {
        let fitting = amount.spans(precision).flat_map(|span| {
            let first = self
                .0
                .partition_point(|it| it.evidence.value < *span.start());
            let compared = self.0[first..].iter().take(MAX_COMPARED);
            compared.take_while(move |it| span.contains(&it.evidence.value))
        });
        let best = fitting
            .filter(|it| Currencies::agree(amount.currencies, it.evidence.currencies))
            .min_by_key(|it| {
                let labels = it.evidence.labels.iter();
                let named = labels.filter(|label| line.contains(label.as_str())).count();
                (Reverse(named), it.age)
            })?;
        Some(&best.evidence)
    }
}
