//! Rows that an earlier version imported, and that today's importer would type or link otherwise.

use std::collections::{BTreeMap, HashMap, HashSet};

use ledger::{
    CategoryId, Draft, Import, ImportedFiling, Ledger, Source, Transaction, TransactionId,
    TransactionType,
};
use store::User;
use tokio::task::spawn_blocking;

use super::loans::{self, Loans};
use super::pattern::{Answer, Pattern};
use crate::context::Context;
use crate::convert::FileLabels;
use crate::days::DaySpan;
use crate::error::Result;
use crate::filing::Filer;
use crate::input::Options;
use crate::matching::{refunds, transfers};
use crate::stored::Stored;
use crate::wording::payee_key;

#[derive(Clone, Debug)]
pub struct Correction {
    pub before: Transaction,
    /// A transfer, perhaps linked, or a refund.
    pub after: Transaction,
}

/// In id order. None once the user has answered, either way.
pub(super) async fn find(ledger: &Ledger, user: &User) -> Result<Vec<Correction>> {
    let mut reader = ledger.read(user.id).await?;
    if !reader.has_imported_rows_without_sources().await? {
        return Ok(Vec::new());
    }
    drop(reader);
    let (context, draft) = Context::load(ledger, user, &Options::default()).await?;
    if context.answers.to(&Pattern::of_corrections()).is_some() {
        return Ok(Vec::new());
    }
    let lines = context.imports.iter().flat_map(Import::lines);
    let days: Vec<_> = lines.map(|line| line.day).collect();
    let stored = Stored::load(ledger, &context, &[], DaySpan::of(days.into_iter())).await?;
    let mut reader = ledger.read(user.id).await?;
    let as_imported = reader.imported_filings().await?;
    let loans = Loans::load(&mut reader, &context.catalog).await?;
    drop(reader);

    spawn_blocking(move || {
        let mut refiling = Refiling::new(&context, &stored, &as_imported);
        refiling.file_again(draft)?;
        refiling.find_refunds();
        refiling.link(&loans);
        Ok(refiling.corrections())
    })
    .await?
}

/// The steps of an import, on stored rows. Its methods take indexes into `stored.rows`.
struct Refiling<'a> {
    context: &'a Context,
    stored: &'a Stored,
    /// One for each row: whether it is still as its import left it, and so may change.
    is_untouched: Vec<bool>,
    /// Rows that their category shows to be income, and so no refund.
    earnings: HashSet<usize>,
    corrected: BTreeMap<usize, Transaction>,
}

impl<'a> Refiling<'a> {
    fn new(
        context: &'a Context,
        stored: &'a Stored,
        as_imported: &HashMap<TransactionId, ImportedFiling>,
    ) -> Self {
        let dismissed = context.answers.rows_that_are_no_transfer();
        let is_untouched = |row: &Transaction| {
            stored.imported_as.get(&row.id) == Some(&row.kind)
                && as_imported.get(&row.id) == Some(&ImportedFiling::of(row))
                && row.sources.kind < Source::Rule
                && !row.is_linked()
                && !row.is_split()
                && !dismissed.contains(&row.id)
        };
        Self {
            context,
            stored,
            is_untouched: stored.rows.iter().map(is_untouched).collect(),
            earnings: HashSet::new(),
            corrected: BTreeMap::new(),
        }
    }

    /// `scratch` takes the categories that filing would create, and is dropped.
    fn file_again(&mut self, mut scratch: Draft) -> Result<()> {
        let catalog = &self.context.catalog;
        let mut filer = Filer::new(&mut scratch, self.stored, std::iter::empty());
        for (index, row) in self.stored.rows.iter().enumerate() {
            let is_typed_by_sign = row.kind != TransactionType::Transfer && !row.is_refund();
            // A loan's payment stays spending unless it is linked, to a loan that shows its interest.
            if !self.is_open(index) || !is_typed_by_sign || loans::reads_as_payment(row, catalog) {
                continue;
            }
            let Some(account) = catalog.account(row.account_id) else {
                continue;
            };
            // The file is gone. The row's category is the nearest thing to its label.
            let category = row.category_id.and_then(|id| catalog.category(id));
            let labels = FileLabels {
                categories: Vec::from_iter(category.map(|category| category.name.clone())),
                ..FileLabels::default()
            };
            let mut filed = row.clone();
            filer.file(&mut filed, &labels, account)?;
            if filer.is_earnings(&filed, &labels) {
                self.earnings.insert(index);
            }
            if filed.kind != row.kind {
                let category_id = filed
                    .category_id
                    .filter(|id| catalog.category(*id).is_some());
                self.retype(index, filed.kind, category_id, filed.sources.category);
            }
        }
        Ok(())
    }

    fn find_refunds(&mut self) {
        let rows = self.rows();
        let may_become_refund = |index: usize| {
            let was_income = self.stored.rows[index].kind == TransactionType::Income;
            self.is_open(index) && was_income && !self.earnings.contains(&index)
        };
        let found = refunds::find(&rows, may_become_refund, |index| {
            payee_key(&rows[index].payee)
        });
        let categories: Vec<_> = found
            .iter()
            .map(|refund| rows[refund.purchase].category_ids().next())
            .collect();
        for (refund, category) in found.iter().zip(categories) {
            let kind = TransactionType::Expense;
            self.retype(refund.money_back, kind, category, Source::History);
        }
    }

    /// A pair that would take a loan's interest out of spending is left to a question of its own.
    fn link(&mut self, loans: &Loans) {
        let catalog = &self.context.catalog;
        for found in transfers::find(&self.rows(), catalog, &self.stored.rates) {
            let sent = &self.stored.rows[found.from];
            let received = &self.stored.rows[found.to];
            let may_change = self.is_untouched[found.from] && self.is_untouched[found.to];
            let has_old_side = self.is_open(found.from) || self.is_open(found.to);
            let answer = self
                .context
                .answers
                .to(&Pattern::of_transfer(sent, received));
            if answer == Some(Answer::No) || loans.would_hide_interest(sent, received, catalog) {
                self.corrected.remove(&found.from);
            } else if found.is_likely && may_change && has_old_side {
                self.edit(found.from).link_to(received.id);
                self.edit(found.to).link_to(sent.id);
            }
        }
    }

    fn corrections(self) -> Vec<Correction> {
        let correction = |(index, after): (usize, Transaction)| Correction {
            before: self.stored.rows[index].clone(),
            after,
        };
        self.corrected.into_iter().map(correction).collect()
    }

    /// A transfer has no category. A refund that has none takes `category_id`.
    fn retype(
        &mut self,
        index: usize,
        kind: TransactionType,
        category_id: Option<CategoryId>,
        category_source: Source,
    ) {
        let row = self.edit(index);
        row.kind = kind;
        row.sources.kind = Source::File;
        if kind == TransactionType::Transfer {
            row.category_id = None;
        } else if row.category_id.is_none() && category_id.is_some() {
            row.category_id = category_id;
            row.sources.category = category_source;
        }
    }

    /// Untouched, and from a version that did not record who chose the type.
    fn is_open(&self, index: usize) -> bool {
        self.is_untouched[index] && self.stored.rows[index].sources.kind == Source::Unknown
    }

    fn edit(&mut self, index: usize) -> &mut Transaction {
        let entry = self.corrected.entry(index);
        entry.or_insert_with(|| self.stored.rows[index].clone())
    }

    /// As corrected so far.
    fn rows(&self) -> Vec<&Transaction> {
        let stored = self.stored.rows.iter().enumerate();
        stored
            .map(|(index, row)| self.corrected.get(&index).unwrap_or(row))
            .collect()
    }
}
