//! The runs in this process, and the heartbeat that tells other servers about them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use store::{Store, UserId};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::lease::Lease;
use crate::{Agent, Event, Result};

/// How long after its last heartbeat a run counts as dead.
pub(crate) const LEASE_MS: i64 = 5000;
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(400);

pub(crate) struct LiveRun {
    pub id: i64,
    pub user: UserId,
    pub stop: CancellationToken,
    /// Followers read what they lack from here, so a slow one costs no memory and holds nobody up.
    pub progress: watch::Sender<Progress>,
    /// Signals the part of `progress` that should not wait: events were stored.
    pub stored: watch::Sender<()>,
}

pub(crate) struct Progress {
    /// The whole log.
    pub events: Vec<Arc<Event>>,
    /// The text so far of the reply that will be the next event.
    pub draft: String,
    pub ended: bool,
}

#[derive(Default)]
pub(crate) struct LiveRuns(Mutex<HashMap<String, Arc<LiveRun>>>);

impl LiveRuns {
    pub fn start(store: Store) -> Arc<Self> {
        let runs = Arc::new(Self::default());
        let weak = Arc::downgrade(&runs);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let Some(runs) = weak.upgrade() else { return };
                if let Err(error) = runs.beat(&store).await {
                    tracing::warn!(%error, "could not renew the leases of running chats");
                }
            }
        });
        runs
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<LiveRun>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, thread: &str) -> Option<Arc<LiveRun>> {
        self.lock().get(thread).cloned()
    }

    pub fn add(&self, lease: &Lease) -> Arc<LiveRun> {
        let progress = watch::Sender::new(Progress {
            events: lease.log.0.clone(),
            draft: String::new(),
            ended: false,
        });
        let live = Arc::new(LiveRun {
            id: lease.run,
            user: lease.user,
            stop: CancellationToken::new(),
            progress,
            stored: watch::Sender::new(()),
        });
        self.lock().insert(lease.thread.clone(), live.clone());
        live
    }

    pub fn remove(&self, thread: &str, run: i64) {
        let mut runs = self.lock();
        if runs.get(thread).is_some_and(|live| live.id == run) {
            runs.remove(thread);
        }
    }

    /// Renews each lease, saves each draft, and picks up stops asked of other servers.
    async fn beat(&self, store: &Store) -> sqlx::Result<()> {
        let mut runs: Vec<_> = self.lock().clone().into_iter().collect();
        if runs.is_empty() {
            return Ok(());
        }
        // One order on every server, so that two heartbeats cannot deadlock.
        runs.sort_by(|a, b| a.0.cmp(&b.0));
        let mut tx = store.begin().await?;
        for (thread, live) in runs {
            let (draft, place) = {
                let progress = live.progress.borrow();
                (progress.draft.clone(), progress.events.len() as i64)
            };
            let stop: Vec<i64> = sqlx::query_scalar(
                "UPDATE threads SET lease_until = $3, draft = $4, draft_seq = $5 \
                 WHERE id = $1 AND run_id = $2 RETURNING stop_requested",
            )
            .bind(thread)
            .bind(live.id)
            .bind(store.clock().now_ms() + LEASE_MS)
            .bind(draft.replace('\0', " "))
            .bind(place)
            .fetch_all(&mut *tx)
            .await?;
            if stop != [0] {
                live.stop.cancel();
            }
        }
        tx.commit().await
    }
}

impl Agent {
    /// For a server's start-up. SQLite has one server, so any run it lists is dead.
    pub async fn release_dead_runs(&self) -> Result<()> {
        if !self.store.is_shared() {
            sqlx::query("UPDATE threads SET lease_until = 0 WHERE run_id IS NOT NULL")
                .execute(self.store.writer())
                .await?;
        }
        Ok(())
    }

    /// Stops the runs in this process, and waits until each has stored what it had.
    pub async fn shut_down(&self) {
        let runs: Vec<_> = self.runs.lock().values().cloned().collect();
        runs.iter().for_each(|live| live.stop.cancel());
        for live in runs {
            let _ = live
                .progress
                .subscribe()
                .wait_for(|progress| progress.ended)
                .await;
        }
    }
}
