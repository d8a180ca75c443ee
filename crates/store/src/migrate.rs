//! Applies the files in `migrations/`, in name order, in one transaction.

use std::path::Path;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use sqlx::{AnyConnection, Executor};

use crate::files::Scratch;
use crate::{Error, Result, Store, has_code};

const SQLITE_BUSY: &str = "5";
const SWITCH_ATTEMPTS: u32 = 250;

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../migrations");

impl Store {
    pub(crate) async fn migrated(self) -> Result<Self> {
        let mut files: Vec<_> = MIGRATIONS.files().collect();
        files.sort_by_key(|file| file.path());
        let known = files.len() as i64;
        let check = |found| {
            if found > known {
                Err(Error::TooNew { found, known })
            } else {
                Ok(found)
            }
        };

        let found = check(
            self.format_version(&mut *self.writers.acquire().await?)
                .await?,
        )?;
        if !self.is_shared() {
            self.use_write_ahead_log().await?;
        }
        if found == known {
            return Ok(self);
        }

        let mut tx = self.begin().await?;
        if self.is_shared() {
            tx.execute("SELECT 1 FROM pg_advisory_xact_lock(3100)")
                .await?;
        }
        // Another process may have migrated while this one waited for the lock.
        let found = check(self.format_version(&mut tx).await?)?;
        if let Some(file) = self.file.as_ref().filter(|_| (1..known).contains(&found)) {
            self.keep_copy(&file.with_extension(format!("format-{found}.db")))
                .await?;
        }
        tx.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
            .await?;
        for (version, file) in (1_i64..).zip(files).skip(found as usize) {
            tx.execute(file.contents_utf8().expect("migrations are UTF-8"))
                .await?;
            sqlx::query("INSERT INTO migrations VALUES ($1)")
                .bind(version)
                .execute(&mut *tx)
                .await?;
        }
        tx.commit().await?;
        Ok(self)
    }

    /// How many migrations the database has had.
    async fn format_version(&self, connection: &mut AnyConnection) -> sqlx::Result<i64> {
        let has_table = if self.is_shared() {
            "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'migrations' AND schemaname = current_schema()"
        } else {
            "SELECT COUNT(*) FROM sqlite_master WHERE name = 'migrations'"
        };
        if sqlx::query_scalar::<_, i64>(has_table)
            .fetch_one(&mut *connection)
            .await?
            == 0
        {
            return Ok(0);
        }
        sqlx::query_scalar("SELECT MAX(version) FROM migrations")
            .fetch_one(connection)
            .await
    }

    /// When two processes switch a new file at once, SQLite refuses one instead of making it wait.
    async fn use_write_ahead_log(&self) -> sqlx::Result<()> {
        let mut attempts = 1..SWITCH_ATTEMPTS;
        loop {
            match self.writers.execute("PRAGMA journal_mode = WAL").await {
                Err(error) if has_code(&error, SQLITE_BUSY) && attempts.next().is_some() => {
                    tokio::time::sleep(Duration::from_millis(20)).await
                }
                outcome => return outcome.map(drop),
            }
        }
    }

    async fn keep_copy(&self, path: &Path) -> Result<()> {
        let scratch = Scratch::beside(path)?;
        self.copy_to(&scratch.file).await?;
        scratch.move_to(path).map_err(Error::file(path))?;
        tracing::info!(copy = %path.display(), "copied the database before migrating it");
        Ok(())
    }
}
