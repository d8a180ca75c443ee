//! Suggested pairs grouped by their pattern, with the largest money first.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use ledger::{Catalog, Ledger, RateTable, Transaction, TransactionId, merged_row};
use sha2::{Digest, Sha256};
use store::User;

use super::corrections::{self, Correction, Corrections};
use super::effect::{Effect, Tally};
use super::loans::Loans;
use super::pairs::{Suggestion, suggestions};
use super::pattern::Pattern;
use crate::error::Result;

const ID_BYTES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionKind {
    Transfer,
    Duplicate,
    /// The rows that two merged accounts both had.
    Overlap,
    /// Of what an earlier version imported.
    Corrections,
}

impl QuestionKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Transfer => "transfer",
            Self::Duplicate => "duplicate",
            Self::Overlap => "overlap",
            Self::Corrections => "corrections",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ReviewQuestion {
    /// The same for as long as it is the same question.
    pub id: String,
    pub kind: QuestionKind,
    /// Its payees and accounts.
    pub subject: String,
    /// The newest first. Empty for corrections.
    pub pairs: Vec<Suggestion>,
    /// Empty for the other kinds.
    pub corrections: Corrections,
    /// Of a yes.
    pub effect: Effect,
    /// Why a yes may be unwise. Show it wherever a yes can be given.
    pub warning: Option<String>,
    pub(super) pattern: Pattern,
}

impl ReviewQuestion {
    /// How many pairs, or corrected rows.
    pub fn row_count(&self) -> usize {
        self.pairs.len() + self.corrections.rows.len()
    }
}

pub async fn questions(ledger: &Ledger, user: &User) -> Result<Vec<ReviewQuestion>> {
    let corrections = corrections::find(ledger, user).await?;
    let mut found = suggestions(ledger, user.id).await?;
    let settled = linked_or_refunded(&corrections.rows);
    let is_settled = |row: &Transaction| settled.contains(&row.id);
    found
        .transfers
        .retain(|pair| !is_settled(&pair.first) && !is_settled(&pair.second));

    let asker = Asker::load(ledger, user).await?;
    let transfers = grouped(found.transfers).map(|pairs| asker.about_transfers(pairs));
    let duplicates = grouped(found.duplicates).map(|pairs| asker.about_duplicates(pairs));
    let overlaps = grouped(found.overlaps).map(|pairs| asker.about_overlap(pairs));
    let mut questions = Vec::from_iter(transfers.chain(duplicates).chain(overlaps));
    if !corrections.is_empty() {
        questions.push(asker.about_corrections(corrections));
    }
    questions.sort_by_cached_key(|question| {
        (Reverse(question.effect.amount.minor), question.id.clone())
    });
    Ok(questions)
}

fn linked_or_refunded(corrections: &[Correction]) -> HashSet<TransactionId> {
    let retyped = corrections.iter().filter(|it| it.changes_type());
    let rows = retyped.map(|correction| &correction.after);
    rows.filter(|row| row.is_linked() || row.is_refund())
        .map(|row| row.id)
        .collect()
}

/// No group is empty, or has a row twice: a row can be linked or merged only once.
fn grouped(pairs: Vec<Suggestion>) -> impl Iterator<Item = Vec<Suggestion>> {
    let mut groups: HashMap<Pattern, Vec<Suggestion>> = HashMap::new();
    for pair in pairs {
        groups.entry(pair.pattern.clone()).or_default().push(pair);
    }
    groups.into_values().map(|mut group| {
        let mut seen = HashSet::new();
        group.retain(|pair| seen.insert(pair.first.id) && seen.insert(pair.second.id));
        group
    })
}

/// What it takes to word a question and work out its effect.
struct Asker {
    catalog: Catalog,
    rates: RateTable,
    loans: Loans,
}

impl Asker {
    async fn load(ledger: &Ledger, user: &User) -> Result<Self> {
        let mut reader = ledger.read(user.id).await?;
        let catalog = reader.catalog().await?;
        let of_accounts = catalog.accounts.iter().map(|account| account.currency);
        let currencies = of_accounts.chain([catalog.home()]).collect();
        Ok(Self {
            rates: RateTable::new(reader.rates_among(&currencies).await?),
            loans: Loans::load(&mut reader, &catalog).await?,
            catalog,
        })
    }

    fn about_transfers(&self, pairs: Vec<Suggestion>) -> ReviewQuestion {
        let mut tally = self.tally();
        for pair in &pairs {
            tally.put_in_question(&pair.first);
            tally.remove(&pair.first);
            tally.remove(&pair.second);
        }
        let hides_interest = |pair: &&Suggestion| {
            self.loans
                .would_hide_interest(&pair.first, &pair.second, &self.catalog)
        };
        let warning = pairs.iter().find(hides_interest).map(|pair| {
            format!(
                "{} shows no interest. Linking takes the whole payment out of your spending, \
                 interest and escrow included. Left as it is, it counts as spending. If the \
                 lender's file has a column for interest, import it again instead.",
                self.catalog.account_name(pair.second.account_id)
            )
        });
        ReviewQuestion {
            warning,
            ..self.about_pairs(QuestionKind::Transfer, pairs, tally.effect)
        }
    }

    fn about_duplicates(&self, pairs: Vec<Suggestion>) -> ReviewQuestion {
        let mut tally = self.tally();
        for pair in &pairs {
            tally.put_in_question(&pair.first);
            tally.remove(&pair.first);
            tally.remove(&pair.second);
            tally.add(&merged_row(&pair.first, &pair.second));
        }
        self.about_pairs(QuestionKind::Duplicate, pairs, tally.effect)
    }

    fn about_overlap(&self, pairs: Vec<Suggestion>) -> ReviewQuestion {
        let account = self.catalog.account_name(pairs[0].first.account_id);
        ReviewQuestion {
            kind: QuestionKind::Overlap,
            subject: format!("Transactions of both {account} and an account merged into it"),
            ..self.about_duplicates(pairs)
        }
    }

    fn about_pairs(
        &self,
        kind: QuestionKind,
        pairs: Vec<Suggestion>,
        effect: Effect,
    ) -> ReviewQuestion {
        let newest = &pairs[0];
        ReviewQuestion {
            id: id_of(newest.pattern.as_str()),
            kind,
            subject: format!(
                "{} and {}",
                self.named(&newest.first),
                self.named(&newest.second)
            ),
            pattern: newest.pattern.clone(),
            pairs,
            corrections: Corrections::default(),
            effect,
            warning: None,
        }
    }

    /// Its id covers each correction, so that a yes applies only what was shown.
    fn about_corrections(&self, corrections: Corrections) -> ReviewQuestion {
        let mut tally = self.tally();
        let retyped = corrections.rows.iter().filter(|it| it.changes_type());
        for Correction { before, after, .. } in retyped {
            let is_second_side = (before.is_linked() || after.is_linked()) && after.flow > 0;
            if !is_second_side {
                tally.put_in_question(before);
            }
            tally.remove(before);
            tally.add(after);
        }
        ReviewQuestion {
            id: id_of(&corrections.outcome()),
            kind: QuestionKind::Corrections,
            subject:
                "Transfers, refunds, payees and categories that an earlier version of Bursar missed"
                    .into(),
            pattern: Pattern::of_corrections(),
            pairs: Vec::new(),
            corrections,
            effect: tally.effect,
            warning: None,
        }
    }

    fn named(&self, row: &Transaction) -> String {
        let account = self.catalog.account_name(row.account_id);
        if row.payee.is_empty() {
            format!("No payee in {account}")
        } else {
            format!("“{}” in {account}", row.payee)
        }
    }

    fn tally(&self) -> Tally<'_> {
        Tally::new(self.catalog.home(), &self.rates)
    }
}

/// It starts with a letter, so that nothing takes it for a number.
fn id_of(text: &str) -> String {
    format!("q{}", hex::encode(&Sha256::digest(text)[..ID_BYTES]))
}
