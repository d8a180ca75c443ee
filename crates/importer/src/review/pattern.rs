//! What makes two pairs the same question, and what the user has answered for good.

use std::collections::{HashMap, HashSet};

use ledger::text::clip;
use ledger::{Catalog, Dismissal, Transaction, TransactionId};

use crate::wording::{payee_key, text_of};

const MAX_PAYEE_CHARS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

/// Answers are stored under this text, so it must keep its form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern(String);

impl Pattern {
    /// The sides may come in either order.
    pub fn of_transfer(a: &Transaction, b: &Transaction) -> Self {
        let (sent, received) = if a.flow < 0 { (a, b) } else { (b, a) };
        Self(format!("transfer:{}:{}", side(sent), side(received)))
    }

    /// `earlier` is the row that was logged, or imported first.
    pub fn of_duplicate(earlier: &Transaction, later: &Transaction) -> Self {
        let kind = if earlier.is_imported() {
            "imported twice"
        } else {
            "logged"
        };
        Self(format!("{kind}:{}:{}", side(earlier), side(later)))
    }

    /// Whatever their payees. No answer is kept under it, since it says nothing of later imports.
    pub fn of_overlap(row: &Transaction, _twin: &Transaction) -> Self {
        Self(format!("overlap:{}", row.account_id))
    }

    pub fn of_corrections() -> Self {
        Self("corrections".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The key of the [`Dismissal`] that holds an answer.
    pub fn key_of(&self, answer: Answer) -> String {
        match answer {
            Answer::Yes => format!("always:{}", self.0),
            Answer::No => format!("never:{}", self.0),
        }
    }
}

/// A row's account and payee. The payee comes from the bank's text, which the user cannot rename,
/// without the references that differ from row to row.
fn side(row: &Transaction) -> String {
    let payee = statements::clean_payee(text_of(row));
    let is_reference = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let words = payee.split_whitespace().filter(|word| !is_reference(word));
    let key = payee_key(&Vec::from_iter(words).join(" "));
    format!("{}:{}", row.account_id, clip(&key, MAX_PAYEE_CHARS))
}

/// For whole patterns, and for single pairs.
pub(crate) struct Answers(HashSet<String>);

impl Answers {
    /// An answer about an account that was merged holds for the one that it went into.
    pub fn new(dismissals: Vec<Dismissal>, catalog: &Catalog) -> Self {
        let mut successors = HashMap::new();
        for account in &catalog.accounts {
            for merged in &account.merged {
                successors.insert(merged.id.to_string(), account.id.to_string());
            }
        }
        let up_to_date = |dismissal: &Dismissal| {
            let fields = dismissal.suggestion.split(':');
            let fields = fields.map(|field| successors.get(field).map_or(field, String::as_str));
            Vec::from_iter(fields).join(":")
        };
        Self(dismissals.iter().map(up_to_date).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to(&self, pattern: &Pattern) -> Option<Answer> {
        let is_given = |answer: &Answer| self.0.contains(&pattern.key_of(*answer));
        [Answer::No, Answer::Yes].into_iter().find(is_given)
    }

    pub fn has_dismissed(&self, pair_key: &str) -> bool {
        self.0.contains(pair_key)
    }

    pub fn has_dismissed_any(&self, prefix: &str) -> bool {
        self.0.iter().any(|key| key.starts_with(prefix))
    }

    /// Both rows of each single pair that the user said is no transfer.
    pub fn rows_that_are_no_transfer(&self) -> HashSet<TransactionId> {
        let pairs = self
            .0
            .iter()
            .filter_map(|key| key.strip_prefix("transfer:"));
        let ids = pairs.flat_map(|pair| pair.split(':'));
        ids.filter_map(|id| id.parse().ok())
            .map(TransactionId)
            .collect()
    }
}
