//! Applies the files in `migrations/`, in name order, in one transaction.

use std::path::Path;

use include_dir::{Dir, include_dir};
use sqlx::{AnyConnection, Executor};

use crate::{Error, Result, Store, create_private, now_ms};

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../migrations");

impl Store {
    pub(crate) async fn migrated(self) -> Result<Self> {
        let mut files: Vec<_> = MIGRATIONS.files().collect();
        files.sort_by_key(|file| file.path());
        let known = files.len() as i64;
        let check =
            |found| if found > known { Err(Error::TooNew { found, known }) } else { Ok(found) };

        let found = check(self.format_version(&mut *self.writers.acquire().await?).await?)?;
        if found == known {
            return Ok(self);
        }
        if let Some(file) = &self.file {
            self.writers.execute("PRAGMA journal_mode = WAL").await?;
            if found > 0 {
                self.copy_to(&file.with_extension(format!("format-{found}.{}.db", now_ms())))
                    .await?;
            }
        }

        let mut tx = self.begin().await?;
        if self.is_shared() {
            tx.execute("SELECT 1 FROM pg_advisory_xact_lock(3100)").await?;
        }
        // Another process may have migrated while this one waited for the lock.
        let found = check(self.format_version(&mut tx).await?)?;
        tx.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)").await?;
        for (version, file) in (1_i64..).zip(files).skip(found as usize) {
            tx.execute(file.contents_utf8().expect("migrations are UTF-8")).await?;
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
        if sqlx::query_scalar::<_, i64>(has_table).fetch_one(&mut *connection).await? == 0 {
            return Ok(0);
        }
        sqlx::query_scalar("SELECT MAX(version) FROM migrations").fetch_one(connection).await
    }

    async fn copy_to(&self, path: &Path) -> Result<()> {
        create_private(path).map_err(|source| Error::File { path: path.to_owned(), source })?;
        sqlx::query("VACUUM INTO $1")
            .bind(path.to_string_lossy().as_ref())
            .execute(&self.writers)
            .await?;
        tracing::info!(copy = %path.display(), "copied the database before migrating it");
        Ok(())
    }
}
