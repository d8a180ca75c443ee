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

/// One ledger as one member sees it, on one connection. Rows come in id order.
pub struct Reader<'c> {
    connection: Connection<'c>,
    user: UserId,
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
            user,
            revision,
        })
    }

    /// A [`snapshot`](Self::snapshot) of the ledger that the user has set aside, if any.
    pub(crate) async fn set_aside(store: &Store, user: UserId) -> Result<Option<Self>> {
        let mut tx = store.snapshot().await?;
        let revision = members::set_aside(&mut tx, user).await?;
        Ok(revision.map(|revision| Self {
            connection: Connection::Snapshot(tx),
            user,
            revision,
        }))
    }

    /// Quicker, for a single read.
    pub(crate) async fn pooled(store: &Store, user: UserId) -> Result<Self> {
        let mut connection = store.reader().acquire().await?;
        let revision = members::revision(&mut connection, user).await?;
        Ok(Self {
            connection: Connection::Pooled(connection),
            user,
            revision,
        })
    }
}

impl<'c> Reader<'c> {
    pub(super) fn borrowing(
        connection: &'c mut AnyConnection,
        user: UserId,
        revision: Revision,
    ) -> Self {
        Self {
            connection: Connection::Borrowed(connection),
            user,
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
            former_names: self.all().await?,
            rules: self.all().await?,
            budgets: self.all().await?,
            recurring_items: self.all().await?,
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
        let (owner_column, owner) = self.owner_of::<R>();
        let sql = format!(
            "SELECT {} FROM {} WHERE {owner_column} = $1 AND ({condition}) ORDER BY id",
            R::COLUMNS.join(", "),
            R::TABLE
        );
        sqlx::query(AssertSqlSafe(sql))
            .persistent(condition == EVERY_ROW)
            .bind(owner)
            .fetch(self.connection())
            .map(|row| Ok(R::read(&row?)?))
            .boxed()
    }

    /// The column that says whose a row of this kind is, and its value for this reader.
    pub(super) fn owner_of<R: Row>(&self) -> (&'static str, i64) {
        if R::IS_PERSONAL {
            ("user_id", self.user_id())
        } else {
            ("ledger_id", self.ledger_id())
        }
    }

    pub(super) fn user_id(&self) -> i64 {
        self.user.0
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
