//! Opening a database, and bringing it up to date.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sqlx::Executor;
use sqlx::any::AnyPoolOptions;

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::files::create_private;
use crate::migration::{Migration, in_order};
use crate::pool::Store;

const SQLITE_READERS: u32 = 4;
/// SQLite's one writer may be busy with a large import.
const SQLITE_WAIT: Duration = Duration::from_secs(120);
const SQLITE_SETUP: &str = "PRAGMA busy_timeout = 120000; PRAGMA synchronous = FULL; \
                            PRAGMA journal_size_limit = 16777216";
const POSTGRES_CONNECTIONS: u32 = 16;
/// How long to wait for PostgreSQL before reporting an outage.
const POSTGRES_WAIT: Duration = Duration::from_secs(5);

impl Store {
    /// Opens or creates the file, readable only by its owner, and migrates it. `migrations` has
    /// one list for each crate with tables; the store adds its own.
    pub async fn sqlite(path: &Path, migrations: &[&[Migration]]) -> Result<Self> {
        Self::sqlite_with(path, in_order(migrations)).await
    }

    pub(crate) async fn sqlite_with(path: &Path, migrations: Arc<[Migration]>) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let file = std::path::absolute(path).map_err(Error::file(path))?;
        create_private(&file).map_err(Error::file(path))?;
        let file_url = url::Url::from_file_path(&file).expect("the path is absolute");
        let url = format!("sqlite://{}", file_url.path());
        let pool = pool_that_runs(SQLITE_SETUP)
            .acquire_timeout(SQLITE_WAIT)
            .test_before_acquire(false)
            .idle_timeout(None)
            .max_lifetime(None);
        let store = Self {
            readers: pool
                .clone()
                .max_connections(SQLITE_READERS)
                .connect_lazy(&url)?,
            writers: pool.max_connections(1).connect_lazy(&url)?,
            data_folder: file.parent().map(Path::to_owned),
            file: Some(file),
            migrations,
            clock: Clock::default(),
        };
        store.remove_abandoned_scratch();
        store.migrate().await?;
        Ok(store)
    }

    /// Connects and migrates, as [`sqlite`](Self::sqlite) does.
    pub async fn postgres(url: &str, migrations: &[&[Migration]]) -> Result<Self> {
        let store = Self::connect_postgres(url, migrations).await?;
        store.migrate().await?;
        Ok(store)
    }

    /// Whether a store has been made in this PostgreSQL database. Asking changes nothing.
    pub async fn is_in_postgres(url: &str) -> Result<bool> {
        let store = Self::connect_postgres(url, &[]).await?;
        let applied = store
            .applied_versions(&mut *store.writers.acquire().await?)
            .await?;
        store.close().await;
        Ok(!applied.is_empty())
    }

    async fn connect_postgres(url: &str, migrations: &[&[Migration]]) -> Result<Self> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(Error::UnsupportedUrl);
        }
        sqlx::any::install_default_drivers();
        let pool = AnyPoolOptions::new()
            .max_connections(POSTGRES_CONNECTIONS)
            .acquire_timeout(POSTGRES_WAIT);
        // Two pools, so that writers waiting on a row lock never keep a reader waiting.
        let store = Self {
            readers: pool.clone().connect_lazy(url)?,
            writers: pool.connect_lazy(url)?,
            file: None,
            data_folder: None,
            migrations: in_order(migrations),
            clock: Clock::default(),
        };
        match store.writers.acquire().await {
            Ok(_connection) => Ok(store),
            Err(sqlx::Error::PoolTimedOut) => Err(Error::Unreachable),
            Err(error) => Err(error.into()),
        }
    }

    /// Gives a store on PostgreSQL a folder in which to keep track of scratch files, and removes
    /// those that a crash left. One on SQLite uses the folder of its file.
    pub fn with_data_folder(mut self, folder: PathBuf) -> Self {
        self.data_folder = Some(folder);
        self.remove_abandoned_scratch();
        self
    }
}

/// A pool that runs `setup` on each new connection.
fn pool_that_runs(setup: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new().after_connect(move |connection, _| {
        Box::pin(async move {
            connection.execute(setup).await?;
            Ok(())
        })
    })
}
