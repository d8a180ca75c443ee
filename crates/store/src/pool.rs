//! Connections and transactions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sqlx::{Any, AnyPool};

use crate::clock::Clock;
use crate::error::Result;
use crate::migration::Migration;
use crate::scratch::{self, Scratch};

/// A server that loses power mid-write must not hold its row locks against the others for long.
/// It is set for each transaction, since a pooler may give the next one another connection.
const POSTGRES_BEGIN: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '60s'";

pub type Tx = sqlx::Transaction<'static, Any>;

/// An open database. Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pub(crate) readers: AnyPool,
    pub(crate) writers: AnyPool,
    /// The SQLite file; `None` on PostgreSQL.
    pub(crate) file: Option<PathBuf>,
    /// Where scratch files are kept track of.
    pub(crate) data_folder: Option<PathBuf>,
    /// Every crate's, in order.
    pub(crate) migrations: Arc<[Migration]>,
    pub(crate) clock: Clock,
}

impl Store {
    /// Whether other servers may be using this database.
    pub fn is_shared(&self) -> bool {
        self.file.is_none()
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// For single reads.
    pub fn reader(&self) -> &AnyPool {
        &self.readers
    }

    /// For single writes. SQLite has one writer: do not use this while holding a [`Tx`].
    pub fn writer(&self) -> &AnyPool {
        &self.writers
    }

    /// A write transaction. SQLite takes its lock at once, so a read inside cannot go stale;
    /// on PostgreSQL, first update the row that guards what you read.
    pub async fn begin(&self) -> sqlx::Result<Tx> {
        let begin = if self.is_shared() {
            POSTGRES_BEGIN
        } else {
            "BEGIN IMMEDIATE"
        };
        self.writers.begin_with(begin).await
    }

    /// A transaction in which several reads see one moment.
    pub async fn snapshot(&self) -> sqlx::Result<Tx> {
        let begin = if self.is_shared() {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        } else {
            "BEGIN"
        };
        self.readers.begin_with(begin).await
    }

    /// Fails if the database does not answer.
    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT 1").execute(&self.readers).await?;
        Ok(())
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }

    /// For a file that will hold users' data, and is to be moved to `path` once it is whole.
    pub fn scratch_beside(&self, path: &Path) -> Result<Scratch> {
        Scratch::beside(path, self.data_folder.as_deref())
    }

    pub(crate) fn remove_abandoned_scratch(&self) {
        if let Some(folder) = &self.data_folder {
            scratch::remove_abandoned(folder);
        }
    }

    /// Copies an SQLite database, as it is at one moment, into an empty file.
    pub(crate) async fn vacuum_into(&self, path: &Path) -> sqlx::Result<()> {
        sqlx::query("VACUUM INTO $1")
            .bind(path.to_string_lossy().into_owned())
            .execute(&self.readers)
            .await?;
        Ok(())
    }
}
