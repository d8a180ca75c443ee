//! Reading a ledger's rows.

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AssertSqlSafe};
use store::{Store, Tx, UserId};

use super::filter::TransactionFilter;
use super::members::{self, Revision};
use crate::catalog::Catalog;
use crate::change::{ChangeSet, Edit, for_each_table};
use crate::error::Result;
use crate::ids::Id;
use crate::rows::{Row, Transaction};

pub(super) const IDS_PER_STATEMENT: usize = 2000;
const EVERY_ROW: &str = "1 = 1";

/// One ledger, on one connection. Rows come in id order.
pub struct Reader<'c> {
    connection: Connection<'c>,
    revision: Revision,
}

enum Connection<'c> {
    Snapshot(Tx),
    Pooled(PoolConnection<Any>),
    Borrowed(&'c mut AnyConnection),
}

impl Reader<'static> {
    /// All its reads see one moment.
    pub(crate) async fn snapshot(store: &Store, user: UserId) -> Result<Self> {
        let mut tx = store.snapshot().await?;
        let revision = members::revision(&mut tx, user).await?;
        Ok(Self {
            connection: Connection::Snapshot(tx),
            revision,
        })
    }

    /// Quicker, for a single read.
    pub(crate) async fn pooled(store: &Store, user: UserId) -> Result<Self> {
        let mut connection = store.reader().acquire().await?;
        let revision = members::revision(&mut connection, user).await?;
        Ok(Self {
            connection: Connection::Pooled(connection),
            revision,
        })
    }
}

impl<'c> Reader<'c> {
    pub(super) fn borrowing(connection: &'c mut AnyConnection, revision: Revision) -> Self {
        Self {
            connection: Connection::Borrowed(connection),
            revision,
        }
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub async fn catalog(&mut self) -> Result<Catalog> {
        Ok(Catalog {
            home_currencies: self.all().await?,
            accounts: self.all().await?,
            balances: self.all().await?,
            categories: self.all().await?,
            rules: self.all().await?,
            budgets: self.all().await?,
            memories: self.all().await?,
        })
    }

    pub async fn all<R: Row>(&mut self) -> Result<Vec<R>> {
        self.stream_all().try_collect().await
    }

    /// [`all`](Self::all), one row at a time.
    pub fn stream_all<R: Row>(&mut self) -> BoxStream<'_, Result<R>> {
        self.stream(EVERY_ROW)
    }

    /// Those of the rows that exist.
    pub async fn by_ids<R: Row>(&mut self, ids: &[R::Id]) -> Result<Vec<R>> {
        let mut rows = Vec::new();
        for chunk in ids.chunks(IDS_PER_STATEMENT) {
            rows.extend(self.select(&id_is_among(chunk)).await?);
        }
        Ok(rows)
    }

    pub async fn transactions(&mut self, filter: &TransactionFilter) -> Result<Vec<Transaction>> {
        let mut rows = self.select(&filter.sql()).await?;
        rows.retain(|row| filter.matches(row));
        Ok(rows)
    }

    /// Every row of every table, as the change set that would create them.
    pub async fn everything(&mut self) -> Result<ChangeSet> {
        let mut all = ChangeSet::default();
        for_each_table!(edits in &mut all => *edits = self.all().await?.into_iter().map(Edit::insert).collect());
        Ok(all)
    }

    /// `condition` is spliced into the SQL, so it must hold no user's text.
    pub(super) async fn select<R: Row>(&mut self, condition: &str) -> Result<Vec<R>> {
        self.stream(condition).try_collect().await
    }

    fn stream<R: Row>(&mut self, condition: &str) -> BoxStream<'_, Result<R>> {
        let sql = format!(
            "SELECT {} FROM {} WHERE ledger_id = $1 AND ({condition}) ORDER BY id",
            R::COLUMNS.join(", "),
            R::TABLE
        );
        sqlx::query(AssertSqlSafe(sql))
            .persistent(condition == EVERY_ROW)
            .bind(self.ledger_id())
            .fetch(self.connection())
            .map(|row| Ok(R::read(&row?)?))
            .boxed()
    }

    pub(super) fn ledger_id(&self) -> i64 {
        self.revision.ledger.0
    }

    pub(super) fn connection(&mut self) -> &mut AnyConnection {
        match &mut self.connection {
            Connection::Snapshot(tx) => tx,
            Connection::Pooled(connection) => connection,
            Connection::Borrowed(connection) => connection,
        }
    }
}

pub(super) fn id_list(ids: &[impl Id]) -> String {
    let ids: Vec<String> = ids.iter().map(ToString::to_string).collect();
    ids.join(",")
}

/// The range adds nothing, but without it PostgreSQL may read all the ledger's rows for each chunk
/// while its statistics are older than a large import.
pub(super) fn id_is_among(ids: &[impl Id]) -> String {
    match ids.iter().min().zip(ids.iter().max()) {
        Some((least, most)) => {
            format!("id IN ({}) AND id BETWEEN {least} AND {most}", id_list(ids))
        }
        None => "1 = 0".into(),
    }
}
