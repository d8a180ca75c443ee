//! The daily sync. The job only looks for connections that are due; each has its own time.

use std::time::Duration;

use futures::{StreamExt, stream};
use store::Job;

use crate::connection::Connection;
use crate::error::Result;
use crate::service::Feeds;
use crate::storage;

pub(crate) const HOUR_MS: i64 = 60 * 60 * 1000;
pub(crate) const DAY_MS: i64 = 24 * HOUR_MS;
/// After an outage or a crash. Three tries a day leave the user one of the smallest quota.
pub(crate) const RETRY_MS: i64 = 8 * HOUR_MS;
/// After a change on a page, which syncs by itself. A second sync beside it would spend the quota.
pub(crate) const SOON_MS: i64 = HOUR_MS / 2;

const CHECK_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// So that a provider that hangs holds up no other.
const SYNCS_AT_ONCE: usize = 4;

impl Feeds {
    pub fn jobs(&self) -> Vec<Job> {
        let feeds = self.clone();
        let sync_due = move || {
            let feeds = feeds.clone();
            async move { feeds.sync_due().await }
        };
        vec![Job::new("sync-connections", CHECK_INTERVAL, sync_due)]
    }

    async fn sync_due(&self) -> Result<()> {
        let due = storage::due(self.store(), self.now_ms()).await?;
        let sync = |connection| async move {
            if let Err(error) = self.claim_and_sync(connection).await {
                tracing::warn!(%error, "could not start a sync");
            }
        };
        stream::iter(due)
            .for_each_concurrent(SYNCS_AT_ONCE, sync)
            .await;
        Ok(())
    }

    async fn claim_and_sync(&self, connection: Connection) -> Result<()> {
        let is_paused = self.ledger_of(connection.user).await? != connection.ledger;
        if !is_paused && storage::claim(self.store(), connection.id, self.now_ms()).await? {
            self.sync_for_its_user(&connection).await;
        }
        Ok(())
    }
}
