//! Staying inside a provider's requests for any 24 hours. Each is written down before it is made,
//! so the count holds across crashes and servers.

use store::Store;

use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::schedule::{DAY_MS, HOUR_MS};

pub(crate) struct Quota<'a> {
    pub store: &'a Store,
    pub connection: &'a Connection,
    pub limit: usize,
}

impl Quota<'_> {
    /// Counts one request. `subject` is the account, where each has its own quota, and else empty.
    pub async fn take(&self, subject: &str) -> Result<()> {
        let id = self.connection.id;
        let mut tx = self.store.begin().await?;
        let locked = sqlx::query("UPDATE connections SET version = version WHERE id = $1")
            .bind(id)
            .execute(&mut *tx)
            .await?;
        if locked.rows_affected() == 0 {
            return Err(Error::NotFound);
        }

        let now = self.store.clock().now_ms();
        // One from more than a day ahead was counted by a clock that was wrong.
        sqlx::query(
            "DELETE FROM connection_requests \
             WHERE connection_id = $1 AND (made_at <= $2 OR made_at > $3)",
        )
        .bind(id)
        .bind(now - DAY_MS)
        .bind(now + DAY_MS)
        .execute(&mut *tx)
        .await?;
        let made: Vec<i64> = sqlx::query_scalar(
            "SELECT made_at FROM connection_requests \
             WHERE connection_id = $1 AND subject = $2 ORDER BY made_at",
        )
        .bind(id)
        .bind(subject)
        .fetch_all(&mut *tx)
        .await?;
        if made.len() >= self.limit {
            let wait_ms = made[0] + DAY_MS - now;
            return Err(Error::OverQuota {
                provider: self.connection.provider.label(),
                limit: self.limit,
                hours: wait_ms.unsigned_abs().div_ceil(HOUR_MS as u64) as usize,
            });
        }

        sqlx::query(
            "INSERT INTO connection_requests (user_id, connection_id, subject, made_at) \
             VALUES ($1, $2, $3, $4)",
        )
        .bind(self.connection.user.0)
        .bind(id)
        .bind(subject)
        .bind(now)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}
