//! The database pool, migrations, transactions and backups, on SQLite or PostgreSQL.
//!
//! Queries are written once, with `$1` placeholders, in SQL that both accept.

mod backup;
mod bulk;
mod copy;
mod files;
mod ids;
mod migrate;
mod users;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Executor};

pub use backup::Backup;
pub use bulk::{Cell, insert_rows};
pub use files::keep_private;
pub use ids::{now_ms, ordered_id, ordered_ids, random_id};
pub use users::{OWNER, User, UserId};

pub type Tx = sqlx::Transaction<'static, Any>;
pub type Result<T, E = Error> = std::result::Result<T, E>;

const SQLITE_READERS: u32 = 4;
const POSTGRES_CONNECTIONS: u32 = 16;
/// How long to wait for PostgreSQL before reporting an outage.
const POSTGRES_WAIT: Duration = Duration::from_secs(5);
/// A server that loses power mid-write must not hold its row locks against the others for long.
const POSTGRES_WRITER_SETUP: &str = "SET idle_in_transaction_session_timeout = '60s'";
/// SQLite's one writer may be busy with a large import.
const SQLITE_WAIT: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("database error: {0}")]
    Database(#[from] sqlx::Error),
    #[error("cannot use {path}: {source}")]
    File {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("DATABASE_URL must start with postgres://. Leave it unset to use SQLite.")]
    UnsupportedUrl,
    #[error(
        "This database was written by a newer Bursar (format {found}; this one knows {known}). \
         It was not touched. Upgrade Bursar to open it."
    )]
    TooNew { found: i64, known: i64 },
    #[error("PostgreSQL does not answer. Check that it is running, and its host and port.")]
    Unreachable,
    #[error(
        "This file is not a whole Bursar backup: it is damaged, cut short or of another kind. \
         Use a file that `bursar backup` wrote."
    )]
    NotABackup,
    #[error("A user name is 1 to 64 letters, digits, dots, hyphens, underscores or @.")]
    BadUserName,
    #[error("There is already a user called {0}.")]
    UserExists(String),
}

impl Error {
    fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

#[derive(Clone)]
pub struct Store {
    readers: AnyPool,
    writers: AnyPool,
    /// The SQLite file; `None` on PostgreSQL.
    file: Option<PathBuf>,
}

impl Store {
    /// Opens or creates the file, readable only by its owner, and migrates it.
    pub async fn sqlite(path: &Path) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let file = std::path::absolute(path).map_err(Error::file(path))?;
        files::create_private(&file).map_err(Error::file(path))?;
        let file_url = url::Url::from_file_path(&file).expect("the path is absolute");
        let url = format!("sqlite://{}", file_url.path());
        let pool = |size| {
            AnyPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(SQLITE_WAIT)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
                .after_connect(|connection, _| {
                    let pragmas = "PRAGMA busy_timeout = 120000; PRAGMA synchronous = FULL; \
                                   PRAGMA journal_size_limit = 16777216";
                    Box::pin(async move { connection.execute(pragmas).await.map(drop) })
                })
                .connect_lazy(&url)
        };
        Self {
            readers: pool(SQLITE_READERS)?,
            writers: pool(1)?,
            file: Some(file),
        }
        .migrated()
        .await
    }

    /// Connects and migrates.
    pub async fn postgres(url: &str) -> Result<Self> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(Error::UnsupportedUrl);
        }
        sqlx::any::install_default_drivers();
        // Apart, so that writers waiting on a row lock never keep a reader waiting.
        let pool = AnyPoolOptions::new()
            .max_connections(POSTGRES_CONNECTIONS)
            .acquire_timeout(POSTGRES_WAIT);
        let writers = pool.clone().after_connect(|connection, _| {
            Box::pin(async move { connection.execute(POSTGRES_WRITER_SETUP).await.map(drop) })
        });
        let store = Self {
            readers: pool.connect_lazy(url)?,
            writers: writers.connect_lazy(url)?,
            file: None,
        };
        match store.migrated().await {
            Err(Error::Database(sqlx::Error::PoolTimedOut)) => Err(Error::Unreachable),
            opened => opened,
        }
    }

    /// Whether other servers may be using this database.
    pub fn is_shared(&self) -> bool {
        self.file.is_none()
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
        self.writers
            .begin_with(if self.is_shared() {
                "BEGIN"
            } else {
                "BEGIN IMMEDIATE"
            })
            .await
    }

    /// A transaction in which several reads see one moment.
    pub async fn snapshot(&self) -> sqlx::Result<Tx> {
        let repeatable = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        self.readers
            .begin_with(if self.is_shared() {
                repeatable
            } else {
                "BEGIN"
            })
            .await
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}

fn has_code(error: &sqlx::Error, code: &str) -> bool {
    error
        .as_database_error()
        .and_then(|error| error.code())
        .is_some_and(|found| found == code)
}
