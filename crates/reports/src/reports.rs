//! The handle through which every user's reports are reached.

use std::sync::Arc;

use ledger::Ledger;
use store::User;

use crate::error::Result;
use crate::query::{Query, QueryResult};
use crate::sandbox::Sandboxes;
use crate::snapshot::Snapshot;
use crate::user_queue::UserQueue;

/// Clones share their query sandboxes and queues.
#[derive(Clone)]
pub struct Reports {
    ledger: Ledger,
    sandboxes: Arc<Sandboxes>,
    heavy_work: UserQueue,
}

impl Reports {
    pub fn new(ledger: Ledger) -> Self {
        Self {
            ledger,
            sandboxes: Arc::new(Sandboxes::new()),
            heavy_work: UserQueue::default(),
        }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// For work that holds a whole file or ledger in memory. Never wait in it while holding a
    /// database transaction, which the work ahead may need.
    pub fn heavy_work(&self) -> &UserQueue {
        &self.heavy_work
    }

    pub async fn snapshot(&self, user: &User) -> Result<Snapshot> {
        let sandbox = self.sandboxes.current(&self.ledger, user.id).await?;
        let today = user.today(self.ledger.store().clock());
        Ok(Snapshot::new(
            sandbox,
            today,
            user.id,
            self.sandboxes.queue.clone(),
        ))
    }

    /// Runs off the async threads, and stops if its future is dropped. A query that is refused
    /// or fails gives [`Error::Query`](crate::Error::Query).
    pub async fn query(&self, user: &User, query: Query) -> Result<QueryResult> {
        let snapshot = self.snapshot(user).await?;
        snapshot.run(move |snapshot| snapshot.query(&query)).await?
    }
}
