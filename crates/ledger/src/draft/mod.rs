//! Builds a change set against the current ledger. Nothing is saved until it is applied.
//!
//! Each step sees the steps before it. After an error, drop the draft.

mod budgets;
mod names;
mod sample;
mod settings;
mod transactions;

use std::collections::HashMap;

use jiff::civil::Date;
use store::{Store, User, UserId};

pub use budgets::BudgetEdit;
pub use names::{AccountEdit, DEFAULT_ACCOUNT};
pub use transactions::{NewPart, NewTransaction, TransactionEdit};
pub(crate) use transactions::{guess_kind, implied_rate};

use crate::catalog::Listed;
use crate::change::for_each_kind;
use crate::rows::Checked;
use crate::{Catalog, ChangeSet, Edit, Ledger, Locale, Result, Row, table};

pub struct Draft {
    store: Store,
    user: UserId,
    today: Date,
    locale: Locale,
    catalog: Catalog,
    changes: ChangeSet,
    /// Where in `changes` each touched row is, by table and id.
    positions: HashMap<(&'static str, i64), usize>,
}

impl Ledger {
    /// On SQLite this only reads, so it may be used while a write transaction is open.
    pub async fn draft(&self, user: &User) -> Result<Draft> {
        Ok(Draft {
            store: self.store.clone(),
            user: user.id,
            today: user.today(self.store.clock()),
            locale: Locale::new(&user.locale),
            catalog: self.catalog(user.id).await?,
            changes: ChangeSet::default(),
            positions: HashMap::new(),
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
        for_each_kind!(edits in &mut self.changes => edits.retain(|edit| edit.before != edit.after));
        let summary = self
            .transaction_summary()
            .unwrap_or_else(|| self.changes.counts_in_words());
        ChangeSet {
            summary,
            ..self.changes
        }
    }

    pub fn finish_as(self, summary: impl Into<String>) -> ChangeSet {
        ChangeSet {
            summary: summary.into(),
            ..self.finish()
        }
    }

    /// Notes that a row goes from `before` to `after`. If this draft has touched the row already,
    /// its first `before` stands.
    pub(crate) fn record<R: Checked>(&mut self, before: Option<R>, after: Option<R>) -> Result<()> {
        after.as_ref().map_or(Ok(()), R::check)?;
        let Some(id) = after.as_ref().or(before.as_ref()).map(R::id) else {
            return Ok(());
        };
        let edits = R::edits_mut(&mut self.changes);
        let position = *self.positions.entry((R::TABLE, id)).or_insert(edits.len());
        match edits.get_mut(position) {
            Some(edit) => edit.after = after.map(Box::new),
            None => edits.push(Edit::new(before, after)),
        }
        Ok(())
    }

    fn put<R: Listed>(&mut self, row: R) -> Result<i64> {
        row.check()?;
        let id = row.id();
        let before = self.catalog.put(id, Some(row.clone()));
        self.record(before, Some(row)).map(|()| id)
    }

    pub(crate) fn remove<R: Listed>(&mut self, id: i64) -> Result<()> {
        let before = self
            .catalog
            .put::<R>(id, None)
            .ok_or_else(|| no_such::<R>(id))?;
        self.record(Some(before), None)
    }

    /// Those of the rows that exist, as this draft has left them.
    async fn load<R: Row>(&self, ids: &[i64]) -> Result<HashMap<i64, R>> {
        let mut rows = HashMap::new();
        let mut untouched = Vec::new();
        for &id in ids {
            match self.positions.get(&(R::TABLE, id)) {
                Some(&position) => rows.extend(
                    R::edits(&self.changes)[position]
                        .after
                        .clone()
                        .map(|row| (id, *row)),
                ),
                None => untouched.push(id),
            }
        }
        if !untouched.is_empty() {
            let mut connection = self.store.reader().acquire().await?;
            let stored = table::by_ids::<R>(&mut connection, self.user, &untouched).await?;
            rows.extend(stored.into_iter().map(|row| (row.id(), row)));
        }
        Ok(rows)
    }

    /// The rows for which `keep` holds, as this draft has left them. Only stored rows that meet
    /// the SQL `condition` are looked at.
    pub(crate) async fn find<R: Row>(
        &self,
        condition: &str,
        keep: impl Fn(&R) -> bool,
    ) -> Result<Vec<R>> {
        let mut connection = self.store.reader().acquire().await?;
        let mut rows = table::select::<R>(&mut connection, self.user, condition).await?;
        rows.retain(|row| keep(row) && !self.positions.contains_key(&(R::TABLE, row.id())));
        let drafted = R::edits(&self.changes)
            .iter()
            .filter_map(|edit| edit.after.as_deref());
        rows.extend(drafted.filter(|row| keep(row)).cloned());
        Ok(rows)
    }
}

fn no_such<R: Row>(id: i64) -> crate::Error {
    crate::Error::NoSuchRow {
        noun: R::NOUNS.0,
        id,
    }
}
