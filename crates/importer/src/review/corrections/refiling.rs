//! The steps of an import, on the rows that an earlier version stored.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ledger::{
    Catalog, Draft, Import, Ledger, Source, Sources, Transaction, TransactionType, cleaned_text,
};
use store::User;
use tokio::task::spawn_blocking;

use super::accounts::{self, AccountCorrection};
use super::change::{Correction, Corrections};
use super::decided::{fill_in_sources, spare_categories};
use crate::context::Context;
use crate::convert::{FileLabels, kind_by_sign};
use crate::days::DaySpan;
use crate::error::Result;
use crate::filing::{Filer, complete_payee};
use crate::input::Options;
use crate::matching::{refunds, transfers};
use crate::review::loans;
use crate::review::pattern::{Answer, Pattern};
use crate::stored::Stored;
use crate::wording::{payee_key, text_of};

/// None once the user has answered, either way.
pub(in crate::review) async fn find(ledger: &Ledger, user: &User) -> Result<Corrections> {
    if !ledger.read(user.id).await?.has_imported_filings().await? {
        return Ok(Corrections::default());
    }
    let (context, draft) = Context::load(ledger, user, &Options::default()).await?;
    if context.answers.to(&Pattern::of_corrections()).is_some() {
        return Ok(Corrections::default());
    }
    let lines = context.imports.iter().flat_map(Import::lines);
    let days: Vec<_> = lines.map(|line| line.day).collect();
    let stored = Stored::load(ledger, &context, &[], DaySpan::of(days.into_iter())).await?;
    spawn_blocking(move || work_out(&context, stored, draft)).await?
}

/// `scratch` takes the accounts and categories as they would be, and is dropped.
fn work_out(context: &Context, mut stored: Stored, mut scratch: Draft) -> Result<Corrections> {
    let accounts = accounts::find(context, &stored);
    for correction in &accounts {
        if let AccountCorrection::Kind { account, kind } = *correction
            && let Some(mut account) = context.catalog.account(account).cloned()
        {
            account.kind = kind;
            scratch.put_account(account)?;
        }
    }
    let as_stored = stored.rows.clone();
    fill_in_sources(context, &mut stored);
    loans::unlink_where_interest_is_hidden(&mut stored, &context.catalog);
    // Filing would take the banks' labels among these for the user's own categories.
    let spare_categories = spare_categories(&context.catalog, &stored);
    for &id in &spare_categories {
        scratch.discard_category(id)?;
    }

    let mut refiling = Refiling::new(context, &stored);
    refiling.file_again(&mut scratch)?;
    refiling.find_refunds();
    refiling.link(scratch.catalog());
    refiling.find_wallets_payments(scratch.catalog());
    Ok(Corrections {
        accounts,
        rows: refiling.into_corrections(as_stored, scratch.catalog()),
        spare_categories,
    })
}

/// Its methods take indexes into `rows`.
struct Refiling<'a> {
    context: &'a Context,
    stored: &'a Stored,
    /// The stored rows, as corrected so far.
    rows: Vec<Transaction>,
    /// One for each row: whether its type may change.
    may_retype: Vec<bool>,
    /// Rows that their category shows to be income, and so no refund.
    earnings: HashSet<usize>,
}

impl<'a> Refiling<'a> {
    fn new(context: &'a Context, stored: &'a Stored) -> Self {
        let dismissed = context.answers.rows_that_are_no_transfer();
        let may_retype = |row: &Transaction| {
            stored.imported_as.get(&row.id) == Some(&row.kind)
                && row.sources.kind < Source::Rule
                && row.sources.category != Source::User
                && !row.is_linked()
                && !row.is_split()
                && !dismissed.contains(&row.id)
        };
        Self {
            context,
            stored,
            rows: stored.rows.clone(),
            may_retype: stored.rows.iter().map(may_retype).collect(),
            earnings: HashSet::new(),
        }
    }

    /// Layout by layout, since a label is judged by the others of its bank.
    fn file_again(&mut self, scratch: &mut Draft) -> Result<()> {
        let catalog = scratch.catalog().clone();
        let mut by_layout: BTreeMap<&str, Vec<(usize, FileLabels)>> = BTreeMap::new();
        let mut seen = HashSet::new();
        for import in &self.context.imports {
            let indexes = import
                .lines()
                .filter_map(|line| self.stored.index_of(line.transaction_id))
                .filter(|&index| self.is_old(index) && seen.insert(index));
            let labelled = indexes.map(|index| (index, self.labels_of(index)));
            let alike = by_layout.entry(&import.contents.layout).or_default();
            alike.extend(labelled);
        }

        let stored = self.stored;
        let mut cut_payees = HashSet::new();
        for labelled in by_layout.values() {
            let rows = labelled.iter();
            let rows = rows.map(|(index, labels)| (&stored.rows[*index], labels));
            let mut filer = Filer::new(scratch, stored, rows);
            for (index, labels) in labelled {
                let mut filed = as_read(&stored.rows[*index]);
                let Some(account) = catalog.account(filed.account_id) else {
                    continue;
                };
                filer.file(&mut filed, labels, account)?;
                if filer.is_earnings(&filed, labels) {
                    self.earnings.insert(*index);
                }
                self.take(*index, filed);
            }
            cut_payees.extend(filer.into_cut_payees());
        }
        self.complete_payees(&cut_payees);
        Ok(())
    }

    /// The file is gone. The row's category is the nearest thing to its label.
    fn labels_of(&self, index: usize) -> FileLabels {
        let category = self.rows[index].category_id;
        let category = category.and_then(|id| self.context.catalog.category(id));
        FileLabels {
            source: Source::File,
            categories: Vec::from_iter(category.map(|category| category.name.clone())),
            ..FileLabels::default()
        }
    }

    /// Takes from `filed` whatever no stronger source has decided.
    fn take(&mut self, index: usize, filed: Transaction) {
        let row = &mut self.rows[index];
        if row.sources.payee <= filed.sources.payee {
            row.payee = filed.payee;
            row.sources.payee = filed.sources.payee;
        }
        // The file may have shown a transfer or a refund by a column that is not stored.
        let is_typed_by_sign = row.kind == kind_by_sign(row.flow);
        // A loan's payment stays spending unless it is linked, to a loan that shows its interest.
        let pays_loan = loans::reads_as_payment(row, &self.context.catalog);
        if self.may_retype[index] && is_typed_by_sign && !pays_loan && filed.kind != row.kind {
            row.kind = filed.kind;
            row.sources.kind = filed.sources.kind;
        }
        let is_weaker = row.sources.category <= filed.sources.category.max(Source::File);
        if row.kind == TransactionType::Transfer && self.may_retype[index] {
            self.make_transfer(index);
        } else if row.kind == filed.kind && is_weaker && !row.is_split() {
            row.category_id = filed.category_id;
            row.sources.category = filed.sources.category.max(Source::File);
        }
    }

    fn complete_payees(&mut self, cut_payees: &HashSet<String>) {
        let spending = self.rows.iter().filter(|row| row.flow < 0);
        let payees: BTreeSet<String> = spending.map(|row| row.payee.clone()).collect();
        for index in 0..self.rows.len() {
            if self.is_old(index) && self.rows[index].sources.payee == Source::File {
                complete_payee(&mut self.rows[index].payee, cut_payees, &payees);
            }
        }
    }

    fn find_refunds(&mut self) {
        let rows = Vec::from_iter(&self.rows);
        let may_become_refund = |index: usize| {
            self.is_open(index)
                && rows[index].kind != TransactionType::Transfer
                && !self.earnings.contains(&index)
        };
        let payee_of = |index: usize| payee_key(&cleaned_text(text_of(rows[index])));
        for refund in refunds::find(&rows, may_become_refund, payee_of) {
            let category_id = self.rows[refund.purchase].category_ids().next();
            let row = &mut self.rows[refund.money_back];
            row.kind = TransactionType::Expense;
            row.sources.kind = Source::History;
            if category_id.is_some() && row.sources.category <= Source::History {
                row.category_id = category_id;
                row.sources.category = Source::History;
            }
        }
    }

    /// A pair that would take a loan's interest out of spending is left to a question of its own.
    fn link(&mut self, catalog: &Catalog) {
        let loans = &self.stored.loans;
        let rows = Vec::from_iter(&self.rows);
        for found in transfers::find(&rows, catalog, &self.stored.rates) {
            let sent = &self.stored.rows[found.from];
            let received = &self.stored.rows[found.to];
            let hides_interest = loans.would_hide_interest(sent, received, &self.context.catalog);
            if !hides_interest && !self.is_refused(found.from, found.to) {
                if found.is_likely {
                    self.link_if_open(found.from, found.to);
                }
            } else if self.rows[found.from].kind != sent.kind {
                self.rows[found.from] = sent.clone();
            }
        }
    }

    /// The wallet's row is the purchase, so the bank's row for it only moves money.
    fn find_wallets_payments(&mut self, catalog: &Catalog) {
        let rows = Vec::from_iter(&self.rows);
        for pair in transfers::wallet_pairs(&rows, catalog, &self.stored.rates) {
            let in_wallet = &self.rows[pair.wallet];
            if in_wallet.flow != self.rows[pair.bank].flow {
                if !self.is_refused(pair.bank, pair.wallet) {
                    self.link_if_open(pair.bank, pair.wallet);
                }
            } else if in_wallet.kind != TransactionType::Transfer
                && self.is_old(pair.wallet)
                && self.may_retype[pair.bank]
            {
                self.make_transfer(pair.bank);
            }
        }
    }

    fn link_if_open(&mut self, a: usize, b: usize) {
        if self.may_retype[a] && self.may_retype[b] && (self.is_old(a) || self.is_old(b)) {
            for (side, other) in [(a, b), (b, a)] {
                self.make_transfer(side);
                self.rows[side].counterpart_id = Some(self.rows[other].id);
            }
        }
    }

    fn make_transfer(&mut self, index: usize) {
        let row = &mut self.rows[index];
        row.kind = TransactionType::Transfer;
        row.category_id = None;
        row.sources.category = Source::File;
    }

    fn is_refused(&self, a: usize, b: usize) -> bool {
        let pattern = Pattern::of_transfer(&self.rows[a], &self.rows[b]);
        self.context.answers.to(&pattern) == Some(Answer::No)
    }

    fn is_old(&self, index: usize) -> bool {
        self.stored.old_filings.contains_key(&self.rows[index].id)
    }

    fn is_open(&self, index: usize) -> bool {
        self.is_old(index) && self.may_retype[index]
    }

    /// `refiled` has the categories that filing made.
    fn into_corrections(self, as_stored: Vec<Transaction>, refiled: &Catalog) -> Vec<Correction> {
        let name_of = |row: &Transaction| {
            let id = row.category_id?;
            let category = refiled.category(id).or(self.context.catalog.category(id))?;
            Some(category.name.clone())
        };
        let mut corrections = Vec::new();
        for (before, mut after) in as_stored.into_iter().zip(self.rows) {
            let category = name_of(&after);
            let is_reworded = after.payee != before.payee || category != name_of(&before);
            after.category_id = None;
            let correction = Correction {
                before,
                after,
                category,
            };
            if is_reworded || correction.changes_type() {
                corrections.push(correction);
            }
        }
        corrections.sort_by_key(|correction| !correction.changes_type());
        corrections
    }
}

/// The row as an import has it before filing.
fn as_read(row: &Transaction) -> Transaction {
    Transaction {
        kind: kind_by_sign(row.flow),
        category_id: None,
        sources: Sources::default(),
        ..row.clone()
    }
}
