//! Writing a ledger's rows.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use sqlx::{AnyConnection, AssertSqlSafe};
use store::{Cell, UserId};

use super::log::{self, Applied, NewChange};
use super::members;
use super::reader::{IDS_PER_STATEMENT, Reader, id_is_among};
use crate::change::{ChangeSet, Edit, afters, befores, for_each_table};
use crate::error::{Error, Result};
use crate::rows::Row;

/// Bounds the memory used to compare stored rows with `before`s.
const ROWS_PER_COMPARISON: usize = 10_000;

/// A [`Reader`] that holds the ledger's lock, and is making its next revision.
pub(crate) struct Writer<'c>(Reader<'c>);

impl<'c> Writer<'c> {
    /// `connection` must be inside a transaction.
    pub async fn lock(connection: &'c mut AnyConnection, user: UserId) -> Result<Self> {
        let revision = members::next_revision(connection, user).await?;
        // They may have been removed while they waited for the lock.
        if members::revision(connection, user).await?.ledger != revision.ledger {
            return Err(Error::stale("you are no longer one of its members"));
        }
        Ok(Self(Reader::borrowing(connection, user, revision)))
    }

    /// Replaces each `before` with its `after`. What must hold between rows is not checked.
    pub async fn write(&mut self, changes: &ChangeSet) -> Result<()> {
        for_each_table!(edits in changes => self.write_rows(edits).await?);
        Ok(())
    }

    pub async fn write_rows<R: Row>(&mut self, edits: &[Edit<R>]) -> Result<()> {
        afters(edits).try_for_each(R::check)?;
        for chunk in edits.chunks(ROWS_PER_COMPARISON) {
            let ids: Vec<R::Id> = befores(chunk).map(R::id).collect();
            check_unchanged(chunk, &self.by_ids(&ids).await?)?;
            self.delete::<R>(&ids).await?;
        }
        let rows: Vec<&R> = afters(edits).collect();
        match self.insert(&rows).await {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Err(Error::stale(
                format!("this would add the same {} twice", R::NOUN),
            )),
            inserted => Ok(inserted?),
        }
    }

    /// Records what was written.
    pub async fn log(mut self, changes: &ChangeSet, new: NewChange) -> Result<Applied> {
        log::append(&mut self.0, changes, new).await
    }

    async fn delete<R: Row>(&mut self, ids: &[R::Id]) -> sqlx::Result<()> {
        let (owner_column, owner) = self.owner_of::<R>();
        for chunk in ids.chunks(IDS_PER_STATEMENT) {
            let sql = format!(
                "DELETE FROM {} WHERE {owner_column} = $1 AND {}",
                R::TABLE,
                id_is_among(chunk)
            );
            sqlx::query(AssertSqlSafe(sql))
                .persistent(false)
                .bind(owner)
                .execute(self.connection())
                .await?;
        }
        Ok(())
    }

    async fn insert<R: Row>(&mut self, rows: &[&R]) -> sqlx::Result<()> {
        let (owner_column, owner) = self.owner_of::<R>();
        let columns = [&[owner_column], R::COLUMNS].concat();
        let cells = cells_of(rows, owner);
        store::insert_rows(self.connection(), R::TABLE, &columns, cells).await
    }
}

fn check_unchanged<R: Row>(edits: &[Edit<R>], stored: &[R]) -> Result<()> {
    let stored: HashMap<R::Id, &R> = stored.iter().map(|row| (row.id(), row)).collect();
    match befores(edits).find(|before| stored.get(&before.id()) != Some(before)) {
        Some(before) => Err(R::stale(before.id(), "has been changed or deleted")),
        None => Ok(()),
    }
}

/// Boxed, since the compiler cannot otherwise tell that `insert`'s future is `Send`.
fn cells_of<'a, R: Row>(
    rows: &'a [&'a R],
    owner: i64,
) -> Box<dyn Iterator<Item = Vec<Cell<'a>>> + Send + 'a> {
    Box::new(rows.iter().map(move |row| {
        let mut cells = Vec::with_capacity(1 + R::COLUMNS.len());
        cells.push(owner.into());
        row.write(&mut cells);
        cells
    }))
}

impl<'c> Deref for Writer<'c> {
    type Target = Reader<'c>;

    fn deref(&self) -> &Reader<'c> {
        &self.0
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
