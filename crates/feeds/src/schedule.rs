//! The daily sync. The job only looks for connections that are due; each has its own time.

use std::time::Duration;

use store::Job;

use crate::error::Result;
use crate::quota::{DAY_MS, HOUR_MS};
use crate::service::Feeds;
use crate::storage;

const CHECK_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// After an outage or a crash. Three tries a day leave the user one of the smallest quota.
pub(crate) const RETRY_MS: i64 = 8 * HOUR_MS;

impl Feeds {
    pub fn jobs(&self) -> Vec<Job> {
        let feeds = self.clone();
        let sync_due = move || {
            let feeds = feeds.clone();
            async move { feeds.sync_due().await }
        };
        vec![Job::new("sync connections", CHECK_INTERVAL, sync_due)]
    }

    async fn sync_due(&self) -> Result<()> {
        let latest = |now| now + 2 * DAY_MS;
        let now = self.now_ms();
        for connection in storage::due(self.store(), now, latest(now)).await? {
            if self.ledger_of(connection.user).await? != connection.ledger {
                continue;
            }
            let now = self.now_ms();
            let id = connection.id;
            if storage::claim(self.store(), id, now, latest(now), now + RETRY_MS).await? {
                self.sync_for_its_user(&connection).await;
            }
        }
        Ok(())
    }
}
