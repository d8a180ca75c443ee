//! The runs in this process, and the heartbeat that tells other servers about them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use store::{Store, UserId};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::error::Result;
use crate::storage::leases::{self, LEASE_MS, Lease, Renewal};
use crate::thread::event::Event;
use crate::thread::log::Log;

pub const HEARTBEAT: Duration = Duration::from_millis(400);

pub struct LiveRun {
    lease: Lease,
    stop: CancellationToken,
    /// Followers read what they lack from here, so a slow one costs no memory and holds nobody up.
    progress: watch::Sender<Progress>,
    /// Signals the part of `progress` that should not wait: events were stored.
    stored: watch::Sender<()>,
}

pub struct Progress {
    /// The whole log, as far as it is stored.
    pub events: Vec<Arc<Event>>,
    /// The text so far of the reply that will be the next event.
    pub draft: String,
    pub ended: bool,
}

impl LiveRun {
    pub fn id(&self) -> i64 {
        self.lease.run_id
    }

    pub fn watch_progress(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    pub fn watch_stored(&self) -> watch::Receiver<()> {
        self.stored.subscribe()
    }

    pub fn draft(&self) -> String {
        self.progress.borrow().draft.clone()
    }

    pub fn show_text(&self, text: &str) {
        self.progress
            .send_modify(|progress| progress.draft.push_str(text));
    }

    /// Followers see an event only once it is stored.
    pub fn show_stored(&self, log: &Log) {
        self.progress.send_modify(|progress| {
            let new_events = &log.events()[progress.events.len()..];
            progress.events.extend_from_slice(new_events);
            progress.draft.clear();
        });
        self.stored.send_replace(());
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }

    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.stop.run_until_cancelled(work).await
    }

    /// Waits until the run has stored what it had.
    pub async fn ended(&self) {
        // This cannot fail, because `self` holds the sender.
        let _ = self
            .watch_progress()
            .wait_for(|progress| progress.ended)
            .await;
    }
}

#[derive(Default)]
pub struct LiveRuns {
    by_thread: Mutex<HashMap<String, Arc<LiveRun>>>,
}

impl LiveRuns {
    /// The heartbeat lasts until the result is dropped.
    pub fn start(store: Store) -> Arc<Self> {
        let runs = Arc::new(Self::default());
        let weak = Arc::downgrade(&runs);
        // With a single server there is no other clock, and its start ends every lease.
        if store.is_shared() {
            tokio::spawn(watch_other_clocks(store.clone(), weak.clone()));
        }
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
        self.by_thread
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn all(&self) -> Vec<Arc<LiveRun>> {
        self.lock().values().cloned().collect()
    }

    pub fn find(&self, user: UserId, thread: &str) -> Option<Arc<LiveRun>> {
        let run = self.lock().get(thread).cloned();
        run.filter(|run| run.lease.user == user)
    }

    pub fn add(&self, lease: Lease, log: &Log) -> Arc<LiveRun> {
        let run = Arc::new(LiveRun {
            lease,
            stop: CancellationToken::new(),
            progress: watch::Sender::new(Progress {
                events: log.events().to_vec(),
                draft: String::new(),
                ended: false,
            }),
            stored: watch::Sender::new(()),
        });
        self.lock().insert(run.lease.thread.clone(), run.clone());
        run
    }

    /// Forgets a run that has ended, and tells those who wait for it.
    pub fn remove(&self, run: &LiveRun) {
        let mut runs = self.lock();
        // The thread's next run may have started already.
        let latest = runs.get(&run.lease.thread);
        if latest.is_some_and(|latest| latest.id() == run.id()) {
            runs.remove(&run.lease.thread);
        }
        drop(runs);
        run.progress.send_modify(|progress| progress.ended = true);
    }

    pub async fn stop_all(&self) {
        let runs = self.all();
        for run in &runs {
            run.stop();
        }
        for run in &runs {
            run.ended().await;
        }
    }

    /// Renews each lease, saves each draft, and picks up stops asked of other servers.
    async fn beat(&self, store: &Store) -> Result<()> {
        let mut runs = self.all();
        if runs.is_empty() {
            return Ok(());
        }
        // One order on every server, so that two heartbeats cannot deadlock.
        runs.sort_by(|a, b| a.lease.thread.cmp(&b.lease.thread));
        let mut tx = store.begin().await?;
        for run in runs {
            // Both from one moment, or the draft could be saved under the wrong index.
            let (draft, next_index) = {
                let progress = run.progress.borrow();
                (progress.draft.clone(), progress.events.len())
            };
            let now = store.clock().now_ms();
            match run.lease.renew(&mut tx, &draft, next_index, now).await? {
                Renewal::Renewed => {}
                Renewal::StopRequested | Renewal::Lost => run.stop(),
            }
        }
        Ok(tx.commit().await?)
    }
}

/// Sees that a server that died with its clock ahead does not hold its threads until that time.
async fn watch_other_clocks(store: Store, runs: Weak<LiveRuns>) {
    loop {
        tokio::time::sleep(Duration::from_millis(LEASE_MS as u64)).await;
        if runs.strong_count() == 0 {
            return;
        }
        if let Err(error) = leases::shorten_overlong(&store).await {
            tracing::warn!(%error, "could not check the leases of other servers");
        }
    }
}
