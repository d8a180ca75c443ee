//! One turn's evidence, sorted to find the best match for an amount.

use std::cmp::Reverse;

use super::amount::{Amount, Precision};
use super::currencies::{Currencies, code};
use super::evidence::Evidence;
use super::word_lists::is_in;

/// How many values that fit one amount are compared. It is the most rows that a result has.
const MAX_COMPARED: usize = 200;
const MIN_NAME_BYTES: usize = 3;
/// "Grocery" and "groceries" agree this far.
const STEM_CHARS: usize = 6;
/// Many a payee's name has one, and so has any sentence.
const COMMON_WORDS: &str = "the and for you your with from";
const KINDS_OF_ROW: &str = "expense income transfer";

/// By value, and the newest first among equals.
pub(super) struct Candidates(Vec<Candidate>);

struct Candidate {
    /// The newest is 0.
    age: usize,
    evidence: Evidence,
}

/// The words that say what an amount is about.
pub(super) struct Wording<'a> {
    pub line: &'a str,
    /// The start of the user's latest message.
    pub question: &'a str,
}

impl Wording<'_> {
    /// Nearly any round number is close to some row, so it has to be about that row.
    fn is_about(&self, evidence: &Evidence) -> bool {
        let labels = evidence.labels.iter().filter(|label| is_name(label));
        let names: Vec<String> = labels.flat_map(|label| stems(label)).collect();
        let is_named_in = |text: &str| {
            // Some scripts put no space between words.
            let is_unspaced = |name: &String| !name.is_ascii() && text.contains(name.as_str());
            stems(text).any(|word| names.contains(&word)) || names.iter().any(is_unspaced)
        };
        names.is_empty() || is_named_in(self.line) || is_named_in(self.question)
    }
}

/// The start of each telling word, in lower case.
fn stems(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .map(str::to_lowercase)
        .filter(|word| word.len() >= MIN_NAME_BYTES && !is_in(COMMON_WORDS, word))
        .map(|word| {
            word.trim_end_matches('s')
                .chars()
                .take(STEM_CHARS)
                .collect()
        })
}

/// A payee or a category, but not a date, a type or a currency, which a reply puts in other words.
fn is_name(label: &str) -> bool {
    label.starts_with(char::is_alphabetic) && !is_in(KINDS_OF_ROW, label) && code(label).is_none()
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
    pub fn best(
        &self,
        amount: &Amount,
        wording: &Wording,
        precision: Precision,
    ) -> Option<&Evidence> {
        self.best_at(amount, wording, Precision::ToTheCent)
            .or_else(|| self.best_at(amount, wording, precision))
    }

    fn best_at(
        &self,
        amount: &Amount,
        wording: &Wording,
        precision: Precision,
    ) -> Option<&Evidence> {
        let fitting = amount.spans(precision).flat_map(|span| {
            let first = self
                .0
                .partition_point(|it| it.evidence.value < *span.start());
            let compared = self.0[first..].iter().take(MAX_COMPARED);
            compared.take_while(move |it| span.contains(&it.evidence.value))
        });
        let best = fitting
            .filter(|it| Currencies::agree(amount.currencies, it.evidence.currencies))
            .filter(|it| !(it.evidence.is_only_asked && amount.is_stated_as_fact))
            .filter(|it| {
                amount.fits(it.evidence.value, Precision::ToTheCent)
                    || wording.is_about(&it.evidence)
            })
            .min_by_key(|it| {
                let labels = it.evidence.labels.iter();
                let named = labels
                    .filter(|label| wording.line.contains(label.as_str()))
                    .count();
                (Reverse(named), it.age)
            })?;
        Some(&best.evidence)
    }
}
