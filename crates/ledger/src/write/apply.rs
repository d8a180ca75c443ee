//! Applying a change set: lock, write, check, log.

use sqlx::{AnyConnection, Connection};
use store::{Tx, UserId};

use super::invariants::{self, Direction};
use super::rates;
use super::reuse::reusing_existing;
use crate::change::ChangeSet;
use crate::error::Result;
use crate::invalid;
use crate::ledger::Ledger;
use crate::tables::{Applied, NewChange, Origin, Writer, lock_ledger, set_new_epoch};

impl Ledger {
    /// [`apply_in`](Self::apply_in) a transaction of its own.
    pub async fn apply(
        &self,
        author: UserId,
        changes: &ChangeSet,
        origin: Origin,
    ) -> Result<Applied> {
        let mut tx = self.store().begin().await?;
        let applied = self.apply_in(&mut tx, author, changes, origin).await?;
        tx.commit().await?;
        Ok(applied)
    }

    /// Keeps other writers out until `tx` ends, so that what is read now still holds when a change
    /// is applied.
    pub async fn lock_in(&self, tx: &mut Tx, user: UserId) -> sqlx::Result<()> {
        lock_ledger(tx, user).await
    }

    /// Applies and logs `changes` inside the caller's transaction. After an error nothing of it is
    /// left, and `tx` can still be used.
    pub async fn apply_in(
        &self,
        tx: &mut Tx,
        author: UserId,
        changes: &ChangeSet,
        origin: Origin,
    ) -> Result<Applied> {
        if changes.is_empty() {
            return Err(invalid!(
                "There is nothing to change: the ledger is already like that."
            ));
        }
        let new = NewChange {
            author,
            origin,
            created_at: self.store().clock().now_ms(),
            reversal: None,
        };
        let mut savepoint = Connection::begin(&mut **tx).await?;
        match write_and_log(&mut savepoint, changes, new).await {
            Ok(applied) => {
                savepoint.commit().await?;
                Ok(applied)
            }
            Err(error) => {
                savepoint.rollback().await?;
                Err(error)
            }
        }
    }
}

async fn write_and_log(
    connection: &mut AnyConnection,
    changes: &ChangeSet,
    new: NewChange,
) -> Result<Applied> {
    let mut ledger = Writer::lock(connection, new.author).await?;
    let mut changes = reusing_existing(&mut ledger, changes).await?;
    ledger.write(&changes).await?;

    // Other links of the same day may have come or gone since the preview.
    let unsettled = rates::affected_by(&mut ledger, &changes).await?;
    let corrections = rates::settle(&mut ledger, &unsettled).await?;
    if !corrections.is_empty() {
        changes.to_mut().follow_with(corrections);
    }

    invariants::check(&mut ledger, &changes, Direction::Forward).await?;
    ledger.log(&changes, new).await
}

/// Makes every server rebuild its copies of all ledgers. Call it after replacing the rows by other
/// means than a change set, as a restore does.
pub async fn start_new_epoch(tx: &mut Tx) -> Result<()> {
    Ok(set_new_epoch(tx).await?)
}
