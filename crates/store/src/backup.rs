//! A backup is an SQLite database followed by its SHA-256, whichever database it came from.
//! So an old backup is brought up to date by the ordinary migrations.

use std::fs::OpenOptions;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, Executor};

use crate::copy::{Table, copy_rows, tables};
use crate::error::{Error, Result, has_code};
use crate::migration::Migration;
use crate::pool::{Store, Tx};
use crate::scratch::Scratch;

const CHECKSUM_BYTES: u64 = 32;
const LOCK_NOT_AVAILABLE: &str = "55P03";
const LOCK_ATTEMPTS: u32 = 240;

/// A backup that was found whole, and migrated to today's format in a scratch file.
pub struct Backup {
    store: Store,
    _scratch: Scratch,
}

impl Backup {
    /// The scratch file is made beside `near`.
    pub async fn read(source: impl Read, near: &Path, migrations: &[&[Migration]]) -> Result<Self> {
        let scratch = Scratch::beside(near, None)?;
        let is_whole = unseal(source, &scratch.file).map_err(Error::file(&scratch.file))?;
        if !is_whole {
            return Err(Error::NotABackup);
        }
        Ok(Self {
            store: Store::sqlite(&scratch.file, migrations).await?,
            _scratch: scratch,
        })
    }

    /// What the backup holds.
    pub fn store(&self) -> &Store {
        &self.store
    }
}

impl Store {
    /// Writes every user's data, as it is at one moment, to a file that only its owner can read.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        let scratch = self.scratch_beside(path)?;
        if self.is_shared() {
            self.copy_into_sqlite(&scratch.file).await?;
        } else {
            self.vacuum_into(&scratch.file).await?;
        }
        seal(&scratch.file).map_err(Error::file(path))?;
        scratch.move_to(path).map_err(Error::file(path))
    }

    /// Backs the present data up to `saved`, then replaces it in a transaction that the caller
    /// commits. Other writers wait from before the one until after the other, so nothing is lost
    /// between them.
    pub async fn begin_restore(&self, backup: &Backup, saved: &Path) -> Result<Tx> {
        let tables = tables(backup.store.reader()).await?;
        let mut tx = self.begin_alone(&tables).await?;
        self.back_up(saved).await?;
        for table in tables.iter().rev() {
            tx.execute(AssertSqlSafe(format!("DELETE FROM {}", table.name)))
                .await?;
        }
        copy_rows(&tables, &mut *backup.store.snapshot().await?, &mut tx).await?;
        Ok(tx)
    }

    async fn copy_into_sqlite(&self, path: &Path) -> Result<()> {
        let copy = Self::sqlite_with(path, self.migrations.clone()).await?;
        let tables = tables(copy.reader()).await?;
        let mut tx = copy.begin().await?;
        copy_rows(&tables, &mut *self.snapshot().await?, &mut tx).await?;
        tx.commit().await?;
        // Leaving WAL mode moves every row into the one file, and reports a full disk.
        copy.readers.close().await;
        sqlx::query("PRAGMA journal_mode = DELETE")
            .execute(&copy.writers)
            .await?;
        copy.close().await;
        Ok(())
    }

    /// A transaction during which others can read these tables but not write to them.
    async fn begin_alone(&self, tables: &[Table]) -> sqlx::Result<Tx> {
        if !self.is_shared() {
            return self.begin().await;
        }
        let names: Vec<&str> = tables.iter().map(|table| table.name.as_str()).collect();
        // It gives way before PostgreSQL would end a deadlock by failing someone's request.
        let lock = format!(
            "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = '500ms'; \
             LOCK TABLE {} IN SHARE ROW EXCLUSIVE MODE; SET LOCAL lock_timeout = 0",
            names.join(", ")
        );
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut tx = self.begin().await?;
            match tx.execute(AssertSqlSafe(lock.as_str())).await {
                Ok(_) => return Ok(tx),
                Err(error) if has_code(&error, LOCK_NOT_AVAILABLE) && attempts < LOCK_ATTEMPTS => {
                    tx.rollback().await?;
                }
                Err(error) => return Err(error),
            }
        }
    }
}

fn checksum(content: impl Read) -> io::Result<Vec<u8>> {
    let mut content = BufReader::with_capacity(1 << 16, content);
    let mut hasher = Sha256::new();
    loop {
        let chunk = content.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.finalize().to_vec());
        }
        hasher.update(chunk);
        let length = chunk.len();
        content.consume(length);
    }
}

/// Appends the file's checksum to it.
fn seal(path: &Path) -> io::Result<()> {
    let mut file = OpenOptions::new().read(true).append(true).open(path)?;
    let sum = checksum(&file)?;
    file.write_all(&sum)
}

/// Copies `source` to `path` without its checksum, and says whether that was right.
fn unseal(mut source: impl Read, path: &Path) -> io::Result<bool> {
    let mut file = OpenOptions::new().read(true).write(true).open(path)?;
    let length = io::copy(&mut source, &mut file)?.saturating_sub(CHECKSUM_BYTES);
    file.rewind()?;
    let found = checksum((&file).take(length))?;
    let mut stated = Vec::new();
    file.read_to_end(&mut stated)?;
    file.set_len(length)?;
    Ok(length > 0 && found == stated)
}
