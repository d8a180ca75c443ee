//! A change set in the making, and the ledger as it would leave it.

use std::collections::HashMap;

use jiff::civil::Date;
use store::{User, UserId};

use super::summary::summary_of;
use crate::calendar::{LAST_DATE, Period};
use crate::catalog::{Catalog, Listed};
use crate::change::{ChangeSet, Edit, Table, afters, for_each_table};
use crate::error::{Result, RowKey};
use crate::ids::TransactionId;
use crate::ledger::Ledger;
use crate::money::Locale;
use crate::opening_balance::DailyFlows;
use crate::rows::{Account, Row, Transaction};
use crate::tables::{ImportedFiling, TransactionFilter};

/// Builds a change set against the current ledger. Nothing is saved until that is applied.
///
/// Each step sees the steps before it. After an error, drop the draft.
pub struct Draft {
    ledger: Ledger,
    user: UserId,
    today: Date,
    locale: Locale,
    catalog: Catalog,
    changes: ChangeSet,
    /// The index of each touched row's edit in `changes`.
    indexes: HashMap<RowKey, usize>,
}

impl Ledger {
    /// A draft only reads, so it may be used while a write transaction is open.
    pub async fn draft(&self, user: &User) -> Result<Draft> {
        Ok(Draft {
            ledger: self.clone(),
            user: user.id,
            today: user.today(self.store().clock()),
            locale: Locale::new(&user.locale),
            catalog: self.catalog(user.id).await?,
            changes: ChangeSet::default(),
            indexes: HashMap::new(),
        })
    }
}

impl Draft {
    /// The catalog as it will be once this draft is applied.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn today(&self) -> Date {
        self.today
    }

    pub fn locale(&self) -> &Locale {
        &self.locale
    }

    /// With a summary made from what it does. Empty if no row ends up different.
    pub fn finish(mut self) -> ChangeSet {
        for_each_table!(edits in &mut self.changes => edits.retain(|edit| edit.before != edit.after));
        self.changes.summary = summary_of(&self.changes, &self.catalog, &self.locale);
        self.changes
    }

    pub fn finish_as(self, summary: impl Into<String>) -> ChangeSet {
        ChangeSet {
            summary: summary.into(),
            ..self.finish()
        }
    }

    /// The transactions that match, as this draft has left them.
    pub async fn find(&self, filter: &TransactionFilter) -> Result<Vec<Transaction>> {
        let mut rows = self
            .ledger
            .read(self.user)
            .await?
            .transactions(filter)
            .await?;
        rows.retain(|row| !self.has_touched(row));
        rows.extend(
            afters(&self.changes.transactions)
                .filter(|row| filter.matches(row))
                .cloned(),
        );
        Ok(rows)
    }

    pub(super) fn has_touched(&self, row: &Transaction) -> bool {
        self.indexes.contains_key(&Transaction::key(row.id))
    }

    pub(super) fn added_transactions(&self) -> impl Iterator<Item = &Transaction> {
        let edits = self.changes.transactions.iter();
        let inserts = edits.filter(|edit| edit.before.is_none());
        inserts.filter_map(|edit| edit.after.as_deref())
    }

    /// Those of the rows that exist, as this draft has left them.
    pub(super) async fn load<R: Table>(&self, ids: &[R::Id]) -> Result<HashMap<R::Id, R>> {
        let mut rows = HashMap::new();
        let mut untouched = Vec::new();
        for &id in ids {
            let Some(&index) = self.indexes.get(&R::key(id)) else {
                untouched.push(id);
                continue;
            };
            if let Some(row) = &R::edits(&self.changes)[index].after {
                rows.insert(id, R::clone(row));
            }
        }
        if !untouched.is_empty() {
            let stored: Vec<R> = self.ledger.by_ids(self.user, &untouched).await?;
            rows.extend(stored.into_iter().map(|row| (row.id(), row)));
        }
        Ok(rows)
    }

    /// The saved rows of one kind, without this draft's edits.
    pub(crate) async fn saved<R: Row>(&self) -> Result<Vec<R>> {
        self.ledger.all(self.user).await
    }

    /// Without this draft's edits.
    pub(super) async fn saved_flows(&self, account: &Account) -> Result<DailyFlows> {
        let mut reader = self.ledger.read(self.user).await?;
        reader.daily_flows(account).await
    }

    pub(super) async fn saved_imported_filings(
        &self,
    ) -> Result<HashMap<TransactionId, ImportedFiling>> {
        let mut reader = self.ledger.read(self.user).await?;
        reader.imported_filings(Period::until(LAST_DATE)).await
    }

    /// If this draft has touched the row already, its first `before` stands.
    pub(super) fn record<R: Table>(&mut self, edit: Edit<R>) -> Result<()> {
        if let Some(row) = &edit.after {
            row.check()?;
        }
        let edits = R::edits_mut(&mut self.changes);
        let index = *self.indexes.entry(R::key(edit.id())).or_insert(edits.len());
        match edits.get_mut(index) {
            Some(earlier) => earlier.after = edit.after,
            None => edits.push(edit),
        }
        Ok(())
    }

    /// Adds or replaces a row of the catalog.
    pub(super) fn put<R: Listed>(&mut self, row: R) -> Result<()> {
        row.check()?;
        let before = self.catalog.put(row.clone());
        self.record(Edit::new(before, Some(row)))
    }

    /// Deletes a row of the catalog.
    pub(super) fn remove<R: Listed>(&mut self, id: R::Id) -> Result<()> {
        let before = self
            .catalog
            .remove::<R>(id)
            .ok_or_else(|| R::not_found(id))?;
        self.record(Edit::delete(before))
    }
}
