//! A category for a payee, from how the ledger has that payee or similar ones filed.
//!
//! One key accepts a suggestion, so none is better than a doubtful one.

use std::collections::{BTreeMap, BTreeSet};

use ledger::text::fold;
use ledger::{CategoryId, TransactionType};
use merchants::{is_place_or_filler, is_way_of_paying};

use crate::source::{Source, parsed_at, text_at};

/// The row that speaks for a payee comes last: the user's own choice, and then the latest.
const FILED: &str = "SELECT payee, type, category_id FROM entries \
    WHERE category_id <> 0 AND type <> 'transfer' AND payee <> '' \
    GROUP BY payee COLLATE BINARY, type, category_id \
    ORDER BY MAX(filed_by IN ('user', 'rule')), MAX(date), category_id";

/// Shorter words are articles, initials or the likes of "Ltd".
const MIN_WORD_CHARS: usize = 4;
/// A single payee shares a word by chance, as Blue Bottle does with Blue Heron Yoga.
const MIN_PAYEES_WITH_WORD: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub category_id: CategoryId,
    /// The similar payee that is filed there. `None` if this payee's other rows are.
    pub like: Option<String>,
}

struct FiledPayee {
    name: String,
    words: Vec<String>,
    category_id: CategoryId,
}

/// By type and folded name.
pub(super) struct FiledPayees(BTreeMap<(TransactionType, String), FiledPayee>);

impl FiledPayees {
    pub fn read(source: &Source) -> rusqlite::Result<Self> {
        let mut payees = BTreeMap::new();
        let mut statement = source.connection.prepare(FILED)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let name = text_at(row, 0)?;
            if is_way_of_paying(name) {
                continue;
            }
            let filed = FiledPayee {
                name: name.to_owned(),
                words: words_of(name),
                category_id: CategoryId(row.get(2)?),
            };
            payees.insert((parsed_at(row, 1)?, fold(name)), filed);
        }
        Ok(Self(payees))
    }

    pub fn suggest(&self, payee: &str, kind: TransactionType) -> Option<Suggestion> {
        if is_way_of_paying(payee) {
            return None;
        }
        if let Some(same) = self.0.get(&(kind, fold(payee))) {
            return Some(Suggestion {
                category_id: same.category_id,
                like: None,
            });
        }
        let words = words_of(payee);
        let similar = self
            .with_same_start(&words, kind)
            .or_else(|| self.with_same_word(&words, kind))?;
        Some(Suggestion {
            category_id: similar.category_id,
            like: Some(similar.name.clone()),
        })
    }

    /// As "Copper Pot" for "Copper Pot Downtown", and the other way round.
    fn with_same_start(&self, words: &[String], kind: TransactionType) -> Option<&FiledPayee> {
        let is_variant = |filed: &&FiledPayee| {
            let shared = words.len().min(filed.words.len());
            let start = &words[..shared];
            start == &filed.words[..shared] && start.iter().any(|word| is_telling(word))
        };
        first_if_agreed(self.of_kind(kind).filter(is_variant))
    }

    /// As "Hill Road Nursery" for "Acorn Nursery". The word for the trade comes last or first. One
    /// in the middle is as likely the town's.
    fn with_same_word(&self, words: &[String], kind: TransactionType) -> Option<&FiledPayee> {
        let may_name_trade = |word: &&String| is_telling(word) && !is_place_or_filler(word);
        let mut telling = words.iter().filter(may_name_trade);
        let outer = [telling.next_back(), telling.next()];
        outer.into_iter().flatten().find_map(|word| {
            let with_word = self.of_kind(kind).filter(|it| it.words.contains(word));
            let with_word: Vec<&FiledPayee> = with_word.collect();
            // Variants of one name are no second witness.
            let names: BTreeSet<_> = with_word.iter().map(|it| &it.words[0]).collect();
            if names.len() < MIN_PAYEES_WITH_WORD {
                return None;
            }
            first_if_agreed(with_word.into_iter())
        })
    }

    fn of_kind(&self, kind: TransactionType) -> impl Iterator<Item = &FiledPayee> {
        let of_kind = self.0.iter().filter(move |((own, _), _)| *own == kind);
        of_kind.map(|(_, filed)| filed)
    }
}

/// The first, if all have one category.
fn first_if_agreed<'a>(mut payees: impl Iterator<Item = &'a FiledPayee>) -> Option<&'a FiledPayee> {
    let first = payees.next()?;
    payees
        .all(|other| other.category_id == first.category_id)
        .then_some(first)
}

fn words_of(payee: &str) -> Vec<String> {
    let words = payee.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(fold).collect()
}

fn is_telling(word: &str) -> bool {
    word.chars().count() >= MIN_WORD_CHARS
}
