//! An empty database for one test.

use std::path::Path;

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use store::{Migration, Store};
use tempfile::TempDir;

/// SQLite in a temporary folder or, when `BURSAR_TEST_POSTGRES` holds the URL of a throwaway
/// database, a new schema there.
pub struct TestDatabase {
    folder: TempDir,
    postgres_url: Option<String>,
}

impl TestDatabase {
    pub async fn new() -> Self {
        match std::env::var_os("BURSAR_TEST_POSTGRES") {
            Some(_) => Self::postgres().await,
            None => Self::sqlite(),
        }
    }

    pub fn sqlite() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            postgres_url: None,
        }
    }

    pub async fn postgres() -> Self {
        let url = std::env::var("BURSAR_TEST_POSTGRES").expect("BURSAR_TEST_POSTGRES is set");
        let schema = format!("test_{}", store::random_id::<8>());
        let mut connection = PgConnection::connect(&url)
            .await
            .expect("PostgreSQL is running");
        connection
            .execute(AssertSqlSafe(format!("CREATE SCHEMA {schema}")))
            .await
            .unwrap();
        let postgres_url = Some(format!("{url}?options=-c%20search_path%3D{schema}"));
        Self {
            postgres_url,
            ..Self::sqlite()
        }
    }

    /// The value for `BURSAR_DATA_DIR`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The value for `DATABASE_URL`.
    pub fn postgres_url(&self) -> Option<&str> {
        self.postgres_url.as_deref()
    }

    /// Each call makes a new pool, as another process would.
    pub async fn open(&self, migrations: &[&[Migration]]) -> Store {
        match &self.postgres_url {
            Some(url) => Store::postgres(url, migrations).await.unwrap(),
            None => Store::sqlite(&self.folder().join("bursar.db"), migrations)
                .await
                .unwrap(),
        }
    }
}
