//! The handle through which every user's reports are reached.

use std::sync::Arc;

use ledger::Ledger;
use store::User;
use tokio::runtime::Handle;

use crate::error::Result;
use crate::query::{Query, QueryResult};
use crate::questions::{FindQuestions, WaitForQuestions};
use crate::sandbox::Sandboxes;
use crate::snapshot::Snapshot;
use crate::user_queue::UserQueue;

/// Clones share their query sandboxes and queues.
#[derive(Clone)]
pub struct Reports {
    ledger: Ledger,
    sandboxes: Arc<Sandboxes>,
    heavy_work: UserQueue,
    find_questions: Option<FindQuestions>,
}

impl Reports {
    pub fn new(ledger: Ledger) -> Self {
        Self {
            ledger,
            sandboxes: Arc::new(Sandboxes::new()),
            heavy_work: UserQueue::default(),
            find_questions: None,
        }
    }

    /// Without this, the `questions` table is empty.
    #[must_use]
    pub fn with_questions(self, find: FindQuestions) -> Self {
        Self {
            find_questions: Some(find),
            ..self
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
            self.questions_of(user),
        ))
    }

    fn questions_of(&self, user: &User) -> Arc<WaitForQuestions> {
        let Some(find) = self.find_questions else {
            return Arc::new(|| Ok(Vec::new()));
        };
        let runtime = Handle::current();
        let ledger = self.ledger.clone();
        let user = user.clone();
        Arc::new(move || runtime.block_on(find(ledger.clone(), user.clone())))
    }

    /// Runs off the async threads, and stops if its future is dropped. A query that is refused
    /// or fails gives [`Error::Query`](crate::Error::Query).
    pub async fn query(&self, user: &User, query: Query) -> Result<QueryResult> {
        let snapshot = self.snapshot(user).await?;
        snapshot.run(move |snapshot| snapshot.query(&query)).await?
    }
}
