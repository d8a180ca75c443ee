//! Applies the migrations that a database lacks, all in one transaction.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use sqlx::{AnyConnection, Executor};

use crate::error::{Error, Result, has_code};
use crate::migration::{Migration, Step};
use crate::pool::Store;

const SQLITE_BUSY: &str = "5";
const SWITCH_ATTEMPTS: u32 = 250;
/// One server migrates at a time, and may think for long between two statements.
const POSTGRES_MIGRATION_LOCK: &str = "SET LOCAL idle_in_transaction_session_timeout = 0; \
                                       SELECT 1 FROM pg_advisory_xact_lock(3100)";

impl Store {
    pub(crate) async fn migrate(&self) -> Result<()> {
        let applied = self
            .applied_versions(&mut *self.writers.acquire().await?)
            .await?;
        let is_up_to_date = self.missing_migrations(&applied)?.is_empty();
        if !self.is_shared() {
            self.use_write_ahead_log().await?;
        }
        if is_up_to_date {
            return Ok(());
        }

        let mut tx = self.begin().await?;
        if self.is_shared() {
            tx.execute(POSTGRES_MIGRATION_LOCK).await?;
        }
        // Another process may have migrated while this one waited for the lock.
        let applied = self.applied_versions(&mut tx).await?;
        let missing = self.missing_migrations(&applied)?;
        if let (Some(file), Some(format)) = (&self.file, applied.last())
            && !missing.is_empty()
        {
            self.keep_copy(&file.with_extension(format!("format-{format}.db")))
                .await?;
        }
        tx.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
            .await?;
        for migration in missing {
            run(&mut tx, migration).await?;
        }
        tx.commit().await?;
        Ok(())
    }

    pub(crate) async fn applied_versions(
        &self,
        connection: &mut AnyConnection,
    ) -> sqlx::Result<BTreeSet<i64>> {
        let count_tables = if self.is_shared() {
            "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'migrations' AND schemaname = current_schema()"
        } else {
            "SELECT COUNT(*) FROM sqlite_master WHERE name = 'migrations'"
        };
        let tables: i64 = sqlx::query_scalar(count_tables)
            .fetch_one(&mut *connection)
            .await?;
        if tables == 0 {
            return Ok(BTreeSet::new());
        }
        let versions: Vec<i64> = sqlx::query_scalar("SELECT version FROM migrations")
            .fetch_all(connection)
            .await?;
        Ok(versions.into_iter().collect())
    }

    fn missing_migrations(&self, applied: &BTreeSet<i64>) -> Result<Vec<Migration>> {
        let is_known = |version: i64| self.migrations.iter().any(|known| known.version == version);
        if let Some(&found) = applied.iter().rfind(|version| !is_known(**version)) {
            let known = self.migrations.last().map_or(0, |latest| latest.version);
            return Err(Error::TooNew { found, known });
        }
        let mut missing = self.migrations.to_vec();
        missing.retain(|migration| !applied.contains(&migration.version));
        Ok(missing)
    }

    /// When two processes switch a new file at once, SQLite refuses one instead of making it wait.
    async fn use_write_ahead_log(&self) -> sqlx::Result<()> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            match self.writers.execute("PRAGMA journal_mode = WAL").await {
                Ok(_) => return Ok(()),
                Err(error) if has_code(&error, SQLITE_BUSY) && attempts < SWITCH_ATTEMPTS => {
                    tokio::time::sleep(Duration::from_millis(20)).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn keep_copy(&self, path: &Path) -> Result<()> {
        let scratch = self.scratch_beside(path)?;
        self.vacuum_into(&scratch.file).await?;
        scratch.move_to(path).map_err(Error::file(path))?;
        tracing::info!(copy = %path.display(), "copied the database before migrating it");
        Ok(())
    }
}

async fn run(connection: &mut AnyConnection, migration: Migration) -> sqlx::Result<()> {
    match migration.step {
        Step::Sql(statements) => {
            connection.execute(statements).await?;
        }
        Step::Rewrite(rewrite) => rewrite(connection).await?,
    }
    sqlx::query("INSERT INTO migrations VALUES ($1)")
        .bind(migration.version)
        .execute(connection)
        .await?;
    Ok(())
}
